import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';

/** Some classes with their ancestors and heirs, and by method the calls that may be on one of them. */
interface Family {
  members: ReadonlySet<number>;
  calls: Map<number, readonly Invocation[]>;
}

/** Tells the calls of a base class's method apart by the heir that they are made on. */
export class Kin {
  private readonly byValue: Map<number, Family | undefined> = new Map();
  private readonly byClasses: Map<string, Family> = new Map();

  constructor(private readonly r: Resolution) {}

  /** The calls of `fn` whose receiver may be `instance`. Nothing when its class is not known. */
  callsOn(instance: number, fn: number): readonly Invocation[] | undefined {
    const family = this.familyOf(this.r.program.origin(instance));
    let found = family?.calls.get(fn);
    if (!family || found) return found;
    found = this.r.calls.callers.get(fn).filter((call) => this.isOn(family, call));
    family.calls.set(fn, found);
    return found;
  }

  private isOn({ members }: Family, call: Invocation): boolean {
    const { program, pointsTo, calls } = this.r;
    const receiver = program.origin(program.operand(call.site, 1));
    // In `super(…)`, the receiver is of the class that says so.
    const tokens =
      program.op(receiver) === Op.This && program.flag(program.owner(receiver)) & Flag.Constructor
        ? [receiver]
        : pointsTo.tokens(receiver);
    return calls.constructs(call) || tokens.length === 0 || tokens.some((at) => members.has(at));
  }

  private familyOf(value: number): Family | undefined {
    if (this.byValue.has(value)) return this.byValue.get(value);
    const { program, pointsTo, heap } = this.r;
    const classes = pointsTo.tokens(value).filter((token) => program.op(token) === Op.This);
    const key = classes.toSorted((a, b) => a - b).join();
    let family = this.byClasses.get(key);
    if (!family) {
      const members = classes.flatMap((own) => [...heap.ancestry(own), ...heap.descendants(own)]);
      this.byClasses.set(key, (family = { members: new Set(members), calls: new Map() }));
    }
    const isKnown = classes.length > 0 && !pointsTo.isSaturated(value);
    this.byValue.set(value, isKnown ? family : undefined);
    return this.byValue.get(value);
  }
}
