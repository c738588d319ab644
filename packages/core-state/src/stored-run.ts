import { BugHunterError, compareEntryPoints, compareText } from '@bug-hunter/contracts/internal';
import { maskSecrets, type Rejection } from '@bug-hunter/contracts/internal';
import type { FileCoverage, Finding, Gap, Hypothesis } from '@bug-hunter/contracts/internal';
import type { TraceStep, Caps, EntryPoint, StoredCall } from '@bug-hunter/contracts/internal';
import type { StoredTask } from '@bug-hunter/contracts/internal';
import type { CheckResult, ChunkAnswer, CommitEvent, CommitResult, FileProblem } from './api.js';
import type { PlannedChunk, ResumeOptions, Run } from './api.js';
import { blameDrift, examine, failureRecords, planCommit } from './chunk-commit.js';
import type { CommitContext } from './chunk-commit.js';
import { distinct } from './digest.js';
import { EvidenceView } from './evidence-view.js';
import { withEntryPoints } from './handler-findings.js';
import type { Ledger } from './ledger.js';
import { masked } from './masking.js';
import { mergeFindings } from './merge.js';
import { PinnedReader } from './pinned-reader.js';
import type { RecordOf } from './records.js';
import { withRulings } from './rulings.js';
import { writeLabel, type Label } from './run-folder.js';
import { Scope } from './scope.js';

export interface OpenedRun {
  id: string;
  resumed: boolean;
  folder: string;
  ledger: Ledger;
  plan: RecordOf<'run'>;
  snapshotDigest: string;
  options: ResumeOptions;
}

export function storedChunks(chunks: readonly PlannedChunk[]): RecordOf<'run'>['chunks'] {
  return chunks.map((chunk) => ({ ...chunk, files: [...chunk.files] }));
}

/** The first few files, for an error message. */
export function nameFiles(files: readonly { path: string; reason?: string }[]): string {
  const names = files.slice(0, 5).map(({ path, reason }) => `${JSON.stringify(path)} (${reason})`);
  return names.join(', ') + (files.length > 5 ? ` and ${files.length - 5} more` : '');
}

export class StoredRun implements Run {
  readonly id: string;
  readonly resumed: boolean;
  private readonly ledger: Ledger;
  private readonly view: EvidenceView;
  private readonly label: Label;
  private scope: Scope;

  constructor(private readonly opened: OpenedRun) {
    const { plan, ledger, options } = opened;
    this.id = opened.id;
    this.resumed = opened.resumed;
    this.ledger = ledger;
    this.view = new EvidenceView(ledger, opened.snapshotDigest);
    this.scope = new Scope([...plan.chunks, ...plan.expansion]);
    const { root } = options.source;
    const { startedAt } = plan;
    this.label = { version: 1, root, startedAt, finished: false, owner: ledger.owner };
    writeLabel(opened.folder, this.label);
  }

  get chunks(): readonly PlannedChunk[] {
    return this.scope.chunks;
  }

  get snapshotDigest(): string {
    return this.view.snapshotDigest;
  }

  expand(chunks: readonly PlannedChunk[]): void {
    const plan = this.ledger.get('run') ?? this.opened.plan;
    const expansion = [...plan.expansion, ...storedChunks(chunks)];
    const scope = new Scope([...plan.chunks, ...expansion]);
    const { reader } = this.context();
    reader.check(chunks.flatMap((chunk) => chunk.files));
    this.ledger.write([{ ...plan, expansion }, ...reader.newPins]);
    this.scope = scope;
  }

  chunkFor(item: { file: string; trace?: readonly TraceStep[] }): string | undefined {
    return this.scope.homeOf(item)?.chunkId;
  }

  pendingChunks(hunter: string): PlannedChunk[] {
    return this.chunks.filter(({ files }) =>
      files.some((path) => !this.view.isSettled(hunter, path)),
    );
  }

  beginChunk(chunkId: string, hunter: string): FileProblem[] {
    const context = this.context();
    context.reader.check(this.scope.chunk(chunkId).files);
    const { problems, newPins } = context.reader;
    this.noteDrift(this.scope.chunk(chunkId).files, problems);
    const failures =
      problems.length > 0 ? failureRecords(context, { chunkId, hunter }, blameDrift(problems)) : [];
    this.ledger.write([...newPins, ...failures]);
    return problems;
  }

  checkChunk(answer: ChunkAnswer): CheckResult {
    const context = this.context();
    const { accepted, rejections } = examine(context, answer);
    const findings = mergeFindings(accepted.map(({ finding }) => finding));
    return { findings, rejections, problems: context.reader.problems };
  }

  commitChunk(answer: ChunkAnswer): CommitResult {
    const { chunkId, hunter } = answer;
    const tell = (phase: CommitEvent['phase']): void =>
      this.opened.options.observer?.({ phase, chunkId, hunter });
    tell('before-commit');
    const { result, records } = planCommit(this.context(), answer);
    this.ledger.write(records, () => tell('inside-commit'));
    this.noteDrift(this.scope.chunk(chunkId).files, result.problems);
    tell('after-commit');
    return result;
  }

  failChunk(chunkId: string, hunter: string, failure: { reason: string; detail?: string }): void {
    this.ledger.write(failureRecords(this.context(), { chunkId, hunter }, () => failure));
  }

  tasks(): StoredTask[] {
    return structuredClone(this.ledger.all('task').map(({ task }) => task));
  }

  task(id: string): StoredTask | undefined {
    return structuredClone(this.ledger.get('task', id)?.task);
  }

  storeTask(task: StoredTask, rejections: readonly Rejection[] = []): void {
    const { attempts, answer, basis, kept } = task;
    const { mask = maskSecrets } = this.opened.options;
    const text = masked({ attempts, answer, basis, kept }, mask);
    this.ledger.write([
      { kind: 'task', task: { ...task, ...text } },
      ...rejections.map((one) => ({ kind: 'rejection' as const, rejection: masked(one, mask) })),
    ]);
  }

  calls(): StoredCall[] {
    const calls = this.ledger.all('call').map(({ call }) => ({ ...call }));
    return calls.sort((a, b) => a.number - b.number);
  }

  storeCall(call: StoredCall): void {
    this.ledger.write([{ kind: 'call', call }]);
  }

  caps(): Caps {
    return { ...this.ledger.get('caps')?.caps };
  }

  storeCaps(caps: Caps): void {
    this.ledger.write([{ kind: 'caps', caps }]);
  }

  verify(): FileProblem[] {
    const { reader } = this.context();
    const pinned = this.ledger.all('pin').map((pin) => pin.path);
    reader.check(pinned.sort(compareText));
    this.noteDrift(pinned, reader.problems);
    return reader.problems;
  }

  findings(): Finding[] {
    const checked = this.view.allStanding().flatMap((evidence) => evidence.findings);
    const rulings = this.ledger.all('notes').flatMap((notes) => notes.rulings ?? []);
    return withEntryPoints(
      mergeFindings(withRulings(checked, rulings)),
      this.standingEntryPoints(),
    );
  }

  hypotheses(chunkId?: string): Hypothesis[] {
    const all = [
      ...this.view.allStanding().flatMap((evidence) => evidence.hypotheses),
      ...this.ledger.all('notes').flatMap((notes) => notes.leads),
    ];
    const wanted = all.filter((item) => chunkId === undefined || this.chunkFor(item) === chunkId);
    return structuredClone(distinct(wanted)).sort(
      (a, b) => b.priority - a.priority || compareText(a.file, b.file) || compareText(a.id, b.id),
    );
  }

  gaps(): Gap[] {
    const all = this.view.allStanding().flatMap((evidence) => evidence.gaps);
    return structuredClone(distinct(all)).sort(
      (a, b) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0),
    );
  }

  entryPoints(): EntryPoint[] {
    return structuredClone(this.standingEntryPoints());
  }

  rejections(): Rejection[] {
    return distinct(this.ledger.all('rejection').map((record) => ({ ...record.rejection })));
  }

  factCard(chunkId: string, hunter: string): unknown {
    return structuredClone(this.ledger.get('notes', hunter, chunkId)?.factCard);
  }

  coverage(required: readonly string[] = []): FileCoverage[] {
    return this.view.coverage(this.scope.files, required);
  }

  requireComplete(required?: readonly string[]): void {
    this.verify();
    const blockers = this.blockers(required);
    if (blockers.length === 0) return;
    throw new BugHunterError('run-incomplete', `The run is incomplete: ${nameFiles(blockers)}.`, {
      hint: 'Restore any file that changed, then resume the run.',
    });
  }

  finish(required?: readonly string[]): boolean {
    this.label.finished = this.blockers(required).length === 0;
    if (this.label.owner) writeLabel(this.opened.folder, this.label);
    return this.label.finished;
  }

  async close(): Promise<void> {
    this.label.owner = undefined;
    await this.ledger.close(() => writeLabel(this.opened.folder, this.label));
  }

  private standingEntryPoints(): EntryPoint[] {
    const all = this.view.allStanding().flatMap((evidence) => evidence.entryPoints ?? []);
    return all.sort(compareEntryPoints);
  }

  private blockers(required?: readonly string[]): { path: string; reason?: string }[] {
    const failed = this.coverage(required).filter((file) => file.outcome === 'failed');
    return failed.length > 0 ? failed : [...this.view.drift.values()];
  }

  private noteDrift(checked: readonly string[], problems: readonly FileProblem[]): void {
    for (const path of checked) this.view.drift.delete(path);
    for (const problem of problems) {
      if (this.ledger.get('pin', problem.path)) this.view.drift.set(problem.path, problem);
    }
  }

  private context(): CommitContext {
    const { ledger, scope, view } = this;
    const { source, decode, mask } = this.opened.options;
    return { ledger, scope, view, reader: new PinnedReader(ledger, source, decode, mask) };
  }
}
