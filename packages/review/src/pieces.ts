import type { Rejection, StoredTask, TaskBasis } from '@bug-hunter/contracts/internal';
import type { Check } from './ledger.js';
import type { Pieces } from './role.js';

/** Judges the pieces of a task's answers one by one, so that a bad one costs no other. */
export class Sieve {
  constructor(
    private readonly task: StoredTask,
    private readonly pieces: Pieces | undefined,
    private readonly check: (answer: unknown) => Check,
  ) {}

  /** The task with the valid pieces of a rejected answer, and what is wrong with each other one. */
  sift(answer: unknown): { task: StoredTask; rejections: Rejection[] } {
    const { task, pieces } = this;
    const given = pieces?.of(answer) ?? [];
    if (!pieces || given.length === 0) return { task, rejections: [] };
    const faults = given.map((piece, at) =>
      this.faultsOf(piece).map((one) => ({ ...one, detail: pieces.at(at, one.detail) })),
    );
    const bare = pieces.answer([], answer);
    const ofRest = this.check(bare).rejections;
    const rejections = [...faults.flat(), ...ofRest];
    const valid = given.filter((_, at) => faults[at]?.length === 0);
    if (valid.length === 0) return { task, rejections };
    const kept = {
      pieces: unique([...(task.kept?.pieces ?? []), ...valid]),
      basis: basisOf(task),
      rest: ofRest.length > 0 ? task.kept?.rest : filled(bare, task.kept?.rest),
    };
    return { task: { ...task, kept }, rejections };
  }

  /** An answer of the kept pieces alone, if there are any. */
  kept(): unknown {
    const valid = this.stillValid();
    return valid.length > 0 ? this.pieces?.answer(valid) : undefined;
  }

  /** A valid answer takes in the kept pieces, and rests on all that they rested on. */
  complete(answer: unknown): { task: StoredTask; answer: unknown } {
    const { task, pieces } = this;
    if (!pieces || !task.kept) return { task, answer };
    const all = unique([...this.stillValid(), ...pieces.of(answer)]);
    return {
      task: { ...task, kept: undefined, basis: basisOf(task) },
      answer: pieces.answer(all, filled(answer, task.kept.rest)),
    };
  }

  /** A resume may see another snapshot, and a piece that fails there must not block the task. */
  private stillValid(): unknown[] {
    return (this.task.kept?.pieces ?? []).filter((piece) => this.faultsOf(piece).length === 0);
  }

  private faultsOf(piece: unknown): Rejection[] {
    return this.check(this.pieces?.answer([piece])).rejections;
  }
}

/** What an answer leaves out or empty is taken from an earlier one. */
function filled(answer: unknown, earlier: unknown): unknown {
  const said = Object.entries(answer ?? {}).filter(
    ([, value]) => !Array.isArray(value) || value.length > 0,
  );
  return earlier === undefined
    ? answer
    : { ...(answer as object), ...earlier, ...Object.fromEntries(said) };
}

function basisOf({ basis, kept }: StoredTask): TaskBasis {
  return {
    lines: basis?.lines,
    reads: unique([...(kept?.basis.reads ?? []), ...(basis?.reads ?? [])]),
    lookups: unique([...(kept?.basis.lookups ?? []), ...(basis?.lookups ?? [])]),
  };
}

function unique<T>(items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
