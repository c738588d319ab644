import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

const KEYED = -16;
const GETS_FIELD = /^(?:get|Get|(?:Post)?FormValue|PathValue|PostForm|Query(?:Param)?|Params?)$/;

/**
 * Gives one number to all the expressions that name the same storage, such as each `job.name` of
 * one `job`. A place below `program.size` is the node that made the value.
 */
export class Places {
  private readonly known: Int32Array;
  private readonly children: Map<number, Map<number, number>> = new Map();
  private readonly parents: number[] = [];
  private readonly steps: number[] = [];

  constructor(private readonly program: Program) {
    this.known = new Int32Array(program.size).fill(NONE);
  }

  of(node: number): number {
    if (node < 0) return NONE;
    const known = this.known[node];
    if (known !== NONE) return known ?? NONE;
    this.known[node] = node;
    return (this.known[node] = this.compute(this.program.origin(node)));
  }

  /** The place of a field, if any expression has named it. */
  find(place: number, step: number): number {
    return this.children.get(place)?.get(step) ?? NONE;
  }

  /** `a` of `a.b.c`. */
  root(place: number): number {
    while (place >= this.program.size) place = this.parents[place - this.program.size] ?? NONE;
    return place;
  }

  /** The same fields, taken from `root` instead. */
  rebase(place: number, root: number): number {
    const at = place - this.program.size;
    if (at < 0) return root;
    return this.extend(this.rebase(this.parents[at] ?? NONE, root), this.steps[at] ?? NONE);
  }

  private extend(place: number, step: number): number {
    let fields = this.children.get(place);
    if (!fields) this.children.set(place, (fields = new Map<number, number>()));
    let child = fields.get(step);
    if (child === undefined) {
      fields.set(step, (child = this.program.size + this.parents.push(place) - 1));
      this.steps.push(step);
    }
    return child;
  }

  private compute(node: number): number {
    const { program } = this;
    const first = program.operand(node, 0);
    switch (program.op(node)) {
      case Op.Member:
        return this.extend(this.of(first), program.name(node));
      case Op.Index:
        return program.arity(node) < 2
          ? node
          : this.extend(this.of(first), KEYED - this.of(program.operand(node, 1)));
      case Op.Call: {
        // Each `query.get('next')` gives the same field.
        const key = program.origin(program.argument(node, 0));
        const receiver = program.operand(node, 1);
        const isField = program.op(key) === Op.String && GETS_FIELD.test(program.spelling(node));
        return isField && receiver !== NONE
          ? this.extend(this.of(receiver), program.name(key))
          : node;
      }
      case Op.Global:
        return this.extend(NONE, program.name(node));
      case Op.Read:
        // A variable that a closure also writes: its last operand holds those writes.
        return program.name(node) !== NONE && program.arity(node) === 2 ? this.of(first) : node;
      default:
        return node;
    }
  }
}
