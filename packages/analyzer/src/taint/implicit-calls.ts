import { Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import { Step, isDigit } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact, Walk } from './facts.js';
import { Bit } from './bits.js';

/** The getters that stand for these methods' results. */
const [STR, REPR, ITER, NEXT] = ['__str__()', '__repr__()', '__iter__()', '__next__()'];

/** Steps into the methods that Python calls to make a text of an object, or to loop over it. */
export class ImplicitCalls {
  /** By the token of a class's instances. */
  private readonly getters: MultiMap<number, string> = new MultiMap();

  constructor(private readonly r: Resolution) {
    const { program, pointsTo, language } = r;
    for (const node of language.hasPythonObjects ? program.nodes(Op.Define) : []) {
      if (![STR, REPR, ITER, NEXT].includes(program.text(node))) continue;
      for (const token of pointsTo.tokens(program.operand(node, 0)))
        this.getters.add(token, program.text(node));
    }
  }

  step({ node, path, state }: Fact, walk: Walk): void {
    const { program, pointsTo, heap, language } = this.r;
    const isText = path.length === 0 && (state & Bit.Text) !== 0;
    const isElement = path.head === Step.Element || isDigit(program.string(path.head));
    if (!language.hasPythonObjects || !(isText || isElement) || pointsTo.isSaturated(node)) return;
    const own = pointsTo
      .tokens(node)
      .filter((token) => program.op(token) === Op.This)
      .flatMap((token) => heap.sourcesOf(token))
      .flatMap((token) => this.getters.get(token));
    const getter = (isText ? [STR, REPR] : [NEXT, ITER]).find((name) => own.includes(name));
    if (getter === undefined) return;
    const inner = getter === NEXT ? path.tail : path;
    walk.go({ node, path: inner.prepend(program.intern(getter)), state });
  }
}
