import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolution.js';

const NAMED = [Flag.Structure, Flag.Interface, Flag.Defined];

/** What the declared types say of values, in a language that has one for each. */
export class StaticTypes {
  /** The type that each object is made as. A type is given as its `this`. */
  private readonly made: Map<number, number> = new Map();

  constructor(private readonly r: Resolution) {}

  /** The object has the fields and the methods of its type behind its own. */
  make(object: number, type: number): void {
    const self = this.r.heap.instanceOf(type);
    this.made.set(object, self);
    this.r.heap.fallBack(object, self, true);
  }

  /** The repository's type of which the token is a value, as its `this`; or `NONE`. */
  typeOf(token: number): number {
    const { program } = this.r;
    const isType = program.op(token) === Op.This && this.isType(program.owner(token));
    return isType ? token : (this.made.get(token) ?? NONE);
  }

  /** Whether a function stands for a named type. */
  isType(fn: number): boolean {
    return this.r.program.hasFlag(fn, ...NAMED);
  }

  isInterface(type: number): boolean {
    const { program } = this.r;
    return type !== NONE && program.flag(program.owner(type)) === Flag.Interface;
  }

  /** Whether the token is only what a declaration promises, and nothing that a run makes. */
  isStandIn(token: number): boolean {
    const { program, language } = this.r;
    if (token < 0 || !language.isTyped) return false;
    const op = program.op(token);
    if (op === Op.This) return true;
    if (op !== Op.Object && op !== Op.Array) return false;
    return program.flag(token) === Flag.StandIn || this.isInterface(this.typeOf(token));
  }

  /** Whether a flow shows where the value is made. Its stand-ins then say nothing of what it holds. */
  isShown(node: number): boolean {
    const { program, pointsTo, language } = this.r;
    if (!language.isTyped) return false;
    const isMade = (token: number): boolean =>
      token >= 0 && !this.isStandIn(token) && program.flag(token) !== Flag.Cell;
    return pointsTo.tokens(node).some(isMade);
  }

  /** The types that the value is declared or made as. */
  typesOf(node: number): number[] {
    const types = this.r.pointsTo.tokens(node).map((token) => this.typeOf(token));
    return [...new Set(types)].filter((type) => type !== NONE);
  }

  /** The `Define` that declares a field of the type, or of one that it embeds; or `NONE`. */
  field(type: number, name: number): number {
    const { heap } = this.r;
    for (const one of heap.ancestry(type)) {
      const define = this.members().get(one)?.get(name);
      if (define !== undefined) return define;
    }
    return NONE;
  }

  /** By type and by name, the `Define` of each field and each method. */
  readonly members = memoized((): ReadonlyMap<number, ReadonlyMap<number, number>> => {
    const { program, heap } = this.r;
    const members = new Map<number, Map<number, number>>();
    for (const define of program.nodes(Op.Define)) {
      const holder = program.operand(define, 0);
      if (!program.is(holder, Op.Member, 'prototype')) continue;
      for (const type of heap.functionsAt(program.operand(holder, 0))) {
        const self = program.operand(type, 0);
        const own = members.get(self) ?? new Map<number, number>();
        members.set(self, own.set(program.name(define), define));
      }
    }
    return members;
  });

  /** Whether the member is a field that can hold no text, in every type that its holder may have. */
  isScalarField(member: number): boolean {
    const { program, pointsTo } = this.r;
    const base = program.operand(member, 0);
    if (pointsTo.isSaturated(base)) return false;
    const fields = this.typesOf(base)
      .map((type) => this.field(type, program.name(member)))
      .filter((define) => define !== NONE);
    return fields.length > 0 && fields.every((define) => this.isScalar(define));
  }

  /** Whether a field is declared as a number, a boolean, a time or the like, or as a name for one. */
  isScalar(define: number): boolean {
    const { program } = this.r;
    if (program.flag(define) === Flag.Scalar) return true;
    const value = program.operand(define, 1);
    const held = program.op(value) === Op.Array ? program.operand(value, 0) : value;
    return this.isScalarType(this.typeOf(held));
  }

  /** The same for a named type, which is the function that converts its one parameter. */
  isScalarType(type: number): boolean {
    const { program } = this.r;
    return type !== NONE && program.flag(program.argument(program.owner(type), 0)) === Flag.Scalar;
  }
}
