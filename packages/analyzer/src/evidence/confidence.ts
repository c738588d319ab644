import type { Claim } from '@bug-hunter/contracts';
import { needsTrust, type Basis } from '@bug-hunter/contracts/internal';
import { VERDICT_COUNTS } from './verdict-counts.js';

/** What a finding rests on. A flow that only a trusted person can start is a kind of its own. */
export type Evidence = Basis | 'trusted';

/** The verdicts on one kind of finding. */
export type VerdictCount = readonly [
  rule: string,
  evidence: Evidence,
  real: number,
  judged: number,
];

/** A rule's own verdicts are joined by this many at the rate of all rules with its evidence. */
const WEIGHT_OF_KIN = 4;
/** Fewer verdicts do not show that a kind is mostly wrong. */
const ENOUGH = 8;

export function evidenceOf({ basis, reach }: Pick<Claim, 'reach'> & { basis: Basis }): Evidence {
  return needsTrust({ reach }) ? 'trusted' : basis;
}

/** A trusted person's flow is often meant. It is marked and lowered, and stays a finding. */
const isMostlyWrong = ([, evidence, real, judged]: VerdictCount): boolean =>
  evidence !== 'trusted' && judged >= ENOUGH && real < judged / 2;

/** How often each kind of finding has been right. */
export class Confidence {
  constructor(private readonly counts: readonly VerdictCount[] = VERDICT_COUNTS) {}

  /** From 0 to 100. */
  score(rule: string, evidence: Evidence): number {
    const own = this.countOf(rule, evidence);
    if (own && isMostlyWrong(own)) return Math.floor((100 * own[2]) / own[3]);
    const kin = this.counts.filter((count) => count[1] === evidence && !isMostlyWrong(count));
    // With no verdict at all, the rate is a half.
    const ofKin =
      kin.reduce((sum, [, , real]) => sum + real, 1) /
      kin.reduce((sum, [, , , judged]) => sum + judged, 2);
    const [, , real = 0, judged = 0] = own ?? [];
    return Math.round((100 * (real + WEIGHT_OF_KIN * ofKin)) / (judged + WEIGHT_OF_KIN));
  }

  /** The question that makes a hypothesis of a kind which is right less than half of the time. */
  doubt(rule: string, evidence: Evidence): string | undefined {
    const count = this.countOf(rule, evidence);
    if (!count || !isMostlyWrong(count)) return undefined;
    const share = this.score(rule, evidence);
    return `Does it do harm here? It is of a weak kind: ${share}% of the judged findings were real. To report them all, set the rule "${rule}" to true in the config.`;
  }

  /** The bases on which a rule gives only hypotheses. */
  weakBases(rule: string): Evidence[] {
    return this.counts
      .filter((count) => count[0] === rule && isMostlyWrong(count))
      .map(([, basis]) => basis);
  }

  private countOf(rule: string, evidence: Evidence): VerdictCount | undefined {
    return this.counts.find((count) => count[0] === rule && count[1] === evidence);
  }
}
