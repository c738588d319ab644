import { NONE } from '@bug-hunter/code-index/internal';
import type { Check } from '../../checks/knowledge.js';
import { withCauses } from '../../evidence/causes.js';
import type { Lead } from '../../evidence/lead.js';
import { asStep } from '../../evidence/trace.js';
import { Step } from '../../program/steps.js';
import { HOLE } from '../../resolve/constants.js';
import type { Resolution } from '../../resolve/resolution.js';
import { definePolicy, onlyText } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import type { Rule } from '../rule.js';
import { flaskExample } from '../shared/flask-example.js';
import { goExample } from '../shared/go-example.js';
import { sinksOf } from '../shared/sinks.js';
import { commandLines, programOf, type CommandLine } from './command-lines.js';
import { harmfulOption } from './programs.js';

const PREFIX = /^(?:sudo|nice|nohup)$/;
const MAKES_START = /^(?:resolve-path|whole-url|url-part|parse-url|json)$/;

/** The harmful option at the end of a command that is written as text. */
function optionAfter(text: string, isAnywhere: boolean): string | undefined {
  const last = text.split(/[;|&\n]/).at(-1) ?? '';
  const [file = '', ...earlier] = (last.match(/\S+/g) ?? []).filter((one) => !PREFIX.test(one));
  if (!isAnywhere && !/\s$/.test(last)) return undefined;
  return harmfulOption(file.replace(/.*\/|-/g, ''), earlier, isAnywhere);
}

/** Whether a check leaves no text that starts with a dash. */
function fixesStart(check: Check): boolean {
  if (check.via.some((step) => /^\.(?:protocol|scheme|host|hostname|netloc)$/.test(step)))
    return true;
  if (check.is === 'prefixed') return !check.text.startsWith('-');
  return (
    check.is === 'matched' &&
    /^\^(?:\(\?:|\()*(?:\w|\\?\/|\[[^\]^]*\w\](?![*?+]))/.test(check.pattern.source)
  );
}

const OPTIONS = definePolicy({
  kind: 'command',
  vectors: { dash: { samples: ['-a=b', '--a=b'], live: /^-/, needs: '-=' } },
  facts: {
    inLine: 'The text is a whole command that is cut into words; its program is yet to be seen.',
    unquoted: 'A shell reads the text. Where the value is not quoted, that is command injection.',
    word: 'The value is one of the words of such a line.',
  },
  initial: (variety) => [
    'dash',
    variety !== undefined && 'inLine',
    variety === 'shell' && 'unquoted',
  ],
  concat(state, before) {
    if (before === '') return state;
    if (!state.has('inLine') || !optionAfter(before, !state.has('unquoted'))) return SAFE;
    return state.without('inLine').with('word');
  },
  quoted: (state) => (state.has('word') ? state.without('unquoted') : SAFE),
  listed: (state) => (state.has('built') && !state.has('word') ? SAFE : state),
  effect: (state, effect, before) =>
    MAKES_START.test(effect) || (/^(?:join|append)-path$/.test(effect) && before !== '')
      ? SAFE
      : state,
  check: (_, check) => (fixesStart(check) ? SAFE : undefined),
  fromRemote: (state, origin) =>
    state.hasAny('inLine', 'unquoted') || origin.row.channel === 'url'
      ? SAFE
      : onlyText(state, origin),
  // A wrapper's list of options is meant to hold them.
  fromLibrary: (state, name) =>
    !state.hasAny('inLine', 'unquoted') &&
    !/^args?$|argv|arguments|opt|flag|param|cmd|command/i.test(name),
});

interface Argument {
  site: number;
  node: number;
  steps: readonly number[];
  variety?: string;
  option: string;
}

/** A whole command as text. Where it is built elsewhere, the search finds its program. */
function inText({ constants }: Resolution, site: number, node: number, variety: string): Argument {
  const pieces = constants.template(node).split(HOLE);
  const options = pieces.map((_, at) => optionAfter(pieces.slice(0, at + 1).join(HOLE), true));
  return { site, node, steps: [], variety, option: options.find(Boolean) ?? '--help' };
}

function argumentsOf(r: Resolution, { sink: { site }, words }: CommandLine): Argument[] {
  const [first, ...rest] = words.slice(words.findIndex(({ text }) => !PREFIX.test(text)));
  if (!first) return [];
  if (first.is === 'split') return [inText(r, site, first.node, 'split')];
  const name = programOf(r, first);
  return rest.flatMap(({ node, is }, at) => {
    const earlier = rest.slice(0, at).map(({ text }) => text);
    const option = node === NONE ? undefined : harmfulOption(name, earlier, is === 'split');
    return option ? { site, node, steps: is === 'list' ? [Step.Element] : [], option } : [];
  });
}

const example = (end: string): string => `import { execFile } from 'node:child_process';

export const refs = (req, res) => execFile('git', ['ls-remote', ${end}req.query.url]);`;

export const optionInjection: Rule = {
  id: 'option-injection',
  title: 'Option injection',
  description:
    'Input is an argument of a program such as git, curl, ssh or tar, and may start with a dash. ' +
    'The program then reads it as an option, and has options that run a command or write a file. ' +
    'Quotes and the lack of a shell do not help.',
  help: 'Put `--` before the input (`--end-of-options` before a revision of git), or refuse input that starts with a dash.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-88',
  stride: 'ElevationOfPrivilege',
  limits: 'Only programs with a known harmful option count, and only where the code names them.',
  example: { buggy: example(''), fixed: example("'--', ") },
  alsoFor: {
    python: {
      help: 'Put `--` before the input (`--end-of-options` before a revision of git), or refuse input that starts with a dash.',
      example: flaskExample(
        'import subprocess',
        "subprocess.run(['git', 'ls-remote', request.args['url']])",
        "subprocess.run(['git', 'ls-remote', '--', request.args['url']])",
      ),
    },
    go: {
      help: 'Put `--` before the input (`--end-of-options` before a revision of git), or refuse input that starts with a dash.',
      example: goExample(
        ['os/exec'],
        'exec.Command("git", "ls-remote", r.FormValue("url")).Run()',
        'exec.Command("git", "ls-remote", "--", r.FormValue("url")).Run()',
      ),
    },
  },
  async run(cx) {
    const { r, locator } = cx;
    const search = cx.search(cx.storedInput(OPTIONS).extended());
    const all = [
      ...commandLines(r).flatMap((line) => argumentsOf(r, line)),
      ...sinksOf(r, 'command')
        .filter(({ row, steps }) => !row.variety && steps.length === 0)
        .map(({ site, node }) => inText(r, site, node, 'shell')),
    ];
    const leads: Lead[] = [];
    for (const argument of new Map(all.map((one) => [one.node, one])).values()) {
      await cx.pause();
      const flow = cx.flowInto(search, argument);
      if (!flow) continue;
      const lead = cx.leadOf(flow, argument.node, {
        reaches: 'is an argument that a program can take for an option',
        note: 'a leading dash makes this an option',
        payload: argument.option,
      });
      const start = locator.step('sink', argument.site, 'the program is started here');
      const trace = lead.trace.map(asStep);
      const anchor = trace.findLast(({ location }) => cx.inScope(location.file));
      const isApart =
        r.program.owner(argument.site) !== r.program.owner(argument.node) ||
        start.location.startLine !== anchor?.location.startLine;
      leads.push(isApart && anchor ? { ...lead, anchor, trace: [...trace, start] } : lead);
    }
    for (const lead of withCauses(r.program, leads, true)) cx.report(lead);
  },
};
