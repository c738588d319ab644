import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from './resolution.js';

/** What is known of the class of a value. */
interface Family {
  /** The classes that it may be made from: its own and their heirs. */
  makers: ReadonlySet<number>;
  /** Those, and its ancestors. */
  members: ReadonlySet<number>;
}

/** Tells the instances of two classes apart, though the classes have one base. */
export class Kin {
  private readonly byValue: Map<number, Family | undefined> = new Map();
  private readonly byClasses: Map<string, Family> = new Map();

  constructor(private readonly r: Resolution) {}

  /** Whether `other` may be `instance`, going by their classes. */
  mayBeSame(instance: number, other: number): boolean {
    const { program, pointsTo, calls } = this.r;
    const family = this.familyOf(program.origin(instance));
    const value = program.origin(other);
    if (!family || value === NONE || pointsTo.isSaturated(value)) return true;
    // In `super(…)`, the receiver is of the class that says so.
    if (program.op(value) === Op.This && program.flag(program.owner(value)) & Flag.Constructor)
      return family.members.has(value);
    const targets = program.isCall(value) ? calls.targets.get(value) : [];
    const isNew = targets.length > 0 && targets.every((call) => calls.constructs(call));
    const classes = isNew ? family.makers : family.members;
    const tokens = pointsTo.tokens(value).filter((token) => token >= 0);
    return tokens.length === 0 || tokens.some((token) => classes.has(token));
  }

  /** Whether `instance` may be made from the class whose `this` is `self`. */
  mayBeOf(instance: number, self: number): boolean {
    return this.familyOf(this.r.program.origin(instance))?.makers.has(self) ?? true;
  }

  private familyOf(value: number): Family | undefined {
    if (this.byValue.has(value)) return this.byValue.get(value);
    const { program, pointsTo, heap } = this.r;
    const classes = pointsTo.tokens(value).filter((token) => program.op(token) === Op.This);
    const key = classes.toSorted((a, b) => a - b).join();
    let family = this.byClasses.get(key);
    if (!family) {
      const makers = new Set(classes.flatMap((own) => [own, ...heap.descendants(own)]));
      const members = new Set([...makers, ...classes.flatMap((own) => heap.ancestry(own))]);
      this.byClasses.set(key, (family = { makers, members }));
    }
    const isKnown = classes.length > 0 && !pointsTo.isSaturated(value);
    this.byValue.set(value, isKnown ? family : undefined);
    return this.byValue.get(value);
  }
}
