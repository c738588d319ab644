import type { Edit } from '../edits.js';
import { HAS_SUBCOMMANDS, MANY_WORDS, RUNS_NOTHING } from '../programs.js';
import { buildersOf, type Builder } from './program/builders.js';
import { calleeOf } from './program/imports.js';
import { isHole, type Part } from './program/literals.js';
import { isInput } from './program/origins.js';
import { keyword } from './program/syntax.js';
import { throughWrapper } from './program/wrappers.js';
import { VALUE, readLine, type Slot } from './shell-words.js';
import {
  assertRaw,
  decline,
  holdsInput,
  knownOrigins,
  lastWords,
  quoted,
  replace,
  sinkCall,
} from './site.js';
import type { Repair, Site } from './site.js';
import { rebuild } from './writing/rebuild.js';
import { codeOf, type Filled } from './writing/strings.js';
import type { Helper } from './writing/writer.js';

const ALWAYS_SHELL =
  /^(os\.(system|popen)|subprocess\.get(status)?output|asyncio\.(subprocess\.)?create_subprocess_shell)$/;
const SPAWNS = /^subprocess\.(run|call|check_call|check_output|Popen)$/;
const WINDOWS = /\bos\.name\b|\bsys\.platform\b|\bplatform\.system\b|\.(exe|bat)\b|\bpowershell\b/i;
/** These run or evaluate what their arguments say, so quoting is undone. */
const RUNS_ARGUMENTS = new RegExp(
  `^(${[
    '\\.|source|eval|exec|command|builtin|time|trap|alias|export|set|let|test|\\[\\[?|printf|read|kill',
    'if|then|else|elif|for|do|while|until|case|!',
    '(ba|z|k|da|c|fi)?sh|busybox|cmd|pwsh|osascript|expect|tclsh|gdb|vim?|ed|[gm]?awk|sed|find|make|jq|bc',
    'sudo|su|doas|runuser|pkexec|env|nice|ionice|nohup|timeout|watch|xargs|parallel|at|flock|chroot|setsid|stdbuf|[sl]trace',
    'ssh|sshpass|scp|rsync|adb|docker|podman|kubectl|nsenter|tmux|screen',
    'npm|npx|yarn|pnpm|pip[\\d.]*|uvx?|gem|go|cargo|mysql|mariadb|psql|sqlite3|mongo(sh)?|redis-cli',
  ].join('|')})$`,
);
/** These are like any program once their script is fixed. */
const INTERPRETER = /^(python[\d.]*|node|deno|perl|ruby|php|lua|java|Rscript)$/;
const RUNS_ITS_VALUE =
  /^(-[eI]$|--?[\w-]*(exec|eval|command|pack|config|program|action|rsh|pager|editor|script))/;
/** Only a value with such a name is taken for one word when the command leaves it unquoted. */
const ONE_WORD =
  /^(host|hostname|ip|address|addr|domain|target|url|uri|file|filename|path|filepath|dir|directory|folder|name|username|user|email|id|pid|port|count|branch|tag|ref|sha|hash|commit|version|iface|interface|device)$/;

const NO_OPTION = `def NAME(value):
    text = str(value)
    if text.startswith('-'):
        REFUSE(An argument may not be an option)`;
const NOT_AN_OPTION: Helper = { name: '_not_an_option', code: `${NO_OPTION}\n    return text` };
/** A shell makes no argument of an unquoted value that is empty. */
const SHELL_WORD: Helper = {
  name: '_shell_word',
  code: `${NO_OPTION}\n    return «shlex».quote(text) if text else ''`,
};
const NO_CLIMBING: Helper = {
  name: '_no_climbing',
  code: `def NAME(value):
    text = str(value)
    if '..' in text.split('/'):
        REFUSE(An argument may not leave its folder)
    return text`,
};

/**
 * Each input is quoted where it stands. The shell stays, so pipes, exit codes and the error for a
 * missing program are as they were.
 */
export function fixShellCommand(site: Site): Repair {
  const outer = sinkCall(site);
  const call = throughWrapper(site.repository, outer, site.node)?.call ?? outer;
  const callee = calleeOf(call);
  if (!ALWAYS_SHELL.test(callee) && !(SPAWNS.test(callee) && keyword(call, 'shell')?.is('true'))) {
    decline('the call does not always run a shell on this machine');
  }
  if ([call, outer].some(({ file }) => WINDOWS.test(file.text)))
    decline('the file may run on Windows, whose shell quotes in another way');
  const edits = quoteCommand(site);
  if (edits.length === 0) decline('the input cannot be followed to the command');
  return {
    edits,
    summary:
      'Quotes the input for a POSIX shell, so that it is one argument and no option. It still chooses what the program works on.',
  };
}

function quoteCommand(site: Site): Edit[] {
  const builders = buildersOf(site.node, 'command');
  const starts = builders.filter(({ appends }) => !appends);
  if (starts.length === builders.length) return builders.flatMap((one) => quoteLine(site, [one]));
  if (starts.length > 1) decline('the command is put together in too many ways');
  // Each piece must close its quotes, since the next may or may not be added.
  builders.forEach(({ parts }) => readLine(parts));
  return quoteLine(site, builders);
}

function quoteLine(site: Site, builders: readonly Builder[]): Edit[] {
  const own = ({ parts, binding }: Builder): Part[] =>
    parts.filter((part) => !isHole(part) || part.node.text !== binding?.text);
  const { slots, commands } = readLine(builders.flatMap(own).map((part) => fixedValue(site, part)));
  const inputs = slots.filter(({ hole }) => holdsInput(site, hole.node));
  if (inputs.length === 0) return [];
  for (const { hole } of slots) {
    if (!inputs.some((one) => one.hole === hole)) assertRaw(site, hole.node, /["'`\\|;&]/);
  }
  for (const words of commands) assertTakesData(words);
  for (const slot of inputs) assertOneArgument(site, slot);

  return builders.flatMap((builder) => {
    const here = inputs.filter(({ hole }) => builder.parts.includes(hole));
    const isInPlace = here.every(
      ({ quote, hole }) => !quote && here.filter((one) => one.hole.node === hole.node).length === 1,
    );
    if (isInPlace) return here.map((slot) => replace(slot.hole.node, quoting(site, slot)));
    return rebuild(site.writer, builder, outsideQuotes(site, builder.parts, here));
  });
}

/** The text of a constant, in place of the hole that names it. */
function fixedValue(site: Site, part: Part): Part {
  if (!isHole(part) || part.format !== '') return part;
  const [only, other] = knownOrigins(site, part.node);
  return only?.text !== undefined && !other && !/['"]/.test(only.text) ? only.text : part;
}

function assertTakesData([program, first, ...rest]: readonly string[]): void {
  const name = program?.split('/').at(-1) ?? '';
  if (name.includes(VALUE) || /[=$]/.test(program ?? '')) decline('the program is not fixed text');
  const hasValue = [first, ...rest].some((word) => word?.includes(VALUE));
  const hasScript = /^[^-].*\.\w+$/.test(first ?? '') && !first?.includes(VALUE);
  if (RUNS_ARGUMENTS.test(name) || (INTERPRETER.test(name) && !hasScript)) {
    decline(`\`${name}\` runs what its arguments or its input say`);
  }
  if (hasValue && HAS_SUBCOMMANDS.test(name) && first?.includes(VALUE))
    decline(`the input chooses what \`${name}\` does`);
}

function assertOneArgument(site: Site, { hole, quote, earlier, lead, isRedirected }: Slot): void {
  const { node, format } = hole;
  if (earlier.length === 0) decline('the input chooses the program');
  if (isRedirected) decline('the input names a file that the shell opens');
  if (format !== '') decline(`${quoted(node)} is formatted on its way`);
  const flags = [earlier.at(-1) ?? '', lead];
  const mayRun = flags.some((flag) => RUNS_ITS_VALUE.test(flag) || flag === '-c');
  if (mayRun && !RUNS_NOTHING.test(earlier[0]?.split('/').at(-1) ?? '')) {
    decline('the input is the value of an option that may run it');
  }
  if (/^--?$/.test(lead)) decline('the input names an option');
  assertRaw(site, node, quote ? /["'$`\\]/ : /[^\p{L}\p{N}_./:=@,+-]/u);
  const names = lastWords(node);
  const isOne = names.some((name) => ONE_WORD.test(name)) || /[/=:@]/.test(lead);
  if (!quote && (!isOne || names.some((name) => MANY_WORDS.test(name))))
    decline(`${quoted(node)} may hold several arguments`);
  const origins = site.originsOf(node);
  if (origins.some(({ text, before }) => before === '' && text?.startsWith('-')))
    decline(`${quoted(node)} may be an option on purpose`);
  if (
    origins.some((one) => isInput(one) && one.before.includes('/') && !one.before.includes('://'))
  ) {
    decline(`${quoted(node)} may bring a folder of its own`);
  }
}

function quoting({ writer }: Site, { hole: { node }, quote, earlier, lead, rest }: Slot): string {
  const through = (helper: Helper, code: string): string => `${writer.helper(helper)}(${code})`;
  const isPath = lead.includes('/') && !lead.includes('://');
  const mayBeOption = lead.replaceAll(VALUE, '') === '' && !earlier.includes('--');
  if (mayBeOption && !quote && lead + rest === '') return through(SHELL_WORD, codeOf(node));
  const helper = mayBeOption ? NOT_AN_OPTION : isPath ? NO_CLIMBING : undefined;
  const text = helper
    ? through(helper, codeOf(node))
    : `${writer.builtIn('str', node)}(${codeOf(node)})`;
  return `${writer.imported('shlex', undefined, node)}.quote(${text})`;
}

/** `shlex.quote` brings its own quotes, so those around a value are closed before it. */
function outsideQuotes(
  site: Site,
  parts: readonly Part[],
  slots: readonly Slot[],
): (Part | Filled)[] {
  const result: (Part | Filled)[] = [...parts];
  for (const slot of slots) {
    const { hole, quote } = slot;
    const at = result.indexOf(hole);
    const [before, after] = [result[at - 1], result[at + 1]];
    const opens = quote !== '' && typeof before === 'string' && before.endsWith(quote);
    const closes = quote !== '' && typeof after === 'string' && after.startsWith(quote);
    if (opens) result[at - 1] = before.slice(0, -1);
    if (closes) result[at + 1] = after.slice(1);
    result.splice(
      at,
      1,
      opens ? '' : quote,
      { ...hole, code: quoting(site, slot) },
      closes ? '' : quote,
    );
  }
  return result;
}
