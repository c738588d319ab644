import { NONE, Op } from '@bug-hunter/code-index/internal';
import { nodesIn } from '../program/structure.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Parse } from './parses.js';
import type { SchemaReader } from './schemas.js';

/** Where the form is in a request, an event and a URL, each known by one of its members. */
const PARTS: readonly [member: string, part: string[]][] = [
  ['formData', ['body']],
  ['request', ['request', 'body']],
  ['searchParams', ['searchParams']],
];

/** Whether the function reads `valid` off the form, or leaves that to its callers. */
function asksVerdict({ program }: Resolution, site: number): boolean {
  return nodesIn(program, program.owner(site)).some(
    (node) =>
      program.origin(program.operand(node, 0)) === site &&
      (program.op(node) === Op.Return || program.is(node, Op.Member, 'valid')),
  );
}

/** `superValidate(request, adapter(schema))` of sveltekit-superforms. */
export function superValidation(
  r: Resolution,
  schemas: SchemaReader,
  site: number,
): Parse | undefined {
  const { program, constants, pointsTo, api } = r;
  if (program.spelling(site) !== 'superValidate') return undefined;
  if (!schemas.importOf(site)?.startsWith('sveltekit-superforms')) return undefined;
  const [input = NONE, second = NONE] = program.arguments(site);
  const adapter = constants.definition(second);
  // With its adapter first, it only makes an empty form.
  if (second === NONE || program.op(adapter) === Op.Object) return undefined;
  const has = (member: string): boolean =>
    pointsTo.tokens(input).some((token) => token < 0 && api.node(token).members.has(member));
  const schema = program.isCall(adapter) ? program.argument(adapter, 0) : adapter;
  return {
    site,
    // The data of a form that is not valid is what was sent.
    schema: asksVerdict(r, site) ? schema : NONE,
    input,
    part: PARTS.find(([member]) => has(member))?.[1] ?? [],
    holders: ['data'],
    throws: false,
  };
}
