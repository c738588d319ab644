import { NONE, Op } from '@bug-hunter/code-index/internal';
import { all, any, type Knowledge } from '../checks/knowledge.js';
import { Step } from '../program/steps.js';
import { translatePattern } from '../regex/python-syntax.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Parse } from './parses.js';
import { SAFE, TEXT, UNREAD, cappedAt, matching, shown } from './rules-of-fields.js';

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

function isFixed({ program, constants }: Resolution, field: number): boolean {
  return ['read_only', 'disabled'].some(
    (name) => constants.text(program.keyword(field, name)) === 'true',
  );
}

function ofField(
  r: Resolution,
  field: number,
  steps: readonly number[],
  depth: number,
): Knowledge | undefined {
  const { program, constants } = r;
  const option = (name: string): number => program.keyword(field, name);
  if (steps.includes(Step.Content)) {
    const upload = option('child') === NONE ? field : program.origin(option('child'));
    return r.descendsFrom(upload, 'FileField') ? undefined : SAFE;
  }
  if (isFixed(r, field) || option('choices') !== NONE || r.descendsFrom(field, 'PlainField'))
    return SAFE;
  if (option('validate') !== NONE) return UNREAD;
  // A storage keeps only the last part of an upload's name.
  if (r.descendsFrom(field, 'FileField')) return shown({ is: 'safe', kinds: ['path'] });
  if (r.descendsFrom(field, 'AddressField')) return matching(ADDRESS);
  if (option('child') !== NONE)
    return ofField(r, program.origin(option('child')), steps.slice(1), depth + 1);
  if (r.descendsFrom(field, 'RegexField')) {
    const source = constants.text(program.passed(field, 0, 'regex'));
    return matching(source === undefined ? undefined : translatePattern(source, ''));
  }
  if (r.descendsFrom(field, 'NestedForm') && depth < MAX_NESTING) {
    const inner = constants.text(option('many')) === 'true' ? steps.slice(1) : steps;
    return ofClasses(r, classesAt(r, field), inner, depth + 1);
  }
  if (r.descendsFrom(field, 'OpenField')) return undefined;
  return steps.includes(Step.Key) ? SAFE : all([TEXT, cappedAt(r, option('max_length'))]);
}

function ofClasses(
  r: Resolution,
  classes: readonly number[],
  steps: readonly number[],
  depth: number,
  reader: number = NONE,
): Knowledge | undefined {
  const [name, ...rest] = steps;
  if (name === Step.Key) return SAFE;
  if (name === undefined || name < 0) return undefined;
  const inner = (holders: readonly number[], field: string): number[] =>
    declared(r, holders, r.program.intern(field)).flatMap((value) => classesAt(r, value));
  const own = declared(r, classes, name);
  const listed = (setting: string): string[] =>
    declared(r, inner(classes, 'Meta'), r.program.intern(setting))
      .filter((list) => r.program.op(list) === Op.Array)
      .filter((list) => r.program.operands(list).every((at) => r.program.op(at) === Op.String))
      .flatMap((list) => r.constants.members(list));
  const [taken, text] = [listed('fields'), r.program.string(name)];
  const isLeftOut =
    (taken.length > 0 && !taken.includes(text)) || listed('read_only_fields').includes(text);
  if (own.length === 0 && isLeftOut) return UNREAD;
  const fields = own.length > 0 ? own : declared(r, inner(inner(classes, 'Meta'), 'model'), name);
  const byMethod = hasOwnCheck(r, classes, name, reader) ? UNREAD : undefined;
  if (fields.length > 0)
    return all([any(fields.map((field) => ofField(r, field, rest, depth))), byMethod]);
  const isPlain = /^(?:id|pk)$/.test(r.program.string(name)) || rest.includes(Step.Content);
  return isPlain ? SAFE : all([TEXT, byMethod]);
}

/** Whether a method that the framework calls for this field, or one that names it, may refuse it. */
function hasOwnCheck(
  r: Resolution,
  classes: readonly number[],
  name: number,
  reader: number,
): boolean {
  const { program, bodies } = r;
  const bodiesOf = (method: string): number[][] =>
    declared(r, classes, program.intern(method))
      .filter((fn) => program.op(fn) === Op.Function && fn !== reader)
      .map((fn) => bodies.within(fn));
  return ['clean', 'validate']
    .flatMap((verb) => [
      ...bodiesOf(`${verb}_${program.string(name)}`),
      ...bodiesOf(verb).filter((nodes) => nodes.some((at) => program.name(at) === name)),
    ])
    .some((nodes) => nodes.some((at) => program.op(at) === Op.Throw));
}

/** `Form(data).is_valid()`, which is often followed by reads of the data itself. */
export function formValidation(r: Resolution, site: number): Parse | undefined {
  const { program, constants } = r;
  if (program.spelling(site) !== 'is_valid') return undefined;
  const schema = program.origin(program.operand(site, 1));
  if (!program.isCall(schema) || classesAt(r, schema).length === 0) return undefined;
  const input = program.passed(schema, 0, 'data');
  const throws = constants.text(program.keyword(site, 'raise_exception')) === 'true';
  return input === NONE
    ? undefined
    : { site, schema, input, part: [], holders: [], throws, isForm: true };
}

/** marshmallow's `Schema().load(data)`, which gives what its fields let through. */
export function schemaLoad(r: Resolution, site: number): Parse | undefined {
  const { program } = r;
  if (program.spelling(site) !== 'load') return undefined;
  if (r.calls.targets.get(site).some(({ kind }) => kind === 'direct')) return undefined;
  const [schema = NONE, input = NONE] = program.operands(site, 1);
  if (input === NONE || !r.descendsFrom(schema, 'LoadingSchema')) return undefined;
  return { site, schema, input, part: [], holders: [], throws: true, isForm: true };
}

export function validatedBySchema(
  r: Resolution,
  schema: number,
  steps: readonly number[],
): Knowledge | undefined {
  const classes = classesAt(r, schema);
  return classes.length === 0 ? UNREAD : ofClasses(r, classes, steps, 0);
}

/** What a valid form shows about the data that it was given, which keeps the fields that it ignores. */
export function givenToForm(
  r: Resolution,
  form: number,
  fields: readonly string[],
): Knowledge | undefined {
  const [name = '', ...rest] = fields;
  const [classes, field] = [classesAt(r, form), r.program.intern(name)];
  const checked = declared(r, classes, field).filter(
    (at) => !isFixed(r, at) && !r.descendsFrom(at, 'FileField'),
  );
  if (rest.length > 0 || checked.length === 0) return undefined;
  return ofClasses(r, classes, [field], 0);
}

/** What is let through of the data that a serializer's own `validate`, `create` and `update` are given. */
function givenToSerializer(
  r: Resolution,
  parameter: number,
  steps: readonly number[],
): Knowledge | undefined {
  const { program, library } = r;
  const selectors = library.entries.get(parameter);
  if (!selectors.some(({ marks }) => marks.includes('validated'))) return undefined;
  const method = program.owner(parameter);
  return ofClasses(r, classesAt(r, program.operand(method, 0)), steps, 0, method);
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
  if (program.op(node) === Op.Parameter) return givenToSerializer(r, node, steps);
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
