import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Channel } from '../models/schema.js';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Path } from './paths.js';
import type { Origin } from './policy.js';

const TAG = /\b(path|query|header|cookie|form|json):"([\w.-]+)/;
const PLACES: Readonly<Record<string, Channel>> = {
  path: 'params',
  query: 'query',
  header: 'header',
  cookie: 'cookie',
  // oapi-codegen gives those of a query and of a cookie the tag `form` too.
  json: 'header',
};

interface Field {
  name: string;
  /** The key of the tag that names it. */
  key: string;
}

/** Whether the value is declared as a number, or as one of the words of an enumeration. */
function isClosed({ program, types }: Resolution, value: number): boolean {
  return types.typesOf(value).some((type) => {
    const fn = program.owner(type);
    const has = (name: string): boolean => types.field(type, program.intern(name)) !== NONE;
    const isNumber = program.flag(program.argument(fn, 0)) === Flag.Scalar;
    return (
      program.flag(fn) === Flag.Defined && (isNumber || (has('UnmarshalGQL') && has('IsValid')))
    );
  });
}

/** What a sender calls the fields on a path. Nothing if no text can be there. */
function fieldsAt(r: Resolution, node: number, steps: readonly number[]): Field[] | undefined {
  const { program, types } = r;
  const fields: Field[] = [];
  let value = node;
  for (const step of steps) {
    if (isClosed(r, value)) return undefined;
    if (step < 0) {
      value = program.op(value) === Op.Array ? program.operand(value, 0) : NONE;
      continue;
    }
    const declared =
      value === NONE ? [] : types.typesOf(value).map((type) => types.field(type, step));
    const define = declared.find((one) => one !== NONE) ?? NONE;
    if (program.flag(define) === Flag.Scalar) return undefined;
    value = program.operand(define, 1);
    const tags = program.annotationsOf(value).filter((at) => program.op(at) === Op.String);
    const [, key = '', name = program.string(step)] = TAG.exec(program.text(tags[0] ?? NONE)) ?? [];
    fields.push({ name, key });
  }
  return isClosed(r, value) ? undefined : fields;
}

/**
 * The input in a parameter of a declared type, into which generated code or a library decodes a
 * request. A `record` holds all its fields; any other parameter is the one of its own name.
 */
export function decodedParameter(r: Resolution, node: number, path: Path): Origin | undefined {
  const { program, library, entrances } = r;
  const row = library.filled.get(node)?.source;
  const steps = path.steps();
  const all = steps.includes(Step.Result) ? undefined : fieldsAt(r, node, steps);
  if (!row || !all) return undefined;
  const fields = [...(row.record ? [] : [program.text(node)]), ...all.map(({ name }) => name)];
  if (row.channel !== 'params') return { node, row, fields };
  // The input of an operation of HTTP has a field for each part of the request.
  const [first = '', ...rest] = fields;
  const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();
  const placeholder = entrances
    .around(node)
    .flatMap((entrance) => entrance.path.placeholders)
    .find(({ name }) => plain(name) === plain(first));
  if (/^(?:raw|json|formdata|text)?body$/.test(plain(first)))
    return { node, row: { ...row, channel: 'body', record: true }, fields: rest };
  const isNested = first === 'Params';
  const channel = placeholder ? 'params' : (PLACES[all[Number(isNested)]?.key ?? ''] ?? 'query');
  const named = isNested ? rest : [placeholder?.name ?? first, ...rest];
  return { node, row: { ...row, channel }, fields: named };
}
