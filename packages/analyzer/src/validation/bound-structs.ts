import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { all, type Knowledge } from '../checks/knowledge.js';
import { FILLING } from '../models/selector.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import { fieldsAlong, tagsOf, type DeclaredField } from '../resolve/types/struct-fields.js';
import { SAFE } from './rules-of-fields.js';
import { shownByTag } from './tag-rules.js';

/** The keys of a tag under which a decoder finds the name that a field is sent by. */
const NAMING = ['json', 'form', 'schema', 'query', 'uri', 'param', 'params', 'header', 'xml'];

/** Whether a flow parses input into the fields of an argument. */
export function isBinding({ flow }: Edge): boolean {
  if (!flow || typeof flow.to.base !== 'object') return false;
  return flow.effect === 'decode' || flow.from.steps[0] === `.${FILLING}`;
}

/** Whether nothing that is sent gets into the field. */
export function isUnsent(r: Resolution, type: number, define: number): boolean {
  const { program, types } = r;
  const parsesItself = types.field(type, program.intern('UnmarshalJSON')) !== NONE;
  if (parsesItself || program.flag(define) === Flag.Embedded) return false;
  const tags = tagsOf(r, define);
  const names = NAMING.flatMap((key) => tags.get(key) ?? []);
  const isHidden = names.length > 0 && names.every((name) => name === '-');
  return isHidden || !/^\p{Lu}/u.test(program.text(define));
}

function getsNoText(r: Resolution, type: number, define: number): boolean {
  return r.types.isScalar(define) || isUnsent(r, type, define);
}

/** Whether the value gets no text at all, and so shows none when it is formatted whole. */
function isWithoutText(r: Resolution, holder: number): boolean {
  const { program, types, pointsTo, heap } = r;
  const lacksText = (type: number): boolean =>
    program.flag(program.owner(type)) === Flag.Structure
      ? [...(types.members().get(type)?.values() ?? [])].every(
          (define) => heap.isFunction(program.operand(define, 1)) || getsNoText(r, type, define),
        )
      : types.isScalarType(type);
  const declared = pointsTo.isSaturated(holder) ? [] : types.typesOf(holder);
  return declared.length > 0 && declared.every(lacksText);
}

/** What a struct lets into its part `steps`, where the rules under these keys of its tags are run. */
export function keptByStruct(
  r: Resolution,
  holder: number,
  steps: readonly number[],
  keys: readonly string[],
): Knowledge | undefined {
  const fields = fieldsAlong(r, holder, steps);
  const last = fields.at(-1);
  if (fields.some(({ type, define }) => getsNoText(r, type, define))) return SAFE;
  if (!last) return steps.length === 0 && isWithoutText(r, holder) ? SAFE : undefined;
  const shown = (key: string): Knowledge | undefined => {
    const tagOf = ({ define }: DeclaredField): string => tagsOf(r, define).get(key) ?? '';
    const isSkipped = (field: DeclaredField): boolean =>
      tagOf(field) === '-' || (field.isEntered && !tagOf(field).split(',').includes('dive'));
    return fields.slice(0, -1).some(isSkipped)
      ? undefined
      : shownByTag(tagOf(last), last.isEntered);
  };
  return all(keys.map(shown));
}

/** The keys of the tags whose rules are run on what the call fills. */
export function tagsRunOn(r: Resolution, site: number, holder: number): string[] {
  const { program, structs } = r;
  const binder = program.flag(site) & Flag.Discarded ? NONE : program.operand(site, 1);
  // Fiber runs the validator that its application is made with.
  const isDelegated = r.isA(binder, 'FiberBinder') && structs.hasValidator();
  return [
    ...(r.isA(binder, 'GinContext') ? ['binding'] : []),
    ...(isDelegated || structs.isValidated(holder) ? ['validate'] : []),
  ];
}

/** The same for what a generic helper has filled, whose type only the call of that helper says. */
export function keptByResult(
  r: Resolution,
  call: number,
  steps: readonly number[],
): Knowledge | undefined {
  const { program, pointsTo, edges, types, calls, language } = r;
  if (!language.isTyped || steps.length === 0 || !calls.targets.has(call)) return undefined;
  const made = pointsTo.tokens(call).filter((token) => token >= 0 && !types.isStandIn(token));
  const [object = NONE] = made;
  if (made.length !== 1 || program.op(object) !== Op.Object || types.typeOf(object) !== NONE)
    return undefined;
  const binding = edges.onToken(object)?.copies().find(isBinding);
  return binding && keptByStruct(r, call, steps, tagsRunOn(r, binding.site, object));
}
