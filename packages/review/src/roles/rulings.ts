import type { Ruling } from '@bug-hunter/contracts/internal';
import type { Case, Docket, Opinion } from './docket.js';
import type { PlacedClaim, ReviewPolicy } from './setting.js';
import { referenceTo } from './slices.js';

const LIMITING =
  /rate.?limit|throttl|lock.?out|brute.?forc|unlimited|no limit|CWE-(?:307|770|799)\b/i;
const ABUSE =
  /credential|stuffing|password|log.?in|sign.?in|reset|\bt?otp\b|one.time|\b(?:2fa|mfa|pin|sms)\b|verification code|lock.?out|amplif|expensive|costly|exhaust/i;

/** A missing limit that names a way to abuse it is a claim like any other, and never mere advice. */
export function needsFullAnalysis({ claim, runtimeTrigger, cwe = '' }: PlacedClaim): boolean {
  const text = `${claim} ${runtimeTrigger} ${cwe}`;
  return LIMITING.test(text) && ABUSE.test(text);
}

function mayBeAdvice(claim: PlacedClaim): boolean {
  return claim.ruleId === undefined && !needsFullAnalysis(claim);
}

function isCheaplyDismissed({ claim, challenges }: Case): boolean {
  const minor = claim.severity === 'Low' || claim.severity === 'Medium';
  return minor && mayBeAdvice(claim) && challenges.every(({ verdict }) => verdict === 'hardening');
}

export function isDisputed({ challenges }: Case): boolean {
  return challenges.some(({ verdict }) => verdict !== 'upheld');
}

/** In a review that ended early, a Skeptic's word alone must not settle a dispute. */
export function awaitsReferee(one: Case): boolean {
  return !one.decision && isDisputed(one) && !isCheaplyDismissed(one);
}

/** A rule's finding that the Skeptic upholds has two independent voices already. */
function isGrave({ severity, ruleId }: PlacedClaim): boolean {
  return severity === 'Critical' && ruleId === undefined;
}

export function casesForReferee({ cases }: Docket, { reviewerPolicy }: ReviewPolicy): Case[] {
  const { refereeMode, independentlyVerifyAllWhenFindingsAtMost: few = 0 } = reviewerPolicy;
  const all =
    refereeMode === 'all' ||
    (refereeMode === 'all-small-critical-plus-disputed-large' && cases.length <= few);
  return cases
    .filter((one) => !isCheaplyDismissed(one))
    .filter((one) => all || isDisputed(one) || isGrave(one.claim));
}

export function describeOpinion({ analysis, counterEvidence }: Opinion): string {
  const places = counterEvidence.map(referenceTo).join(', ');
  return analysis.slice(0, 1000) + (places && ` (${places})`);
}

export function rulingsOn(one: Case): Ruling[] {
  return [one.claim, ...(one.repeats ?? [])].flatMap((claim) => rulingOn({ ...one, claim }));
}

/** The Referee has the last word. Without one, the Skeptics agree, or it would have been asked. */
function rulingOn({ claim, challenges, decision }: Case): Ruling[] {
  const opinion = decision ?? challenges[0];
  if (!opinion) return [];
  const { ruleId, location, bugId } = claim;
  const about = ruleId === undefined ? bugId : { ruleId, location };
  const who = decision ? 'Referee' : 'Skeptic';
  if (opinion.verdict === 'upheld') {
    return [{ about, status: 'confirmed', reason: `the ${who} upheld it` }];
  }
  const said = {
    disproved: 'found counter-evidence',
    hardening: 'calls it hardening advice',
    unsure: 'could not decide',
  }[opinion.verdict];
  const falls =
    opinion.verdict === 'disproved' || (opinion.verdict === 'hardening' && mayBeAdvice(claim));
  const reason = `The ${who} ${said}: ${describeOpinion(opinion)}`;
  return [{ about, status: falls ? 'dismissed' : 'needs-review', reason }];
}

/** A Hunter's claim at each of its places, with the Referee's severity and confidence. */
export function asDecided({ claim, repeats = [], decision }: Case): PlacedClaim[] {
  const decided = decision && { severity: decision.severity, confidenceScore: decision.confidence };
  return [claim, ...repeats].map((one) => ({ ...one, ...decided }));
}
