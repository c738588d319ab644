import { Bit } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';

const YAML_FUNCTION = '{ toString: !!js/function "function () { process.exit(1) }" }: 1';

export const unsafeDeserialization = flowRule({
  id: 'unsafe-deserialization',
  title: 'Unsafe deserialization',
  description:
    'Input is read by a deserializer that also restores functions, so whoever supplies it runs ' +
    'code with the rights of the program.',
  help: 'Read the input with JSON.parse, or with js-yaml 4 or later and its default schema.',
  severity: 'Critical',
  category: 'security',
  cwe: 'CWE-502',
  stride: 'ElevationOfPrivilege',
  limits:
    'Only remote input counts. The `load` of js-yaml counts when `package.json` asks for a version before 4; lock files are not read.',
  example: {
    buggy: `import { unserialize } from 'node-serialize';

export const restore = (req, res) => res.json(unserialize(req.cookies.cart));`,
    fixed: `export const restore = (req, res) => res.json(JSON.parse(req.cookies.cart));`,
  },
  alsoFor: {
    python: {
      help: 'Read the input with json.loads or yaml.safe_load.',
      example: flaskExample(
        'import json, pickle',
        "{'cart': pickle.loads(request.data)}",
        "{'cart': json.loads(request.data)}",
      ),
    },
  },
  reaches: 'reaches a deserializer that can run code',
  sinkNote: 'functions in this text are restored and can run',
  payloads: ['{"a":"_$$ND_FUNC$$_function(){process.exit(1)}()"}, in the format of the library'],
  varietyPayloads: {
    'js-yaml-3': YAML_FUNCTION,
    yaml: YAML_FUNCTION,
    pickle: String.raw`cos\nsystem\n(S'id'\ntR., encoded as the code expects`,
    pyyaml: '!!python/object/apply:os.system [id]',
  },
  // Before version 4, `load` builds functions.
  isExposed: ({ versions }, { row, node }) =>
    row.variety !== 'js-yaml-3' || versions.isAtLeast(node, 'js-yaml', 4) === false,
  policy: {
    kind: 'serialized',
    vectors: [{ samples: ['a(b(c))'], live: /\(/, needs: '(a' }],
    initial: () => 1 | Bit.Text,
    concat: (state) => state,
  },
});
