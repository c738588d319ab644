import type { Invalid } from '../role.js';
import { invalidShape, refereeAnswerSchema, skepticAnswerSchema } from './answers.js';
import type { Judgement } from './answers.js';
import { withCase, type Brief, type Case, type Docket } from './docket.js';
import type { ModelStep, Opinion } from './docket.js';
import { placed } from './hunt.js';
import { section } from './marked-data.js';
import { FULL_ANALYSIS, SKEPTIC_ANGLES } from './prompts.js';
import type { Quotations } from './quotations.js';
import { casesForReferee, describeOpinion, isDisputed, needsFullAnalysis } from './rulings.js';
import type { Library, PlacedClaim, Setting, Slice } from './setting.js';
import { around, clip, joined, linesOf, placeOf, show } from './slices.js';

const MOST_PLACES = 10;
const MOST_NAMED = 3;
const NO_CASE: Invalid = { invalid: 'the claim is no longer under review' };

/** Tries to disprove each claim, once for each pass. No pass sees another's answer. */
export function skeptic(setting: Setting, quotations: Quotations): ModelStep {
  const passes = SKEPTIC_ANGLES.slice(0, setting.policy.reviewerPolicy.skepticPasses);
  return {
    name: 'skeptic',
    subjects: ({ cases }) =>
      cases.flatMap(({ id }) => passes.map((_, at) => (at === 0 ? id : `${id}-${at + 1}`))),
    apply(docket, answer, subject): Docket | Invalid {
      const { data, error } = skepticAnswerSchema.safeParse(answer);
      const opinion = error ? invalidShape(error) : verified(data, quotations);
      if ('invalid' in opinion) return opinion;
      const one = caseOf(docket, subject);
      return one ? withCase(docket, { ...one, challenges: [...one.challenges, opinion] }) : NO_CASE;
    },
    brief(docket, subject): Brief {
      const brief = briefOn(caseOf(docket, subject), setting);
      const angle = passes[Number(subject?.split('-')[1] ?? 1) - 1] ?? '';
      return { ...brief, sections: [...brief.sections, angle] };
    },
  };
}

export function referee(setting: Setting, quotations: Quotations): ModelStep {
  return {
    name: 'referee',
    subjects: (docket) => casesForReferee(docket, setting.policy).map(({ id }) => id),
    apply(docket, answer, subject): Docket | Invalid {
      const { data, error } = refereeAnswerSchema.safeParse(answer);
      if (error) return invalidShape(error);
      const opinion = verified(data, quotations);
      if ('invalid' in opinion) return opinion;
      const one = caseOf(docket, subject);
      return one ? withCase(docket, { ...one, decision: { ...data, ...opinion } }) : NO_CASE;
    },
    brief(docket, subject): Brief {
      const brief = briefOn(caseOf(docket, subject), setting);
      return { ...brief, sections: [...brief.sections, 'Decide the claim.'] };
    },
  };
}

function caseOf({ cases }: Docket, subject: string | undefined): Case | undefined {
  return cases.find(({ id }) => id === subject?.split('-')[0]);
}

function verified(judgement: Judgement, quotations: Quotations): Opinion | Invalid {
  const { verdict, analysis } = judgement;
  // Only a disproof rests on its quotes, so no other verdict is bought again for them.
  if (verdict !== 'disproved') return { verdict, analysis, counterEvidence: [] };
  const counterEvidence: Slice[] = [];
  for (const [at, quotation] of judgement.counterEvidence.entries()) {
    const place = quotations.counter(quotation, `counterEvidence.${at}`);
    if ('invalid' in place) return place;
    counterEvidence.push(place);
  }
  if (counterEvidence.length > 0) return { verdict, analysis, counterEvidence };
  return {
    invalid: 'counterEvidence: "disproved" needs a quote of the code that prevents the bug',
  };
}

/** The functions of its own file that a claim names. A long name is least likely to be mere prose. */
function namedIn(claim: PlacedClaim, library: Library, mostLines: number): Slice[] {
  const { file } = claim;
  const words = new Set(`${claim.claim} ${claim.runtimeTrigger}`.match(/[\p{L}\p{N}_$]+/gu));
  return library
    .symbols(file)
    .filter(({ name, lineStart, lineEnd }) => words.has(name) && lineEnd - lineStart < mostLines)
    .sort((a, b) => b.name.length - a.name.length)
    .slice(0, MOST_NAMED)
    .map(({ lineStart, lineEnd }) => ({ file, start: lineStart, end: lineEnd }));
}

/** The claim and its code. `evidence` holds the Hunter's reasoning, and is never shown. */
function briefOn(one: Case | undefined, { library, depth, policy }: Setting): Brief {
  if (!one) return { sections: [], shown: [], doubtful: false };
  const { claim, challenges } = one;
  const at = placed(claim);
  const [near, far] = depth === 'full' ? [150, 45] : [60, 12];
  const steps = (claim.trace ?? []).map((step) => placed({ ...claim, location: step.location }));
  const others = [
    ...challenges.flatMap(({ counterEvidence }) => counterEvidence).slice(0, MOST_PLACES),
    ...(steps.length > 0 ? steps : claim.crossReferences.map(placeOf)).slice(0, MOST_PLACES),
  ];
  const shown = joined(library, [
    around(library, at, near),
    ...others.map((place) => around(library, place, far)),
    ...(depth === 'full' && !claim.ruleId ? namedIn(claim, library, near) : []),
  ]);
  const text = library.text(at.file);
  const code = text ? linesOf(text, { ...at, end: Math.min(at.end, at.start + 9) }) : [];
  const statement = [
    `claim: ${claim.claim}`,
    `trigger: ${claim.runtimeTrigger}`,
    ...(claim.entryPoints ?? [])
      .slice(0, MOST_PLACES)
      .map(({ kind, method = kind, path, access }) =>
        clip(`entry point (inferred access: ${access}): ${method} ${path}`),
      ),
    `kind: ${[claim.severity, claim.category, claim.cwe ?? []].flat().join(', ')}`,
    `at ${claim.file}:${claim.lines}:`,
    ...code.map((line) => clip(line)),
  ];
  return {
    sections: [
      ...section(
        'Code',
        shown.map((slice) => show(library, slice, 'context')),
      ),
      ...section('Claim', [statement.join('\n')]),
      ...section(
        'What the Skeptic said',
        challenges.map((opinion) => `${opinion.verdict}: ${describeOpinion(opinion)}`),
      ),
      ...(needsFullAnalysis(claim) ? [FULL_ANALYSIS] : []),
    ],
    shown,
    doubtful: isDisputed(one) || claim.confidenceScore < policy.budgetPolicy.confidenceThreshold,
  };
}
