import { needsTrust, type Claim, type Basis } from '@bug-hunter/contracts/internal';
import { VERDICT_COUNTS } from './verdict-counts.js';

/** What a finding rests on. A flow that only a trusted person can start is a kind of its own. */
export type Evidence = Basis | 'trusted';

/** The verdicts on one kind of finding. Those with a language say nothing about the others. */
export type VerdictCount = readonly [
  rule: string,
  evidence: Evidence,
  real: number,
  judged: number,
  language?: string,
];

/** A rule's own verdicts are joined by this many at the rate of all rules with its evidence. */
const WEIGHT_OF_KIN = 4;
/** Fewer verdicts do not show that a kind is mostly wrong. */
const ENOUGH = 8;

export function evidenceOf({ basis, reach }: Pick<Claim, 'reach'> & { basis: Basis }): Evidence {
  return needsTrust({ reach }) ? 'trusted' : basis;
}

type Tally = readonly [real: number, judged: number];

const sum = (counts: readonly VerdictCount[]): Tally => [
  counts.reduce((total, [, , real]) => total + real, 0),
  counts.reduce((total, [, , , judged]) => total + judged, 0),
];

const isMostlyWrong = ([real, judged]: Tally): boolean => judged >= ENOUGH && real < judged / 2;

/** A language's own verdicts on a kind replace the shared ones, once they are enough. */
function countsFor(language: string | undefined, all: readonly VerdictCount[]): VerdictCount[] {
  const own = all.filter(([, , , judged, of]) => of && of === language && judged >= ENOUGH);
  const isReplaced = ([rule, evidence]: VerdictCount): boolean =>
    own.some(([other, basis]) => other === rule && basis === evidence);
  return [...all.filter((count) => count[4] === undefined && !isReplaced(count)), ...own];
}

/** How often each kind of finding has been right. */
export class Confidence {
  private readonly counts: readonly VerdictCount[];

  constructor(language?: string, all: readonly VerdictCount[] = VERDICT_COUNTS) {
    this.counts = countsFor(language, all);
  }

  /** From 0 to 100. */
  score(rule: string, evidence: Evidence): number {
    const weak = this.weakness(rule, evidence);
    if (weak) return Math.floor((100 * weak[0]) / weak[1]);
    const [kinReal, kinJudged] = sum(
      this.counts.filter(([other, basis]) => basis === evidence && !this.weakness(other, basis)),
    );
    // With no verdict at all, the rate is a half.
    const ofKin = (kinReal + 1) / (kinJudged + 2);
    const [real, judged] = this.tally(evidence, rule);
    return Math.round((100 * (real + WEIGHT_OF_KIN * ofKin)) / (judged + WEIGHT_OF_KIN));
  }

  /** The question that makes a hypothesis of a kind which is right less than half of the time. */
  doubt(rule: string, evidence: Evidence): string | undefined {
    if (!this.weakness(rule, evidence)) return undefined;
    const share = this.score(rule, evidence);
    return `Does it do harm here? It is of a weak kind: ${share}% of the judged findings were real. To report them all, set the rule "${rule}" to true in the config.`;
  }

  /** The bases on which this rule gives only hypotheses, though others give findings. */
  weakBases(rule: string): Evidence[] {
    return this.counts
      .filter(([own, basis]) => own === rule && this.weakness(rule, basis))
      .map(([, basis]) => basis)
      .filter((basis) => !isMostlyWrong(this.tally(basis)));
  }

  /**
   * The verdicts that show a kind to be mostly wrong: its own, or with too few those of its basis.
   * A trusted person's flow is often meant. It is marked and lowered, and stays a finding.
   */
  private weakness(rule: string, evidence: Evidence): Tally | undefined {
    const own = this.tally(evidence, rule);
    const deciding = own[1] >= ENOUGH ? own : this.tally(evidence);
    return evidence !== 'trusted' && isMostlyWrong(deciding) ? deciding : undefined;
  }

  private tally(evidence: Evidence, rule?: string): Tally {
    return sum(this.counts.filter(([own, basis]) => basis === evidence && own === (rule ?? own)));
  }
}
