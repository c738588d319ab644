import {
  importScan,
  parseRuns,
  parseSuite,
  score,
  type Document,
  type RunsInput,
} from '@bug-hunter/benchmark';
import { BugHunterError } from '@bug-hunter/contracts';

export interface ScoreJob {
  /** The request's body, which its schema has accepted. */
  body: string;
  scans: { caseId: string; report: string }[];
}
/** Errors lose their fields between threads, so a refusal travels as a value. */
export type ScoreOutcome = { report: string } | { message: string; hint?: string };

function documentOf(file: string, value: unknown): Document {
  return { file, content: typeof value === 'string' ? value : JSON.stringify(value) };
}

function runsOf(scans: ScoreJob['scans'], suiteId: string): RunsInput {
  const repeats = new Map<string, number>();
  const runs = scans.map(({ caseId, report }, index) => {
    const repeat = (repeats.get(caseId) ?? 0) + 1;
    repeats.set(caseId, repeat);
    const imported = importScan(documentOf(`scans[${index}]`, report));
    return { ...imported, runId: String(index + 1), caseId, repeat };
  });
  return { file: 'scans', schemaVersion: 1, suiteId, tool: runs[0]?.tool, runs };
}

export default function scoreJob({ body, scans }: ScoreJob): ScoreOutcome {
  const { manifest, labels, runs } = JSON.parse(body) as Record<string, unknown>;
  try {
    const suite = parseSuite(documentOf('manifest', manifest), documentOf('labels', labels));
    const input =
      runs === undefined
        ? runsOf(scans, suite.manifest.suiteId)
        : parseRuns(documentOf('runs', runs));
    return { report: JSON.stringify(score(suite, input)) };
  } catch (error) {
    if (BugHunterError.is(error)) return { message: error.message, hint: error.hint };
    if (error instanceof RangeError) return { message: 'The input is too deep or too large.' };
    throw error;
  }
}
