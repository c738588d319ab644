import { sha256 } from '@bug-hunter/contracts/internal';
import type { z } from 'zod';
import type { Invalid } from '../role.js';
import { VERDICTS, asVerdicts, invalidShape, type Judgement } from './answers.js';
import { refereeAnswerSchema, skepticAnswerSchema } from './answers.js';
import { CaseFiles } from './case-files.js';
import { withCase, type Case, type Docket, type ModelStep, type Opinion } from './docket.js';
import { SKEPTIC_ANGLES } from './prompts.js';
import type { Quotations } from './quotations.js';
import { casesForReferee } from './rulings.js';
import type { Slice } from './setting.js';
import type { Sitting } from './sitting.js';

const NO_CASE: Invalid = { invalid: 'the claims are no longer under review' };

interface Judge<J extends Judgement> {
  name: 'skeptic' | 'referee';
  answer: z.ZodType<{ verdicts: J[] }>;
  /** One for each pass over the claims. No pass sees another's answer. */
  asks: readonly string[];
  cases(docket: Docket): readonly Case[];
  judged(one: Case, opinion: Opinion, judgement: J): Case;
}

/** One task: claims that are judged together, numbered from 1. */
interface Hearing {
  subject: string;
  cases: Case[];
  ask: string;
}

/** Tries to disprove each claim, once for each pass. */
export function skeptic(sitting: Sitting): ModelStep {
  return stepOf(sitting, {
    name: 'skeptic',
    answer: skepticAnswerSchema,
    asks: SKEPTIC_ANGLES.slice(0, sitting.setting.policy.reviewerPolicy.skepticPasses),
    cases: ({ cases }) => cases,
    judged: (one, opinion) => ({ ...one, challenges: [...one.challenges, opinion] }),
  });
}

export function referee(sitting: Sitting): ModelStep {
  return stepOf(sitting, {
    name: 'referee',
    answer: refereeAnswerSchema,
    asks: ['Decide each claim.'],
    cases: (docket) => casesForReferee(docket, sitting.setting.policy),
    judged: (one, opinion, { severity, confidence }) => ({
      ...one,
      decision: { ...opinion, severity, confidence },
    }),
  });
}

function stepOf<J extends Judgement>(sitting: Sitting, judge: Judge<J>): ModelStep {
  const { name } = judge;
  const files = new CaseFiles(sitting);

  const hearings = (docket: Docket): Hearing[] => {
    const all = judge.cases(docket);
    const alone = all.filter(({ id }) => sitting.wasAsked(docket.chunk.id, name, id));
    const together = all.filter((one) => !alone.includes(one));
    const groups = [
      ...alone.map((one) => ({ id: one.id, cases: [one] })),
      ...files.groups(docket.chunk, together).map((cases) => ({
        id: `g${sha256(cases.map(({ id }) => id).join()).slice(0, 8)}`,
        cases,
      })),
    ];
    return groups.flatMap(({ id, cases }) =>
      judge.asks.map((ask, at) => ({ subject: at === 0 ? id : `${id}-${at + 1}`, cases, ask })),
    );
  };
  const hearingOf = (docket: Docket, subject: string | undefined): Hearing | undefined =>
    hearings(docket).find((one) => one.subject === subject);

  return {
    name,
    pieces: VERDICTS,
    subjects: (docket) => hearings(docket).map(({ subject }) => subject),
    apply(docket, answer, { subject }): Docket | Invalid {
      const { data, error } = judge.answer.safeParse(asVerdicts(answer));
      if (error) return invalidShape(error);
      const { cases } = hearingOf(docket, subject) ?? {};
      if (!cases) return NO_CASE;
      // Of two verdicts on one claim, the later stands.
      const judged = new Map<Case, Case>();
      for (const [at, judgement] of data.verdicts.entries()) {
        const one = cases[judgement.id - 1];
        if (!one) return { invalid: `verdicts.${at}.id: there is no claim ${judgement.id}` };
        const opinion = verified(judgement, sitting.quotations, `verdicts.${at}`);
        if ('invalid' in opinion) return opinion;
        judged.set(one, judge.judged(one, opinion, judgement));
      }
      return [...judged.values()].reduce(withCase, docket);
    },
    lacks(docket, answer, subject): string | undefined {
      const given = judge.answer.safeParse(asVerdicts(answer)).data?.verdicts ?? [];
      const numbers = hearingOf(docket, subject)?.cases.map((_, at) => at + 1) ?? [];
      const missing = numbers.filter((number) => !given.some(({ id }) => id === number));
      return missing.length > 0 ? `verdicts: none is given on ${missing.join(', ')}` : undefined;
    },
    text(docket, subject) {
      const { cases = [], ask = '' } = hearingOf(docket, subject) ?? {};
      const text = files.text(docket.chunk, cases);
      return { ...text, sections: [...text.sections, ask] };
    },
  };
}

function verified(judgement: Judgement, quotations: Quotations, field: string): Opinion | Invalid {
  const { verdict, analysis } = judgement;
  // Only a disproof rests on its quotes, so no other verdict is bought again for them.
  if (verdict !== 'disproved') return { verdict, analysis, counterEvidence: [] };
  const counterEvidence: Slice[] = [];
  for (const [at, quotation] of judgement.counterEvidence.entries()) {
    const place = quotations.counter(quotation, `${field}.counterEvidence.${at}`);
    if ('invalid' in place) return place;
    counterEvidence.push(place);
  }
  if (counterEvidence.length > 0) return { verdict, analysis, counterEvidence };
  return {
    invalid: `${field}.counterEvidence: "disproved" needs a quote of the code that prevents the bug`,
  };
}
