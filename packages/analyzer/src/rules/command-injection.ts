import { SAFE } from '../taint/state.js';
import { isOnlyWords } from './commands/command-lines.js';
import { shellScripts } from './commands/scripts.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { openShellQuote, unescaped } from './shared/quoting.js';
import { sinksOf } from './shared/sinks.js';
import { byShellOption } from './shared/wrappers.js';

const SEPARATORS = ['semicolon', 'pipe', 'ampersand', 'lineBreak'] as const;
const SUBSTITUTIONS = ['dollar', 'backtick'] as const;

export const commandInjection = flowRule({
  id: 'command-injection',
  title: 'Command injection',
  description:
    'Input becomes part of a shell command. The shell reads its punctuation as syntax, so whoever ' +
    'supplies the input can run any program. Double quotes do not help: `$(…)` works inside them.',
  help: 'Call execFile or spawn with an argument array and no shell, and allow-list the input.',
  severity: 'Critical',
  cwe: 'CWE-78',
  stride: 'ElevationOfPrivilege',
  limits: 'What is typed into a terminal counts only where the code builds a command around it.',
  example: {
    buggy: `import { exec } from 'node:child_process';

export const ping = (req, res) => exec(\`ping -c 1 \${req.query.host}\`);`,
    fixed: `import { execFile } from 'node:child_process';

export const ping = (req, res) => execFile('ping', ['-c', '1', '--', req.query.host]);`,
  },
  alsoFor: {
    python: {
      help: 'Give subprocess a list of arguments and no shell=True, and allow-list the input.',
      example: flaskExample(
        'import subprocess',
        'subprocess.run(f"ping -c 1 {request.args[\'host\']}", shell=True)',
        "subprocess.run(['ping', '-c', '1', '--', request.args['host']])",
      ),
    },
    go: {
      help: 'Give exec.Command the program and each argument apart, with no shell, and allow-list the input.',
      example: goExample(
        ['os/exec'],
        'exec.Command("sh", "-c", "ping -c 1 "+r.FormValue("host")).Run()',
        'exec.Command("ping", "-c", "1", "--", r.FormValue("host")).Run()',
      ),
    },
  },
  reaches: 'reaches a shell command',
  sinkNote: 'the shell reads this as syntax',
  reportsCallers: true,
  isExposed: (r, sink) => !isOnlyWords(sink) && byShellOption(r, sink) === undefined,
  moreSinks: (r) => [
    ...sinksOf(r, 'command').flatMap((sink) => byShellOption(r, sink) ?? []),
    ...shellScripts(r),
  ],
  policy: {
    kind: 'command',
    vectors: {
      semicolon: unescaped(';', 'a;id;'),
      pipe: unescaped('|', 'a|id'),
      ampersand: unescaped('&', 'a&id'),
      dollar: {
        payload: '$(id)',
        samples: ['a$(b)$(c)'],
        live: /(?<!\\)(?:\\\\)*\$\(/,
        needs: '$',
      },
      backtick: unescaped('`', '`id`'),
      doubleQuote: unescaped('"', '";id;"'),
      // `'\''` and `'"'"'` are the two ways to keep a quote inside single quotes.
      singleQuote: { ...unescaped("'", "';id;'"), live: /(?:^|\w)\\?'(?:\w|$)/ },
      lineBreak: unescaped('\n', 'a\nid\n'),
    },
    facts: {
      program: 'The sink takes the name of a program and runs no shell.',
      argument: 'The value comes after the start of the command.',
      terminal: 'The sink is a terminal, which is there to take what its user types.',
    },
    initial: (variety) => [
      ...SEPARATORS,
      ...SUBSTITUTIONS,
      (variety === 'program' || variety === 'terminal') && variety,
    ],
    concat(state, before) {
      if (before === '') return state;
      if (state.has('program')) return SAFE;
      state = state.with('argument');
      const quote = openShellQuote(before);
      if (quote === "'") return state.openTo('singleQuote');
      return quote ? state.keepOnly(...SUBSTITUTIONS).with('doubleQuote') : state;
    },
    // What follows the first word of a list is an argument.
    listed: (state) => (state.has('program') ? SAFE : state),
    // Its single quotes are plain text inside double ones, and end single ones.
    quoted(state) {
      if (state.has('singleQuote')) return state.openTo(...SEPARATORS, ...SUBSTITUTIONS);
      return state.has('doubleQuote') ? state : SAFE;
    },
    effect(state, effect, before) {
      if (effect === 'json') return state.keepOnly(...SUBSTITUTIONS);
      if (state.has('program'))
        return /^(join|append)-path$/.test(effect) && before !== '' ? SAFE : state;
      return state.with(effect === 'join' && 'argument');
    },
    fromRemote(state, { row: { channel } }) {
      if (state.has('terminal') && !state.has('argument')) return SAFE;
      // Whoever can add a file to a folder of programs needs no trick with its name.
      if (state.has('program') && /^(?:file-name|content|download)$/.test(channel)) return SAFE;
      const isOneLine = channel === 'header' || (channel === 'url' && !state.has('decoded'));
      return isOneLine ? state.without('lineBreak') : state;
    },
    // `run(command)` is doing its job; `clone(url)` is not meant to run what is in the URL.
    fromLibrary: (state, name) =>
      state.has('argument') && !/cmd|command|script|shell|^bin(ary)?$|executable/i.test(name),
  },
});
