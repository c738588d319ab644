import { Form, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolution.js';
import type { Shapes } from './shapes.js';
import { TypeNames } from './type-names.js';

/** The `Applied` form that gives a generic type its arguments, and the one around that. */
interface Arguments {
  applied: number;
  outer: Arguments | undefined;
}

/** A `Union` stands for what implements it, and an `Applied` for a library's holder of its arguments. */
export interface Written {
  form: number;
  given: Arguments | undefined;
}

/** One thing that a value may be: a token, or a type as it is written. */
export type Shape = number | Written;

export const ELEMENT = '[]';
export const RESULT = '()';
/** The fields in which holders such as a Vue `Ref` keep their content. */
const CONTENT = new Set([ELEMENT, RESULT, 'value', 'current']);

/** Reads declared types. */
export class Forms {
  private readonly names: TypeNames;
  private readonly known: Map<number, readonly Shape[]> = new Map();
  private readonly projecting: Set<number> = new Set();

  constructor(
    private readonly r: Resolution,
    private readonly shapes: Shapes,
  ) {
    this.names = new TypeNames(r);
  }

  /** What a value of this type may be. */
  read(type: number, given?: Arguments): readonly Shape[] {
    const key = this.r.program.origin(type);
    let shapes = given ? undefined : this.known.get(key);
    if (shapes) return shapes;
    const found = new Set<Shape>();
    this.collect(type, given, found, new Set());
    shapes = [...found];
    if (!given) this.known.set(key, shapes);
    return shapes;
  }

  /** What its field `name` may be. */
  part(shape: Written, name: string): readonly Shape[] {
    const { program } = this.r;
    const { form, given } = shape;
    const operands = (from: number): Shape[] =>
      program.operands(form, from).flatMap((type) => this.read(type, given));
    if (program.flag(form) === Form.Applied)
      return CONTENT.has(name) ? [...operands(1), ...(name === RESULT ? [shape] : [])] : [shape];
    if (program.flag(form) === Form.Union) return [];
    const own = program.text(form);
    const isAny = (own === ELEMENT || name === ELEMENT) && own !== RESULT && name !== RESULT;
    return own === name || isAny ? operands(0) : [];
  }

  private written(form: number, given: Arguments | undefined): Written {
    return given ? { form, given } : this.plain(form);
  }

  private readonly plain = memoized((form: number): Written => ({ form, given: undefined }));

  private collect(
    type: number,
    given: Arguments | undefined,
    found: Set<Shape>,
    seen: Set<number>,
  ): void {
    const { program } = this.r;
    if (type === NONE || seen.has(type)) return;
    seen.add(type);
    if (program.op(type) !== Op.Type) return this.collectNamed(type, given, found, seen);
    const [first = NONE] = program.operands(type);
    switch (program.flag(type)) {
      case Form.Field:
      case Form.Method:
        return void found.add(this.written(type, given));
      case Form.Like:
        return this.shapes.of(first).forEach((shape) => found.add(shape));
      case Form.Part:
        if (this.projecting.has(type)) return;
        this.projecting.add(type);
        for (const shape of this.shapes.part(this.read(first, given), program.text(type)))
          found.add(shape);
        return void this.projecting.delete(type);
      case Form.Applied:
        if (this.names.declarationsOf(first).length === 0) found.add(this.written(type, given));
        return this.collect(first, { applied: type, outer: given }, found, seen);
      case Form.Parameter: {
        const position = Number.parseInt(program.text(type), 10) + 1;
        const argument = given && position > 0 ? program.operand(given.applied, position) : NONE;
        if (argument !== NONE) return this.collect(argument, given?.outer, found, seen);
        break;
      }
      case Form.Union:
        if (program.name(type) !== NONE) found.add(this.written(type, undefined));
    }
    for (const part of program.operands(type)) this.collect(part, given, found, seen);
  }

  private collectNamed(
    name: number,
    given: Arguments | undefined,
    found: Set<Shape>,
    seen: Set<number>,
  ): void {
    const { pointsTo, heap, api } = this.r;
    for (const declared of this.names.declarationsOf(name))
      this.collect(declared, given, found, seen);
    for (const token of pointsTo.tokens(name)) {
      const instance =
        token < 0
          ? api.node(token).instance?.token
          : heap.isFunction(token)
            ? heap.instanceOf(token)
            : undefined;
      if (instance !== undefined) found.add(instance);
    }
  }
}
