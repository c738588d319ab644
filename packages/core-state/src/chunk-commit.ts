import { BugHunterError, entryPointSchema, hypothesisSchema } from '@bug-hunter/contracts/internal';
import { gapSchema, groupBy, maskEntryPoints, rulingSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { ChunkAnswer, CommitResult, FileProblem, OmittedFile } from './api.js';
import { describeIssues, takeClaims, type Intake } from './claim-intake.js';
import { distinct } from './digest.js';
import type { EvidenceView } from './evidence-view.js';
import type { Ledger } from './ledger.js';
import { masked, maskedHypothesis } from './masking.js';
import type { PinnedReader } from './pinned-reader.js';
import type { LapseRecord, LedgerRecord } from './records.js';
import type { Scope } from './scope.js';

export interface CommitContext {
  ledger: Ledger;
  scope: Scope;
  view: EvidenceView;
  reader: PinnedReader;
}

/** The part of an answer that the caller vouches for; claims are the hunter's. */
const envelopeSchema = z.object({
  chunkId: z.string(),
  hunter: z.string().regex(/\S/, 'must not be blank'),
  restsOn: z.union([z.literal('snapshot'), z.array(z.string())]),
  assigned: z.array(z.string()).optional(),
  claims: z.array(z.unknown()),
  status: z.enum(['confirmed', 'needs-review']).optional(),
  rulings: z.array(rulingSchema).optional(),
  hypotheses: z.array(hypothesisSchema).optional(),
  gaps: z.array(gapSchema).optional(),
  entryPoints: z.array(entryPointSchema).optional(),
  omitted: z
    .array(
      z.object({
        path: z.string(),
        outcome: z.enum(['not-analysed', 'failed']),
        reason: z.string(),
        detail: z.string().optional(),
      }),
    )
    .optional(),
});

function checkEnvelope(answer: ChunkAnswer, scope: Scope): void {
  const { error } = envelopeSchema.safeParse(answer);
  const invalid = (why: string): BugHunterError =>
    new BugHunterError('invalid-answer', `The answer for ${answer.chunkId} is invalid: ${why}.`, {
      hint: 'Nothing was stored. Correct the field and commit again.',
    });
  if (error) throw invalid(describeIssues(error));
  const { files } = scope.chunk(answer.chunkId);
  const stray = [
    ...(answer.gaps ?? []).map((gap) => gap.file),
    ...(answer.entryPoints ?? []).map(({ handler }) => handler.file),
    ...(answer.omitted ?? []).map((file) => file.path),
  ].find((path) => !files.includes(path));
  if (stray !== undefined) {
    throw invalid(`gaps, entryPoints or omitted name ${stray}, which is not in it`);
  }
}

/** Fails each file of the chunk that the hunter has not settled before. */
export function failureRecords(
  { scope, view, reader }: CommitContext,
  { chunkId, hunter }: Pick<ChunkAnswer, 'chunkId' | 'hunter'>,
  why: (path: string) => { reason: string; detail?: string },
): LapseRecord[] {
  return scope
    .chunk(chunkId)
    .files.filter((path) => !view.isSettled(hunter, path))
    .map((path) => {
      const { reason, detail } = why(path);
      return {
        kind: 'lapse',
        hunter,
        path,
        outcome: 'failed',
        reason,
        detail: masked(detail, reader.mask),
      };
    });
}

export function blameDrift(problems: readonly FileProblem[]): Parameters<typeof failureRecords>[2] {
  const causes = problems.map(({ path, reason }) => `${path} (${reason})`).slice(0, 3);
  const detail = `its chunk failed because of ${causes.join(', ')}`;
  return (path) => problems.find((one) => one.path === path) ?? { reason: 'chunk-failed', detail };
}

function resultRecords(
  context: CommitContext,
  answer: ChunkAnswer,
  intake: Intake,
): LedgerRecord[] {
  const { ledger, scope, view, reader } = context;
  const { chunkId, hunter, restsOn } = answer;
  const { mask } = reader;
  const accepted = groupBy(intake.accepted, (item) => item.path);
  const gaps = groupBy(masked(answer.gaps ?? [], mask), (gap) => gap.file);
  const entryPoints = groupBy(
    maskEntryPoints(answer.entryPoints ?? [], mask),
    ({ handler }) => handler.file,
  );
  const undecided = (answer.hypotheses ?? []).map((one) => maskedHypothesis(one, reader));
  const hypotheses = groupBy(undecided, (hypothesis) => {
    const home = scope.homeOf(hypothesis);
    return home?.chunkId === chunkId ? home.path : undefined;
  });

  const records: LedgerRecord[] = [];
  for (const path of scope.chunk(chunkId).files) {
    const omitted = answer.omitted?.find((file) => file.path === path);
    const rejection = intake.rejections.find(({ file }) => file === path);
    const lapse: OmittedFile | undefined = rejection
      ? { path, outcome: 'failed', reason: 'rejected', detail: rejection.detail }
      : omitted;
    if (lapse) records.push({ ...masked(lapse, mask), kind: 'lapse', hunter });
    else if (ledger.get('lapse', hunter, path)) {
      records.push({ kind: 'lapse', hunter, path, outcome: 'cleared', reason: '' });
    }

    const hash = reader.pinOf(path);
    const own = accepted.get(path) ?? [];
    if (hash === undefined || (omitted && own.length === 0)) continue;
    const standing = view.standing(hunter, path);
    const earlier = standing?.provisional ? undefined : standing;
    const reads = [...(restsOn === 'snapshot' ? [] : restsOn), ...own.flatMap((one) => one.cited)]
      .filter((read) => read !== path)
      .map((read) => ({ path: read, hash: reader.pinOf(read) ?? '' }));
    records.push({
      kind: 'evidence',
      hunter,
      path,
      hash,
      snapshot: restsOn === 'snapshot' ? view.snapshotDigest : earlier?.snapshot,
      reads: distinct([...(earlier?.reads ?? []), ...reads]),
      findings: distinct([...(earlier?.findings ?? []), ...own.map((one) => one.finding)]),
      hypotheses: distinct([...(earlier?.hypotheses ?? []), ...(hypotheses.get(path) ?? [])]),
      gaps: distinct(gaps.get(path) ?? []),
      entryPoints: entryPoints.get(path),
      provisional: answer.provisional,
    });
  }

  const earlier = ledger.get('notes', hunter, chunkId);
  const leads = [...(earlier?.leads ?? []), ...intake.leads, ...(hypotheses.get(undefined) ?? [])];
  const factCard = masked(answer.factCard, mask) ?? earlier?.factCard;
  const rulings = masked(
    answer.rulings?.filter(({ about }) => typeof about !== 'string'),
    mask,
  );
  records.push({ kind: 'notes', hunter, chunkId, leads: distinct(leads), factCard, rulings });
  return records;
}

/** Checks an answer's claims and hashes. Drift is left in `reader.problems`. */
export function examine({ scope, reader }: CommitContext, answer: ChunkAnswer): Intake {
  checkEnvelope(answer, scope);
  const { files } = scope.chunk(answer.chunkId);
  const intake = takeClaims(answer, scope, reader);
  // A file that was never readable has no pin to drift from, if the hunter says that it left it out.
  const unread = (path: string): boolean =>
    reader.pinOf(path) === undefined && !!answer.omitted?.some((file) => file.path === path);
  reader.check([
    ...files.filter((path) => !unread(path)),
    ...(answer.restsOn === 'snapshot' ? [] : answer.restsOn),
  ]);
  return intake;
}

/** Decides what an answer leaves in the ledger. The caller writes it in one transaction. */
export function planCommit(
  context: CommitContext,
  answer: ChunkAnswer,
): { result: CommitResult; records: LedgerRecord[] } {
  const { scope, view, reader } = context;
  const intake = examine(context, answer);
  const { files } = scope.chunk(answer.chunkId);
  const { problems, newPins } = reader;
  if (problems.length > 0) {
    const records = [...newPins, ...failureRecords(context, answer, blameDrift(problems))];
    return { result: { status: 'failed', rejections: [], problems }, records };
  }
  if (files.every((path) => view.isSettled(answer.hunter, path))) {
    return { result: { status: 'already-committed', rejections: [], problems }, records: [] };
  }

  const { rejections } = intake;
  // A bad claim that names no file of the chunk casts doubt on all of them.
  const fatal = rejections.find(({ file }) => answer.onInvalid !== 'fail-file' || !file);
  const records: LedgerRecord[] = [
    ...newPins,
    ...rejections.map((rejection) => ({ kind: 'rejection' as const, rejection })),
    ...(fatal
      ? failureRecords(context, answer, () => ({ reason: 'rejected', detail: fatal.detail }))
      : resultRecords(context, answer, intake)),
  ];
  return { result: { status: fatal ? 'rejected' : 'committed', rejections, problems }, records };
}
