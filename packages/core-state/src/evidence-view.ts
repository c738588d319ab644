import { compareText, groupBy, type FileCoverage } from '@bug-hunter/contracts/internal';
import type { FileProblem } from './api.js';
import type { Ledger } from './ledger.js';
import type { EvidenceRecord, LapseRecord } from './records.js';

type Verdict = Omit<FileCoverage, 'path' | 'hash'>;

/** Decides which of the stored evidence still counts. */
export class EvidenceView {
  /** Files whose bytes differed from their pins when they were last hashed. */
  readonly drift = new Map<string, FileProblem>();

  constructor(
    private readonly ledger: Ledger,
    readonly snapshotDigest: string,
  ) {}

  /** Evidence for the pinned bytes of this snapshot. It outlives drift, which can be undone. */
  standing(hunter: string, path: string): EvidenceRecord | undefined {
    const evidence = this.ledger.get('evidence', hunter, path);
    return evidence && this.stands(evidence) ? evidence : undefined;
  }

  allStanding(): EvidenceRecord[] {
    return this.ledger.all('evidence').filter((evidence) => this.stands(evidence));
  }

  /** The hunter has nothing left to do for the file. */
  isSettled(hunter: string, path: string): boolean {
    const lapse = this.ledger.get('lapse', hunter, path)?.outcome;
    if (lapse === 'failed' || this.drift.has(path)) return false;
    const evidence = this.standing(hunter, path);
    return evidence ? !this.driftUnder(evidence) : lapse === 'not-analysed';
  }

  coverage(paths: readonly string[], required: readonly string[]): FileCoverage[] {
    const evidence = groupBy(this.allStanding(), (record) => record.path);
    const lapses = groupBy(this.ledger.all('lapse'), (record) => record.path);
    return [...paths].sort(compareText).map((path) => {
      const hash = this.ledger.get('pin', path)?.hash;
      const verdict = this.judge(path, evidence.get(path) ?? [], lapses.get(path) ?? [], required);
      return { path, ...verdict, ...(hash !== undefined && { hash }) };
    });
  }

  private judge(
    path: string,
    evidence: EvidenceRecord[],
    lapses: LapseRecord[],
    required: readonly string[],
  ): Verdict {
    const because = (
      outcome: Verdict['outcome'],
      { reason, detail }: { reason: string; detail?: string },
    ): Verdict => ({ outcome, reason, ...(detail !== undefined && { detail }) });
    for (const records of [evidence, lapses]) {
      records.sort((a, b) => compareText(a.hunter, b.hunter));
    }

    const failure = this.drift.get(path) ?? lapses.find((lapse) => lapse.outcome === 'failed');
    if (failure) return because('failed', failure);
    const moved = evidence.map((record) => this.driftUnder(record)).find(Boolean);
    if (moved) {
      const detail = `its evidence rests on ${moved.path} (${moved.reason})`;
      return because('failed', { reason: 'dependency-changed', detail });
    }
    const absent = required.find((hunter) => !this.isSettled(hunter, path));
    if (absent !== undefined) {
      return because('failed', { reason: 'not-reached', detail: `${absent} did not reach it` });
    }
    if (evidence.length === 0) {
      const passed = lapses.find((lapse) => lapse.outcome === 'not-analysed');
      if (passed) return because('not-analysed', passed);
      return because('failed', { reason: 'not-reached', detail: 'the run did not reach it' });
    }
    const hunters = evidence.map((record) => record.hunter);
    const [gap] = evidence.flatMap((record) => record.gaps);
    return { ...(gap ? because('limited', gap) : { outcome: 'scanned' }), hunters };
  }

  // Pins never change, so only the snapshot can differ: a resume may see files that are new.
  private stands({ snapshot }: EvidenceRecord): boolean {
    return snapshot === undefined || snapshot === this.snapshotDigest;
  }

  private driftUnder(evidence: EvidenceRecord): FileProblem | undefined {
    if (this.drift.size === 0) return undefined;
    const read = evidence.reads.find(({ path }) => this.drift.has(path));
    return read && this.drift.get(read.path);
  }
}
