import { Flag, NONE } from '@bug-hunter/code-index/internal';
import type { Channel } from '../models/schema.js';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { fieldsAlong, tagsOf } from '../resolve/types/struct-fields.js';
import type { Path } from './paths.js';
import type { Origin } from './policy.js';

// Input that generated code or a library decodes into a value of a declared type.

const OF_MESSAGES: readonly Channel[] = ['procedure', 'graphql', 'tool', 'agent'];
/** The keys of a tag, each with the part of a request that it stands for outside a body. */
const TAGS: ReadonlyMap<string, Channel> = new Map([
  ['path', 'params'],
  ['query', 'query'],
  ['form', 'query'],
  ['cookie', 'cookie'],
  ['header', 'header'],
  // oapi-codegen gives no other to the field of a header.
  ['json', 'header'],
]);

interface Field {
  /** What a sender calls it. */
  name: string;
  part: Channel | undefined;
}

const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

/** Whether the value is declared as a number, or as one of the words of an enumeration of gqlgen's or ogen's. */
function isClosed({ program, types }: Resolution, value: number): boolean {
  return types.typesOf(value).some((type) => {
    const fn = program.owner(type);
    const has = (name: string): boolean => types.field(type, program.intern(name)) !== NONE;
    if (program.flag(fn) !== Flag.Defined) return false;
    return (
      program.flag(program.argument(fn, 0)) === Flag.Scalar ||
      (has('UnmarshalGQL') && has('IsValid')) ||
      has('AllValues')
    );
  });
}

/** The fields on a path into the value. Nothing if no text can be there. */
function fieldsAt(r: Resolution, node: number, path: Path): Field[] | undefined {
  const { program } = r;
  const steps = path.steps();
  const declared = fieldsAlong(r, node, steps).map(({ define }) => define);
  const isText = (define: number): boolean =>
    program.flag(define) !== Flag.Scalar && !isClosed(r, program.operand(define, 1));
  if (steps.includes(Step.Result) || isClosed(r, node) || !declared.every(isText)) return undefined;
  return steps
    .filter((step) => step >= 0)
    .map((step) => {
      const tags = tagsOf(r, declared.find((define) => program.name(define) === step) ?? NONE);
      const key = [...TAGS.keys()].find((one) => /^\w/.test(tags.get(one) ?? '')) ?? '';
      const own = program.string(step).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
      return { name: tags.get(key)?.split(',')[0] ?? own, part: TAGS.get(key) };
    });
}

/** The input in a message, as far as its declared type can hold that. */
export function inMessage(r: Resolution, origin: Origin, path: Path): Origin | undefined {
  const { node, row } = origin;
  const isTyped = r.language.isTyped && r.types.typesOf(node).length > 0;
  if (!isTyped || !OF_MESSAGES.includes(row.channel) || origin.fields.length !== path.length)
    return origin;
  const fields = fieldsAt(r, node, path);
  return fields && { ...origin, fields: fields.map(({ name }) => name) };
}

/** The input in a parameter. A `record` holds all fields of a request, and any other the one of its name. */
export function decodedParameter(r: Resolution, node: number, path: Path): Origin | undefined {
  const { program, library, entrances } = r;
  const row = library.filled.get(node)?.source;
  const all = fieldsAt(r, node, path);
  if (!row || !all) return undefined;
  const fields = [...(row.record ? [] : [program.text(node)]), ...all.map(({ name }) => name)];
  // The parser of a form leaves only the last part of the name of a GraphQL upload.
  const isUpload =
    row.channel === 'graphql' &&
    path.steps().at(-1) === program.intern('Filename') &&
    all.at(-1)?.part === undefined;
  if (isUpload) return { node, row: { ...row, cleans: ['path'], removes: '/' }, fields };
  if (row.channel !== 'params') return { node, row, fields };
  // The input of an operation of HTTP has a field for each part of the request.
  const [first = '', ...rest] = fields;
  if (/^(?:raw|json|formdata|text)?body$/.test(plain(first)))
    return { node, row: { ...row, channel: 'body' }, fields: rest };
  const placeholder = entrances
    .around(node)
    .flatMap((entrance) => entrance.path.placeholders)
    .find(({ name }) => plain(name) === plain(first));
  const isNested = first === 'params';
  const channel = placeholder ? 'params' : (all[Number(isNested)]?.part ?? 'query');
  return {
    node,
    row: { ...row, channel },
    fields: isNested ? rest : [placeholder?.name ?? first, ...rest],
  };
}
