import { NONE, Op } from '@bug-hunter/code-index/internal';
import { all, type Knowledge } from '../checks/knowledge.js';
import { decoratorsOf } from '../program/annotations.js';
import type { Resolution } from '../resolve/resolution.js';
import { classesOf, declaredValues } from './classes.js';
import { UNREAD, cappedAt, matching, ruleNamed } from './rules-of-fields.js';
import type { SchemaReader } from './schemas.js';

/** These say nothing about the characters of a text. */
const NEUTRAL =
  /^(Api|Field$|Expose$|Type$|Column$|Prop$|Transform$|Array|ValidateIf$|ValidateNested$|MinLength$|Is(Optional|NotEmpty|Defined|Array|Object)$)/;

/** What the pipes of a decorated parameter, and the decorators in its class, show about a field. */
export function decorated(
  r: Resolution,
  schemas: SchemaReader,
  parameter: number,
  fields: readonly string[],
): Knowledge | undefined {
  const { program } = r;
  const decorators = decoratorsOf(program, parameter);
  if (decorators.length === 0) return undefined;
  const pipes = decorators
    .flatMap((decorator) => program.arguments(decorator))
    .filter((pipe) => program.isCall(pipe) && schemas.isSchema(program.argument(pipe, 0)))
    .map((pipe) => schemas.read(program.argument(pipe, 0), fields));
  const cap = fields.length > 1 ? undefined : capIn(r, decorators);
  return all([...pipes, cap, ofClass(r, parameter, fields)]);
}

/** The `max_length` of Pydantic's `Field` and its kin. */
function capIn(r: Resolution, calls: readonly number[]): Knowledge | undefined {
  return all(calls.map((call) => cappedAt(r, r.program.keyword(call, 'max_length'))));
}

/** A check that the class of a value declares for one field, by naming it or as its default. */
export function vettedByClass(
  r: Resolution,
  holder: number,
  [name, ...rest]: readonly string[],
): Knowledge | undefined {
  const { program, library, constants } = r;
  const classes = classesOf(r, holder);
  if (name === undefined || classes.length === 0) return undefined;
  const defaults = constants.field(holder, name).map((at) => program.origin(at));
  const isInClass = (site: number): boolean =>
    classes.some((self) => {
      const body = program.owner(self);
      const isWithin =
        program.start(body) <= program.start(site) && program.end(site) <= program.end(body);
      return isWithin && program.moduleOf(body) === program.moduleOf(site);
    });
  const isVetted = [...library.guards].some(
    ([site, { test }]) =>
      test === 'vets-field' &&
      (defaults.includes(site) ||
        (isInClass(site) && program.arguments(site).some((at) => constants.text(at) === name))),
  );
  const declarations = defaults.flatMap((value) => [value, ...decoratorsOf(program, value)]);
  return all([isVetted ? UNREAD : undefined, rest.length > 0 ? undefined : capIn(r, declarations)]);
}

function ofClass(r: Resolution, holder: number, fields: readonly string[]): Knowledge | undefined {
  const { program, constants } = r;
  const [name, ...rest] = fields.filter((field) => /\D/.test(field));
  if (name === undefined) return undefined;
  const values = declaredValues(r, classesOf(r, holder), program.intern(name));
  if (rest.length > 0) return all(values.map((value) => ofClass(r, value, rest)));
  return all(
    values
      .flatMap((value) => decoratorsOf(program, value))
      .map((call) => {
        const rule = program.spelling(call);
        if (rule === 'Matches') return matching(constants.regex(program.argument(call, 0)));
        if (rule === 'MaxLength' || rule === 'Length')
          return cappedAt(r, program.argument(call, rule === 'Length' ? 1 : 0));
        if (rule === 'Min' || rule === 'Max') return ruleNamed('number');
        return ruleNamed(rule) ?? (NEUTRAL.test(rule) ? undefined : UNREAD);
      }),
  );
}

/** The values that a decorator of the repository's own, made by a factory, gives its parameter. */
export function suppliedTo({ program, constants }: Resolution, parameter: number): number[] {
  const next = program.op(parameter + 1);
  if (next === Op.Parameter || next === Op.Return) return [];
  return decoratorsOf(program, parameter).flatMap((call) => {
    if (program.spelling(call) === 'Depends') return [call];
    const made = constants.definition(program.operand(call, 0));
    const isFactory = program.isCall(made) && program.spelling(made) === 'createParamDecorator';
    return program.returns(isFactory ? constants.definition(program.argument(made, 0)) : NONE);
  });
}
