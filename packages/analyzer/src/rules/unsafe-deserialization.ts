import { NONE } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { mayLack, versionQuestion, type Fix } from './shared/old-defaults.js';
import { sinksOf } from './shared/sinks.js';

const JS_FUNCTION =
  '{"a":"_$$ND_FUNC$$_function(){process.exit(1)}()"}, in the format of the library';
const YAML_FUNCTION = '{ toString: !!js/function "function () { process.exit(1) }" }: 1';
const PICKLE = String.raw`cos\nsystem\n(S'id'\ntR., encoded as the code expects`;
const YAML_CALL = '!!python/object/apply:os.system [id]';

/** By the variety of a sink. */
const FIXES: Readonly<Record<string, Fix>> = { torch: ['torch', 2, 6] };

function runsCode(r: Resolution, { row, node, site }: Sink): boolean {
  const { program, versions, pointsTo, heap } = r;
  // Before version 4, `load` builds functions.
  if (row.variety === 'js-yaml-3') return versions.isAtLeast(node, 'js-yaml', 4) === false;
  if (row.variety === 'by-loader')
    return [program.argument(site, 1), program.keyword(site, 'Loader')].some(
      (loader) =>
        loader !== NONE &&
        (r.descendsFrom(loader, 'UnsafeYaml') ||
          (r.descendsFrom(loader, 'FullYaml') && versions.allowsBefore(site, 'pyyaml', 5, 4))),
    );
  const fix = FIXES[row.variety ?? ''];
  if (fix) return mayLack(r, site, fix);
  // A subclass of `Unpickler` with a `find_class` of its own chooses what can be restored.
  return !pointsTo
    .tokens(program.operand(site, 1))
    .some((self) => self >= 0 && heap.isBornWith(self, program.intern('find_class')));
}

/** Whoever names the file that is loaded can usually put one there, or name one on a share. */
function openedPaths(r: Resolution): Sink[] {
  return sinksOf(r, 'serialized')
    .filter(({ steps }) => steps.length === 0)
    .flatMap((within) =>
      r.edges.into
        .get(r.program.origin(within.node))
        .filter(({ fromSteps }) => fromSteps[0] === Step.Content)
        .filter(({ site }) => !r.descendsFrom(r.program.operand(site, 1), 'Archive'))
        .map(({ from }) => ({ ...within, node: from, within })),
    );
}

export const unsafeDeserialization = flowRule({
  id: 'unsafe-deserialization',
  title: 'Unsafe deserialization',
  description:
    'Input is read by a deserializer that also restores functions, so whoever supplies it runs ' +
    'code with the rights of the program.',
  help: 'Read the input with JSON.parse, or with js-yaml 4 or later and its default schema.',
  severity: 'Critical',
  cwe: 'CWE-502',
  stride: 'ElevationOfPrivilege',
  limits:
    "A package's parameter does not count. The `load` of js-yaml counts when `package.json` asks for a version before 4, and a plain `torch.load` when the requirements admit one before 2.6.",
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
  varietyPayloads: {
    'js-yaml-3': YAML_FUNCTION,
    yaml: YAML_FUNCTION,
    pickle: PICKLE,
    torch: PICKLE,
    pyyaml: YAML_CALL,
    'by-loader': YAML_CALL,
  },
  isExposed: runsCode,
  moreSinks: openedPaths,
  weigh(r, { sink }) {
    const fix = FIXES[sink.row.variety ?? ''];
    return { question: fix && versionQuestion(r, sink.site, fix) };
  },
  policy: {
    kind: 'serialized',
    vectors: { call: { payload: JS_FUNCTION, samples: ['a(b(c))'], live: /\(/, needs: '(a' } },
    initial: () => ['call', 'text'],
  },
});
