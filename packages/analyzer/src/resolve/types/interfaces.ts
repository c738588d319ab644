import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../../program/multi-map.js';
import type { Resolution } from '../resolution.js';

/** An interface with more implementations than this says next to nothing of a call. */
const MAX_IMPLEMENTERS = 100;
/** To try each type with a more common method on each interface would take quadratic time. */
const MAX_NAMESAKES = 400;
const MAX_ROUNDS = 12;

/** Negative where the last takes any number: `Scan(...any)` is not `Scan(any)`. */
function countOf(parameters: readonly number[], isRest: (last: number) => boolean): number {
  return isRest(parameters.at(-1) ?? NONE) ? -parameters.length : parameters.length;
}

/** Sends a call through an interface to the types that have all its methods. */
export class Interfaces {
  /** The methods that each interface itself asks for. */
  private readonly asked: MultiMap<number, number> = new MultiMap();
  /** By name: the types that declare such a member. */
  private readonly declaring: MultiMap<number, number> = new MultiMap();

  constructor(private readonly r: Resolution) {
    const { program, types } = r;
    for (const node of program.nodes(Op.Declare)) {
      const type = program.operand(program.operand(node, 0), 0);
      this.asked.add(program.operand(type, 0), program.operand(node, 1));
    }
    for (const [type, members] of types.members())
      for (const name of members.keys()) this.declaring.add(name, type);
  }

  /** Where a flow shows the method, that is the one. What a call gives may be an interface again. */
  run(): void {
    const { program, pointsTo, heap, types } = this.r;
    const names = new Set(
      [...this.asked.entries()].flatMap(([, all]) => all.map((at) => program.name(at))),
    );
    let open = program.nodes(Op.Member).filter((member) => names.has(program.name(member)));
    for (let round = 0; round < MAX_ROUNDS; round++) {
      // Nothing moves until all is decided, so that the order of the files does not matter.
      const found = new Map<number, readonly number[]>();
      open = open.filter((member) => {
        const base = program.operand(member, 0);
        const name = program.name(member);
        const isAsking = (type: number): boolean =>
          types.isInterface(type) && this.requirements(type).has(name);
        const declared = types.typesOf(base).filter(isAsking);
        if (declared.length === 0) return true;
        if (heap.functionsAt(member).length > 0 && !pointsTo.isSaturated(base)) return false;
        found.set(member, [...new Set(declared.flatMap((type) => this.implementers(type)))]);
        return false;
      });
      if (found.size === 0) return;
      for (const [member, implementers] of found) {
        if (implementers.length > MAX_IMPLEMENTERS) pointsTo.giveUp(member);
        else for (const type of implementers) heap.read(type, program.name(member), member);
      }
      this.r.settle();
    }
  }

  /** The functions that implement a method which the type asks for, if it is an interface. */
  methodsFor(type: number, name: number): number[] {
    const { program, types } = this.r;
    if (!types.isInterface(type) || !this.requirements(type).has(name)) return [];
    const defines = this.implementers(type).map((one) => types.field(one, name));
    return defines.flatMap((define) => (define === NONE ? [] : program.operand(define, 1)));
  }

  /** The `countOf` of each method's parameters, those of embedded interfaces included. */
  readonly requirements = memoized((type: number): ReadonlyMap<number, number> => {
    const { program, heap } = this.r;
    const methods = heap.ancestry(type).flatMap((one) => this.asked.get(one));
    const count = (method: number): number =>
      countOf(program.operands(method), (last) => last !== NONE);
    return new Map(methods.map((method) => [program.name(method), count(method)]));
  });

  readonly implementers = memoized((type: number): readonly number[] => {
    const { heap, types } = this.r;
    const wanted = [...this.requirements(type)];
    // An implementation declares at least one of the methods, or embeds a type that does.
    const lists = wanted.map(([name]) => this.declaring.get(name));
    const telling = lists.filter(({ length }) => length <= MAX_NAMESAKES);
    if (telling.length === 0) return lists[0] ?? [];
    const declaring = new Set(telling.flat());
    const fitting = [...new Set([...declaring].flatMap((one) => [one, ...heap.descendants(one)]))]
      .filter((one) => types.typeOf(one) === one && !types.isInterface(one))
      .filter((one) => wanted.every(([name, count]) => this.has(one, name, count)));
    const made = fitting.filter((one) => this.isMade(one));
    return made.length > 0 ? made : fitting;
  });

  private has(type: number, name: number, count: number): boolean {
    const { program, heap, types } = this.r;
    const define = types.field(type, name);
    if (define === NONE) {
      // It may come with an embedded interface, or with a library's type.
      const asks = (one: number): boolean =>
        types.isInterface(one) && this.requirements(one).has(name);
      return heap.ancestry(type).some(asks) || this.hasFromLibrary(type, name);
    }
    const fn = program.operand(define, 1);
    const isRest = (last: number): boolean => program.op(last) === Op.Rest;
    return program.op(fn) === Op.Function && countOf(program.arguments(fn), isRest) === count;
  }

  private hasFromLibrary(type: number, name: number): boolean {
    const { program, heap, api } = this.r;
    return heap
      .libraryParents(type)
      .some((token) => api.node(token).members.has(program.string(name)));
  }

  /** Whether code that the program can run makes a value of it. A mock is made only for tests. */
  private isMade(type: number): boolean {
    const { program, heap, types, calls } = this.r;
    const isRun = (fn: number): boolean =>
      program.owner(fn) === NONE || calls.callers.has(fn) || this.r.uses.count(fn) > 1;
    return (
      calls.callers.has(program.owner(type)) ||
      heap
        .descendants(type)
        .some(
          (one) => types.typeOf(one) === type && !types.isStandIn(one) && isRun(program.owner(one)),
        )
    );
  }
}
