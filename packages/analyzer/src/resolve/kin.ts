import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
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

  private readonly familyOf = memoized((value: number): Family | undefined => {
    const { program, pointsTo, heap } = this.r;
    const classes = pointsTo.tokens(value).filter((token) => program.op(token) === Op.This);
    if (classes.length === 0 || pointsTo.isSaturated(value)) return undefined;
    return remember(this.byClasses, classes.toSorted((a, b) => a - b).join(), () => {
      const makers = new Set(classes.flatMap((own) => [own, ...heap.descendants(own)]));
      const members = new Set([...makers, ...classes.flatMap((own) => heap.ancestry(own))]);
      return { makers, members };
    });
  });
}
