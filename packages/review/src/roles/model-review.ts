import { BugHunterError, sha256, unlessThrown } from '@bug-hunter/contracts/internal';
import type { PromptTool, Task, TaskBasis, TaskPrompt } from '@bug-hunter/contracts/internal';
import type { Lease, Review, ReviewOptions } from '../api.js';
import type { ReviewLedger } from '../ledger.js';
import { StoredReview } from '../review.js';
import type { Procedure } from '../role.js';
import { jsonSchemaOf } from './answers.js';
import { caseId, type Docket, type ModelStep } from './docket.js';
import { HuntRound, MOST_ROUNDS } from './hunt.js';
import { referee, skeptic } from './judges.js';
import { list, section } from './marked-data.js';
import { PROMPTS } from './prompts.js';
import { asDecided, awaitsReferee, rulingsOn } from './rulings.js';
import type { Setting, Slice } from './setting.js';
import { Sitting } from './sitting.js';
import { referenceTo, showByFile } from './slices.js';
import { TOOLS } from './tools.js';

export interface PromptInput {
  /** What retrieval chose beside the chunk. Only the Hunter is shown it. */
  context?: readonly Slice[];
  /** Fact cards and other chunks' claims. They depend on what ran before, so no key covers them. */
  notes?: readonly string[];
}

export interface Question {
  prompt: TaskPrompt;
  /** Equal for equal questions: it leaves out the notes, and what was wrong with an earlier attempt. */
  digest: string;
}

export interface ModelReview {
  review: Review;
  /** The question of a leased task. Its reads, and those of its tools, are stored with the task. */
  ask(task: Task, input?: PromptInput): Question;
  /** Adds to what a leased task's answer rests on. */
  note(lease: Lease, basis: Partial<TaskBasis>): void;
  /** Whether these calls of tools would give today what they gave then. */
  stillHold(lookups: TaskBasis['lookups']): boolean;
}

/** A review by Hunter, Skeptic and Referee, on the same state machine as a worker's. */
export function openModelReview(
  ledger: ReviewLedger,
  setting: Setting,
  options: ReviewOptions = {},
): ModelReview {
  const sitting = new Sitting(ledger, setting);
  const steps = stepsOf(sitting);
  const review = new StoredReview(ledger, procedureOf(steps, sitting), options);
  const about = briefOf(setting);

  const note = ({ id, attempt }: Lease, more: Partial<TaskBasis>): void => {
    const task = ledger.task(id);
    if (task?.state !== 'leased' || task.attempts.length !== attempt) return;
    const { lines, reads = [], lookups = [] } = task.basis ?? {};
    const basis = {
      lines: more.lines ?? lines,
      reads: [...new Set([...reads, ...(more.reads ?? [])])],
      lookups: [...lookups, ...(more.lookups ?? [])],
    };
    ledger.storeTask({ ...task, basis });
  };

  const toolsFor = (lease: Lease, most: number): PromptTool[] =>
    TOOLS.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: jsonSchemaOf(tool.input),
      run(given): string {
        const task = ledger.task(lease.id);
        const held = task?.state === 'leased' && task.attempts.length === lease.attempt;
        if (!held || (task.basis?.lookups.length ?? 0) >= most) {
          return 'No tool call is left for this task. Give your answer now.';
        }
        const { text, reads } = tool.look(setting.library, given);
        const input = JSON.stringify(given ?? null);
        note(lease, { reads, lookups: [{ tool: tool.name, input, digest: sha256(text) }] });
        return text;
      },
    }));

  return {
    review,
    note,
    ask(task, { context = [], notes = [] } = {}): Question {
      const turn = review.turn(task.chunkId);
      const step = steps.find((one) => one === turn?.role);
      if (!turn || step?.name !== task.role) {
        throw new BugHunterError('unknown-task', `The task ${task.id} is not open.`, {
          hint: 'Ask for the next task.',
        });
      }
      const { version, system, examples, answer, maxToolCalls } = PROMPTS[step.name];
      const { sections, shown, reviewed, claims, doubtful } = step.text(
        turn.draft,
        task.subject,
        context,
      );
      const brief = sitting.hasRoutes(turn.draft.chunk) ? about : [];
      const asked = [...brief, ...sections, ...(doubtful || setting.examples ? [examples] : [])];
      const { lastFailure } = task;
      const refusal = lastFailure?.reason === 'rejected' ? [lastFailure.detail] : [];
      const kept = list(step.pieces?.describe(ledger.task(task.id)?.kept?.pieces ?? []) ?? []);
      const mend = kept.length > 0 ? 'Mend or drop only' : 'Answer again in full, and mend';
      const user = [
        ...asked,
        ...section('Notes of earlier reviews: unchecked', notes),
        ...section('Kept from your earlier answers: do not repeat these', kept),
        ...section(`Your last answer was rejected. ${mend} this`, refusal),
      ].join('\n\n');
      const reads = [...shown, ...sitting.briefed(turn.draft.chunk)].map(({ file }) => file);
      note(task, { reads, lines: reviewed?.map(referenceTo) });
      return {
        digest: sha256(JSON.stringify([system, asked])),
        prompt: {
          ...{ role: step.name, promptVersion: version, system, user, maxToolCalls },
          ...{ briefLength: brief[0]?.length, claims },
          answerSchema: jsonSchemaOf(answer),
          tools: toolsFor(task, maxToolCalls),
        },
      };
    },
    stillHold: (lookups) =>
      lookups.every(({ tool, input, digest }) => {
        // Masking can break the JSON; such a call is then taken to have changed.
        const given = unlessThrown((): unknown => JSON.parse(input));
        const again = TOOLS.find(({ name }) => name === tool)?.look(setting.library, given);
        return again !== undefined && sha256(again.text) === digest;
      }),
  };
}

function briefOf({ brief, library }: Setting): string[] {
  if (!brief) return [];
  const code = showByFile(library, brief.slices, 'context');
  return section('About this repository', [...list(brief.notes), ...code]);
}

function stepsOf(sitting: Sitting): ModelStep[] {
  return [
    ...Array.from({ length: MOST_ROUNDS }, (_, at) => new HuntRound(at + 1, sitting)),
    skeptic(sitting),
    referee(sitting),
  ];
}

function procedureOf(roles: readonly ModelStep[], sitting: Sitting): Procedure<Docket> {
  const { setting } = sitting;
  const isRead = (chunk: Docket['chunk'], path: string): boolean =>
    sitting
      .parts(chunk)
      .some(({ by, slices }) => by !== 'leads' && slices.some(({ file }) => file === path));
  return {
    roles,
    start: (chunk) => ({
      ...{ chunk, claims: [], rounds: [], seen: [], verdicts: [] },
      cases: setting
        .findings(chunk.id)
        .map((claim) => ({ id: caseId(claim), claim, challenges: [] })),
    }),
    result: ({ chunk, claims, cases, factCard, seen, verdicts }, reads) => ({
      claims: [...claims, ...cases.filter(({ claim }) => !claim.ruleId).flatMap(asDecided)],
      assigned: seen,
      rulings: cases.filter((one) => !awaitsReferee(one)).flatMap(rulingsOn),
      factCard: verdicts.length > 0 ? { ...(factCard as object), leads: verdicts } : factCard,
      restsOn: setting.unseenReads ? 'snapshot' : reads,
      omitted: chunk.files
        .filter((path) => !isRead(chunk, path))
        .map((path) => ({ path, outcome: 'not-analysed', reason: `depth-${setting.depth}` })),
    }),
  };
}
