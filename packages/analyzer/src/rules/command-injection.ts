import { Bit, withVectors } from '../taint/policy.js';
import { isOnlyWords } from './commands/command-lines.js';
import { shellScripts } from './commands/scripts.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { openShellQuote, unescaped } from './shared/quoting.js';
import { sinksOf } from './shared/sinks.js';
import { byShellOption } from './shared/wrappers.js';

const LINE_BREAK = 0b10000000;
const SEPARATORS = 0b0000111 | LINE_BREAK;
const SUBSTITUTIONS = 0b0011000;
const DOUBLE_QUOTE = 0b0100000;
const SINGLE_QUOTE = 0b1000000;
/** The sink takes the name of a program and runs no shell. */
const PROGRAM = Bit.Own;
/** The value comes after the start of the command. */
const ARGUMENT = Bit.Own << 1;
/** The sink is a terminal, which is there to take what its user types. */
const TERMINAL = Bit.Own << 2;

export const commandInjection = flowRule({
  id: 'command-injection',
  title: 'Command injection',
  description:
    'Input becomes part of a shell command. The shell reads its punctuation as syntax, so whoever ' +
    'supplies the input can run any program. Double quotes do not help: `$(…)` works inside them.',
  help: 'Call execFile or spawn with an argument array and no shell, and allow-list the input.',
  severity: 'Critical',
  category: 'security',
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
  },
  reaches: 'reaches a shell command',
  sinkNote: 'the shell reads this as syntax',
  payloads: ['a;id;', 'a|id', 'a&id', '$(id)', '`id`', '";id;"', "';id;'", 'a\nid\n'],
  reportsCallers: true,
  isExposed: (r, sink) => !isOnlyWords(sink) && byShellOption(r, sink) === undefined,
  moreSinks: (r) => [
    ...sinksOf(r, 'command').flatMap((sink) => byShellOption(r, sink) ?? []),
    ...shellScripts(r),
  ],
  policy: {
    kind: 'command',
    vectors: [
      unescaped(';'),
      unescaped('|'),
      unescaped('&'),
      { samples: ['a$(b)$(c)'], live: /(?<!\\)(?:\\\\)*\$\(/, needs: '$' },
      unescaped('`'),
      unescaped('"'),
      // `'\''` and `'"'"'` are the two ways to keep a quote inside single quotes.
      { samples: ["a'b'c"], live: /(?:^|\w)\\?'(?:\w|$)/, needs: "'" },
      unescaped('\n'),
    ],
    initial: (variety) =>
      SEPARATORS |
      SUBSTITUTIONS |
      (variety === 'program' ? PROGRAM : variety === 'terminal' ? TERMINAL : 0),
    concat(state, before) {
      if (before === '') return state;
      if (state & PROGRAM) return 0;
      const quote = openShellQuote(before);
      if (quote === "'") return withVectors(state, SINGLE_QUOTE) | ARGUMENT;
      return (
        (quote ? withVectors(state, (state & SUBSTITUTIONS) | DOUBLE_QUOTE) : state) | ARGUMENT
      );
    },
    // What follows the first word of a list is an argument.
    listed: (state) => (state & PROGRAM ? 0 : state),
    // Its single quotes are plain text inside double ones, and end single ones.
    quoted(state) {
      if (state & SINGLE_QUOTE) return withVectors(state, SEPARATORS | SUBSTITUTIONS);
      return state & DOUBLE_QUOTE ? state : 0;
    },
    effect(state, effect, before) {
      if (effect === 'json') return state & ~(Bit.Vectors & ~SUBSTITUTIONS);
      if (state & PROGRAM) return /^(join|append)-path$/.test(effect) && before !== '' ? 0 : state;
      return effect === 'join' ? state | ARGUMENT : state;
    },
    fromRemote(state, { row: { channel } }) {
      if (state & TERMINAL && !(state & ARGUMENT)) return 0;
      // Whoever can add a file to a folder of programs needs no trick with its name.
      if (state & PROGRAM && /^(?:file-name|content|download)$/.test(channel)) return 0;
      const isOneLine = channel === 'header' || (channel === 'url' && !(state & Bit.Decoded));
      return isOneLine ? state & ~LINE_BREAK : state;
    },
    // `run(command)` is doing its job; `clone(url)` is not meant to run what is in the URL.
    fromLibrary: (state, name) =>
      (state & ARGUMENT) !== 0 && !/cmd|command|script|shell|^bin(ary)?$|executable/i.test(name),
  },
});
