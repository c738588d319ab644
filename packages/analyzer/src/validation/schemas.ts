import { NONE, Op } from '@bug-hunter/code-index/internal';
import { all, any, type Applied, type Knowledge } from '../checks/knowledge.js';
import type { Resolution } from '../resolve/resolution.js';
import { givenToForm } from './forms.js';
import { SAFE, TEXT, UNREAD, cappedAt, matching, ruleNamed, shown } from './rules-of-fields.js';

const LIBRARY =
  /^(zod|valibot|yup|joi|@hapi\/joi|drizzle-zod|@sinclair\/typebox|typebox|elysia|@hono\/zod-openapi|nestjs-zod)(\/|$)/;
const MAX_DEPTH = 40;
const MAX_STEPS = 3000;
/** The schema does not name the field, so parsing drops it. */
const DROPPED: Knowledge = { all: [SAFE] };

/**
 * Reads schemas as they are written: the builder chains of zod and its kin, and JSON Schema.
 * `undefined` says that any value passes.
 */
export class SchemaReader {
  private spent: number = 0;
  private isGiven: boolean = false;
  private passed: ReadonlyMap<number, number> | undefined;

  constructor(private readonly r: Resolution) {}

  /**
   * What passing `schema` shows about the part that `fields` names, of the value that it gives back.
   * `passed` has the schemas that one call gives to a helper's parameters.
   */
  read(
    schema: number,
    fields: readonly string[],
    passed?: ReadonlyMap<number, number>,
  ): Knowledge | undefined {
    this.spent = 0;
    this.isGiven = false;
    this.passed = passed;
    return this.schema(schema, fields, 0);
  }

  /** The same, of the value that it was given. That keeps the fields which parsing drops. */
  readGiven(
    { schema, isOpen, isForm }: Omit<Applied, 'throws'>,
    fields: readonly string[],
  ): Knowledge | undefined {
    if (isForm) return givenToForm(this.r, schema, fields);
    this.spent = 0;
    this.isGiven = true;
    this.passed = undefined;
    const known = this.schema(schema, fields, 0);
    return known === DROPPED && (isOpen || !this.refusesOthers(schema)) ? undefined : known;
  }

  /** Whether a value fails for having a field that the schema does not name. */
  private refusesOthers(schema: number): boolean {
    const { program, constants } = this.r;
    if (this.libraryOf(schema)?.endsWith('joi')) return true;
    let at = constants.definition(schema);
    for (let depth = 0; program.isCall(at) && depth < MAX_DEPTH; depth++) {
      if (/^strict(Object)?$/.test(program.spelling(at))) return this.libraryOf(at) !== 'yup';
      at = constants.definition(program.operand(at, 1));
    }
    return false;
  }

  /** The same for schemas that each give some of the value's fields. */
  readMerged(schemas: readonly number[], fields: readonly string[]): Knowledge | undefined {
    return schemas.length === 0 ? undefined : either(schemas.map((at) => this.read(at, fields)));
  }

  /** Whether the value is built by a validation library. */
  isSchema(node: number): boolean {
    return this.libraryOf(node) !== undefined;
  }

  libraryOf(node: number): string | undefined {
    return LIBRARY.exec(this.importOf(node) ?? '')?.[1];
  }

  /** The package that a value is built from. */
  importOf(node: number, depth: number = 0): string | undefined {
    const { program, constants, calls } = this.r;
    const at = constants.definition(node);
    const op = program.op(at);
    if (depth > MAX_DEPTH) return undefined;
    if (op === Op.Import) return program.text(at);
    // A default import is the module's `default`, or else the module.
    if (op === Op.Read && program.op(program.operand(at, 1)) === Op.Import)
      return program.text(program.operand(at, 1));
    if (op === Op.Parameter) {
      const [given = NONE] = this.given(at);
      return this.importOf(given, depth + 10);
    }
    const [target] = calls.targets.get(at);
    if (target) return this.importOf(program.returns(target.fn)[0] ?? NONE, depth + 10);
    const isStep = op === Op.Member || op === Op.Call;
    return isStep ? this.importOf(program.operand(at, 0), depth + 1) : undefined;
  }

  /** The value of an option in an object that is written out. */
  option(object: number, name: string): number {
    const { constants } = this.r;
    if (object === NONE) return NONE;
    return constants.field(constants.definition(object), name)[0] ?? NONE;
  }

  private given(parameter: number): number[] {
    const { program, calls } = this.r;
    return calls.callers
      .get(program.owner(parameter))
      .flatMap(({ site }) => calls.input(site, calls.position(parameter))?.node ?? []);
  }

  private schema(node: number, fields: readonly string[], depth: number): Knowledge | undefined {
    const { program, constants, calls } = this.r;
    if (depth > MAX_DEPTH || this.spent++ > MAX_STEPS) return UNREAD;
    const at = constants.definition(node);
    const oneOf = (nodes: readonly number[]): Knowledge | undefined =>
      nodes.length === 0 ? UNREAD : either(nodes.map((one) => this.schema(one, fields, depth + 4)));
    switch (program.op(at)) {
      case Op.Object:
        return this.json(at, fields, depth + 1);
      case Op.Array:
      case Op.Read:
        return oneOf(program.operands(at));
      case Op.Parameter: {
        const own = this.passed?.get(at);
        return oneOf(own === undefined ? this.given(at) : [own]);
      }
      case Op.Function:
        return oneOf(program.returns(at));
      case Op.Member: {
        const base = constants.definition(program.operand(at, 0));
        if (program.text(at) === 'shape') return this.schema(base, fields, depth + 1);
        if (!program.is(base, Op.Member, 'shape')) return UNREAD;
        return this.schema(base, [program.text(at), ...fields], depth + 1);
      }
      case Op.Call: {
        const targets = calls.targets.get(at).filter(({ kind }) => kind === 'direct');
        if (targets.length > 0) return oneOf(targets.map(({ fn }) => fn));
        return this.builder(at, fields, depth + 1);
      }
      default:
        return UNREAD;
    }
  }

  private builder(call: number, fields: readonly string[], depth: number): Knowledge | undefined {
    const { program, constants } = this.r;
    const values = program.arguments(call);
    const [first = NONE, second = NONE] = values;
    const last = values.at(-1) ?? NONE;
    const receiver = program.operand(call, 1);
    const made = constants.definition(receiver);
    const isChained =
      program.isCall(made) || program.op(made) === Op.Parameter || this.isField(made);
    const read = (node: number, path = fields): Knowledge | undefined =>
      this.schema(node, path, depth);
    const earlier = (): Knowledge | undefined => (isChained ? read(receiver) : undefined);
    const over = (shape: number, base: () => Knowledge | undefined): Knowledge | undefined => {
      const added = shape === NONE ? DROPPED : read(shape);
      return added === DROPPED ? base() : added;
    };
    const spelling = program.spelling(call);
    switch (spelling.toLowerCase()) {
      case 'object':
      case 'strictobject':
      case 'pgtable':
      case 'mysqltable':
      case 'sqlitetable':
        if (first === NONE) return undefined;
        return this.shape(/table/i.test(spelling) ? second : first, fields, depth);
      case 'looseobject':
        return over(first, () => undefined);
      case 'passthrough':
      case 'loose':
      case 'catchall':
        return over(receiver, () => undefined);
      case 'extend':
      case 'safeextend':
      case 'merge':
      case 'and':
      case 'shape':
      case 'keys':
        return over(first, earlier);
      case 'intersection':
        return over(first, () => read(second));
      case 'createinsertschema':
      case 'createselectschema':
      case 'createupdateschema':
        return over(second, () => read(first));
      case 'array':
      case 'items':
      case 'of':
      case 'record':
      case 'tuple': {
        const element = /record/i.test(spelling) ? last : first;
        if (element === NONE) return isChained ? read(receiver, fields.slice(1)) : undefined;
        return read(element, fields.slice(1));
      }
      case 'union':
      case 'discriminatedunion':
      case 'variant':
        return read(/^union$/i.test(spelling) ? first : second);
      case 'or':
        return either([earlier(), read(first)]);
      case 'pipe':
        return all([earlier(), ...values.map((value) => read(value))]);
      case 'preprocess':
        return read(second);
      case 'regex':
      case 'matches':
      case 'pattern':
        return all([earlier(), matching(constants.regex(first))]);
      case 'startswith':
        return all([earlier(), shown({ is: 'prefixed', text: constants.template(first) })]);
      case 'endswith':
        return all([earlier(), shown({ is: 'suffixed', text: constants.template(first) })]);
      case 'max':
      case 'maxlength':
      case 'length':
        // Of a list, it limits the count.
        return fields.length > 0 ? earlier() : all([earlier(), cappedAt(this.r, first)]);
      case 'refine':
      case 'superrefine':
      case 'check':
      case 'custom':
      case 'test':
      case 'transform':
        if (this.onlyTidies(first)) return earlier();
        if (spelling === 'refine' && fields.length === 0)
          return all([earlier(), shown({ is: 'vetted', predicate: first })]);
        return this.mentions(values, fields.at(-1)) ? all([earlier(), UNREAD]) : earlier();
      case 'any':
      case 'unknown':
      case 'json':
      case 'jsonb':
      case 'instanceof':
      case 'file':
      case 'files':
        return undefined;
    }
    const name = this.ruleName(call);
    const from = this.importOf(call);
    const rule = ruleNamed(name, { from, isGiven: this.isGiven });
    if (rule || ruleNamed(name, { from })) return all([earlier(), rule, this.keywords(first)]);
    if (isChained) return earlier();
    if (/^(optional|nullable|nullish|partial|lazy)$/i.test(spelling)) return read(first);
    return /^(min|max|trim|nonEmpty)/.test(spelling) ? undefined : UNREAD;
  }

  private ruleName(call: number): string {
    const { program, constants, versions } = this.r;
    const spelling = program.spelling(call);
    if (program.spelling(program.operand(call, 1)) === 'coerce') return `coerce.${spelling}`;
    // Zod's `cuid` takes any punctuation before 4.4, and in the interface of version 3.
    if (spelling === 'cuid' && versions.isAtLeast(call, 'zod', 4, 4) && !this.isZod3(call))
      return 'cuid2';
    // The `mode` of a Drizzle column names the type of its values.
    const mode = constants.text(this.option(program.arguments(call).at(-1) ?? NONE, 'mode'));
    if (mode === undefined || !this.importOf(call)?.startsWith('drizzle-orm')) return spelling;
    return mode === 'date' ? 'timestamp' : mode;
  }

  private isZod3(node: number): boolean {
    const { program } = this.r;
    const module = program.moduleOf(node);
    return program
      .nodes(Op.Import)
      .some((at) => program.text(at) === 'zod/v3' && program.moduleOf(at) === module);
  }

  /** Whether a callback only trims or cuts its value, or compares its length. */
  private onlyTidies(callback: number): boolean {
    const { program } = this.r;
    const values = program.returns(program.origin(callback));
    const tidies = (node: number): boolean =>
      program.op(node) === Op.Operator
        ? program.operands(node).some(tidies) && !/^(and|or)$/.test(program.text(node))
        : /^(trim|toLowerCase|toUpperCase|split|length)$/.test(program.spelling(node));
    return values.length > 0 && values.every(tidies);
  }

  private isField(node: number): boolean {
    const { program } = this.r;
    return program.op(node) === Op.Member && program.spelling(program.operand(node, 0)) === 'shape';
  }

  /** Whether a custom check may be about the field; one on the value itself always is. */
  private mentions(checks: readonly number[], field: string | undefined): boolean {
    const { program, constants, bodies } = this.r;
    if (field === undefined || field === '') return true;
    return checks
      .flatMap((check) => bodies.within(constants.definition(check)))
      .some((at) => program.is(at, Op.Member, field));
  }

  private shape(object: number, fields: readonly string[], depth: number): Knowledge | undefined {
    const { program, constants, edges } = this.r;
    const [name, ...rest] = fields;
    const at = constants.definition(object);
    if (program.op(at) !== Op.Object) return this.schema(at, fields, depth + 1);
    if (name === undefined) return TEXT;
    const writes = edges.atPlace(at);
    const read = (node: number): Knowledge | undefined => this.schema(node, rest, depth + 1);
    const copied = (writes?.copies() ?? []).map(({ from }) => this.schema(from, fields, depth + 4));
    const named =
      name === '' ? edges.fieldsOf(at).map(({ from }) => from) : [this.option(at, name)];
    const own = named.filter((node) => node !== NONE);
    return either(own.length > 0 && name !== '' ? own.map(read) : [...own.map(read), ...copied]);
  }

  /** An object is a JSON Schema, or else a schema for each of its fields. */
  private json(object: number, fields: readonly string[], depth: number): Knowledge | undefined {
    const { program, constants } = this.r;
    const type = constants.text(this.option(object, 'type'));
    const properties = this.option(object, 'properties');
    const isListed = ['enum', 'const'].some((name) => {
      const value = constants.definition(this.option(object, name));
      return value !== NONE && (type !== undefined || program.op(value) !== Op.Call);
    });
    if (isListed) return SAFE;
    if (program.op(constants.definition(properties)) === Op.Object) {
      const known = this.shape(properties, fields, depth);
      const isClosed = constants.text(this.option(object, 'additionalProperties')) === 'false';
      return known === DROPPED && !isClosed ? undefined : known;
    }
    const items = this.option(object, 'items');
    if (type === 'array')
      return items === NONE ? undefined : this.schema(items, fields.slice(1), depth);
    if (type !== undefined) return all([ruleNamed(type), this.keywords(object)]);
    const isOpaque = ['$ref', 'anyOf', 'oneOf', 'allOf'].some(
      (name) => this.option(object, name) !== NONE,
    );
    return isOpaque ? UNREAD : this.shape(object, fields, depth);
  }

  private keywords(object: number): Knowledge | undefined {
    const { constants } = this.r;
    const pattern = this.option(object, 'pattern');
    const source = constants.text(pattern);
    return all([
      ruleNamed(constants.text(this.option(object, 'format')) ?? ''),
      cappedAt(this.r, this.option(object, 'maxLength')),
      pattern === NONE
        ? undefined
        : matching(source === undefined ? undefined : { source, flags: '' }),
    ]);
  }
}

/** One of several schemas passed; those that drop the field say nothing about it. */
function either(parts: readonly (Knowledge | undefined)[]): Knowledge | undefined {
  const keeping = parts.filter((part) => part !== DROPPED);
  return keeping.length === 0 ? DROPPED : any(keeping);
}
