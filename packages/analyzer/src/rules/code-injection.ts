import { HOLE } from '../resolve/constants.js';
import { SAFE } from '../taint/state.js';
import { interpretedScripts } from './commands/scripts.js';
import { flowRule } from './flow-rule.js';
import { isOnFrame } from './shared/data-frames.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { inQuotes, unescaped } from './shared/quoting.js';
import { reportViewOptions } from './views/view-options.js';

export const codeInjection = flowRule({
  id: 'code-injection',
  title: 'Code injection',
  description:
    "Input is evaluated as code, so whoever supplies it runs code with the rights of the program. Node's vm module is no sandbox.",
  help: 'Parse the input as data, for example with JSON.parse, or pick the behaviour from a fixed table.',
  severity: 'Critical',
  cwe: 'CWE-94',
  stride: 'ElevationOfPrivilege',
  limits: "A package's parameter does not count if its name says that it is code.",
  example: {
    buggy: `export const calculate = (req, res) => res.json(eval(req.body.value));`,
    fixed: `export const calculate = (req, res) => res.json(JSON.parse(req.body.value));`,
  },
  alsoFor: {
    python: {
      help: 'Parse the input as data, with json.loads or ast.literal_eval, or pick the behaviour from a fixed table.',
      example: flaskExample(
        'import ast',
        "{'value': eval(request.form['value'])}",
        "{'value': ast.literal_eval(request.form['value'])}",
      ),
    },
    go: {
      help: 'Hand the input to the script as a value, and keep the text of the script fixed.',
      example: goExample(
        ['os/exec'],
        'exec.Command("python3", "-c", "print("+r.FormValue("value")+")").Run()',
        'exec.Command("python3", "-c", "import sys; print(sys.argv[1])", r.FormValue("value")).Run()',
      ),
    },
  },
  reaches: 'is run as code',
  sinkNote: 'this text is run as code',
  varietyPayloads: {
    sandbox: "this.constructor.constructor('return process')().exit(1)",
    'front-matter': '---js\nprocess.exit(1)\n---',
    mdx: '{process.exit(1)}',
    python: "__import__('os').system('id')",
    embedded: 'for (;;) {}',
    lua: "os.execute('id')",
    go: 'for {}',
    page: "fetch('http://localhost:8080/admin')",
    repository: 'attacker/model, a repository with code of its own',
    pandas: "@pd.io.common.os.system('id')",
  },
  isExposed: (r, { row, byName, site }) =>
    row.variety !== 'pandas' || !byName || isOnFrame(r, site),
  moreSinks: interpretedScripts,
  alsoRun: reportViewOptions,
  weigh(_, { sink: { row }, state }) {
    if (row.variety === 'repository' && state.has('built'))
      return { question: 'Can the sender put a model of their own at this place?' };
    return row.variety === 'embedded' && !state.has('built')
      ? { question: 'Does the program hand the script anything that its sender may not use?' }
      : {};
  },
  policy: {
    kind: 'code',
    vectors: {
      call: { payload: 'process.exit(1)', samples: ['a(b(c))'], live: /\(/, needs: '(a' },
      singleQuote: unescaped("'", "'+process.exit(1)+'"),
      doubleQuote: unescaped('"', '"+process.exit(1)+"'),
      backtick: unescaped('`', '${process.exit(1)}'),
    },
    facts: {
      timer: 'The sink usually takes a function, and runs text only if it is given text.',
      sandbox: "It looks like a sandbox, so a package's users will trust it with hostile code.",
      statement: 'The value starts a statement, so it is a piece of code, as in a code generator.',
    },
    initial: (variety) => ['call', (variety === 'timer' || variety === 'sandbox') && variety],
    concat(state, before) {
      if (before.replaceAll(HOLE, '').trim() !== '')
        state = /[{;]\s*$/.test(before) ? state.with('statement') : state.without('statement');
      return inQuotes(state, before);
    },
    effect(state, effect, before) {
      if (effect === 'join' && /^(?:;\s*|\r?\n)$/.test(before)) return state.with('statement');
      return effect === 'json' && state.has('call') ? SAFE : state;
    },
    fromRemote: (state) => (state.has('timer') && !state.has('text') ? SAFE : state),
    fromLibrary: (state, name) =>
      state.has('sandbox') ||
      (!state.hasAny('timer', 'statement') &&
        !/^args$|^params$|code|script|source|^src$|expr|body|templ|^fn$|func/i.test(name)),
  },
});
