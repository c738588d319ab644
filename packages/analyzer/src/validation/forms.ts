import { NONE, Op } from '@bug-hunter/code-index/internal';
import { any, type Knowledge } from '../checks/knowledge.js';
import { Step } from '../program/steps.js';
import { translatePattern } from '../regex/python-syntax.js';
import type { Resolution } from '../resolve/resolution.js';
import { SAFE, TEXT, UNREAD, matching, shown } from './rules-of-fields.js';

const MAX_NESTING = 4;
/** Django writes an IPv6 address anew, without its zone. */
const ADDRESS = { source: String.raw`^[\da-f.:]+$`, flags: '' };
/** The settings of a view that name the class of its form. */
const FORM_SETTINGS = ['serializer_class', 'form_class'];

/** The `this` of each class that a value is, or is an instance of. */
function classesAt({ program, pointsTo, heap }: Resolution, value: number): number[] {
  return pointsTo
    .tokens(value)
    .map((token) => (heap.isFunction(token) ? program.operand(token, 0) : token))
    .filter((token) => program.op(token) === Op.This);
}

/** What the nearest of each class and its ancestors declares under a name. */
function declared(r: Resolution, classes: readonly number[], name: number): number[] {
  const { program, heap, edges } = r;
  return classes.flatMap((own) => {
    const writes = heap.ancestry(own).flatMap((token) => edges.onToken(token)?.named(name) ?? []);
    const nearest = writes.find(({ site }) => program.op(site) === Op.Define);
    return nearest ? [program.origin(nearest.from)] : [];
  });
}

function isOfType({ api, pointsTo, heap }: Resolution, field: number, type: string): boolean {
  const named = api.type(type);
  return pointsTo
    .tokens(field)
    .flatMap((token) => (token < 0 ? [token] : heap.libraryParents(token)))
    .some((token) => api.node(token).aliases.includes(named));
}

function ofField(
  r: Resolution,
  field: number,
  steps: readonly number[],
  depth: number,
): Knowledge | undefined {
  const { program, constants } = r;
  const option = (name: string): number => program.keyword(field, name);
  const isFixed = ['read_only', 'disabled'].some((name) => constants.text(option(name)) === 'true');
  if (isFixed || option('choices') !== NONE || isOfType(r, field, 'PlainField')) return SAFE;
  // A storage keeps only the last part of an upload's name.
  if (isOfType(r, field, 'FileField')) return shown({ is: 'safe', kinds: ['path'] });
  if (isOfType(r, field, 'AddressField')) return matching(ADDRESS);
  if (option('child') !== NONE)
    return ofField(r, program.origin(option('child')), steps.slice(1), depth + 1);
  if (isOfType(r, field, 'RegexField')) {
    const source = constants.text(
      option('regex') === NONE ? program.argument(field, 0) : option('regex'),
    );
    return matching(source === undefined ? undefined : translatePattern(source, ''));
  }
  if (isOfType(r, field, 'NestedForm') && depth < MAX_NESTING) {
    const inner = constants.text(option('many')) === 'true' ? steps.slice(1) : steps;
    return ofClasses(r, classesAt(r, field), inner, depth + 1);
  }
  return isOfType(r, field, 'OpenField') ? undefined : TEXT;
}

function ofClasses(
  r: Resolution,
  classes: readonly number[],
  steps: readonly number[],
  depth: number,
): Knowledge | undefined {
  const [name, ...rest] = steps;
  if (name === Step.Key) return SAFE;
  if (name === undefined || name < 0) return undefined;
  const inner = (holders: readonly number[], field: string): number[] =>
    declared(r, holders, r.program.intern(field)).flatMap((value) => classesAt(r, value));
  const own = declared(r, classes, name);
  const fields = own.length > 0 ? own : declared(r, inner(inner(classes, 'Meta'), 'model'), name);
  if (fields.length > 0) return any(fields.map((field) => ofField(r, field, rest, depth)));
  return /^(?:id|pk)$/.test(r.program.string(name)) ? SAFE : TEXT;
}

/**
 * What a Django form or a serializer lets through at `steps` of its validated data, which `node`
 * reads. A field is text unless the class, or the model that its `Meta` names, says otherwise.
 */
export function validatedByForm(
  r: Resolution,
  node: number,
  steps: readonly number[],
): Knowledge | undefined {
  const { program, api } = r;
  const isValidated = api.any.members.get(program.text(node))?.marks.includes('validated');
  if (program.op(node) !== Op.Member || !isValidated) return undefined;
  let classes = classesAt(r, program.operand(node, 0));
  if (classes.length === 0) {
    const views = classesAt(r, program.operand(program.owner(node), 0));
    classes = FORM_SETTINGS.flatMap((name) => declared(r, views, program.intern(name))).flatMap(
      (value) => classesAt(r, value),
    );
  }
  return classes.length === 0 && steps[0] !== Step.Key ? UNREAD : ofClasses(r, classes, steps, 0);
}
