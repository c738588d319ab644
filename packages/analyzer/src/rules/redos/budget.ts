/** Thrown when the work on one pattern is too much to finish. */
export class OverBudget extends Error {}

/** Counts steps, not time, so that a pattern gets the same verdict on every machine. */
export class Budget {
  constructor(private left: number) {}

  spend(steps: number = 1): void {
    this.left -= steps;
    if (this.left < 0) throw new OverBudget();
  }
}
