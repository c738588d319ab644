import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact, Walk } from './facts.js';
import { Bit } from './bits.js';

const ERROR_CLASS = /(?:Error|Exception)$/;

/** Steps back from the text of an error to the message that it was made with. */
export class ErrorObjects {
  private parents: MultiMap<number, number> | undefined;

  constructor(private readonly r: Resolution) {}

  /** From the call that makes it. */
  step(fact: Fact, walk: Walk): void {
    const { program, language, calls } = this.r;
    const { node, path, state } = fact;
    const field = program.string(path.head);
    const isText = path.length === 0 && (state & Bit.Text) !== 0;
    const isField = language.hasPythonObjects
      ? field === 'args'
      : /^(?:message|stack)$/.test(field);
    if (!(isText || isField) || !this.makesError(node)) return;
    if (!language.hasPythonObjects && field !== 'message')
      return walk.go({ node, path: path.none.prepend(program.intern('message')), state });
    let isHandedOn = false;
    for (const call of calls.targets.get(node)) {
      const starts = this.parentCalls(call.fn).map((site) => ({ node: site, path, state }));
      isHandedOn ||= starts.length > 0;
      walk.enter(starts, [call]);
    }
    // Python keeps the arguments of a constructor that does not call its parent's.
    const first = isHandedOn ? undefined : calls.input(node, 0);
    if (!first) return;
    const inner = path.none.prependAll(first.steps);
    walk.go({
      node: first.node,
      path: inner,
      state: state | Bit.Text,
      move: 'library',
      site: node,
    });
  }

  /** The names of the class that a call makes, and of those above it. */
  classesOf(site: number): string[] {
    return this.lineOf(site).map((type) => this.r.program.spelling(type));
  }

  /** Whether the class is one of the language's errors, or extends one. */
  private makesError(site: number): boolean {
    const { program } = this.r;
    return this.lineOf(site).some((type) => program.is(type, Op.Global, ERROR_CLASS));
  }

  private lineOf(site: number): number[] {
    const { program, heap } = this.r;
    const classesAt = (node: number): number[] => {
      const own = heap.functionsAt(node);
      return own.length > 0 ? own : [program.origin(node)];
    };
    if (!this.parents) {
      this.parents = new MultiMap();
      for (const node of program.nodes(Op.Inherit))
        this.parents.add(program.origin(program.operand(node, 0)), program.operand(node, 1));
    }
    const line = new Set(classesAt(program.operand(site, 0)));
    for (const type of line)
      for (const parent of this.parents.get(type).flatMap(classesAt)) line.add(parent);
    return [...line].filter((type) => type !== NONE);
  }

  /** `super(…)`, or `super().__init__(…)`. */
  private parentCalls(constructor: number): number[] {
    const { program, bodies } = this.r;
    const self = program.operand(constructor, 0);
    return [...bodies.of(constructor)].filter(
      (node) => program.isCall(node) && program.operand(node, 1) === self && this.makesError(node),
    );
  }
}
