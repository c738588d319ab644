import { LineMap, type Hypothesis } from '@bug-hunter/contracts';
import { groupBy, leadVerdictSchema, type FileCoverage } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import { placeOf } from '@bug-hunter/review/internal';
import { z } from 'zod';
import { MODEL } from '../hunters.js';
import type { Depth } from '../reviewer-options.js';
import type { Sources } from './read-sources.js';

/** Adds what a model read. A few slices do not cover a file that nobody else has analysed. */
export function withModelReads(
  files: FileCoverage[],
  run: Run,
  { all }: Sources,
  depth: Depth,
): FileCoverage[] {
  const answered = run.tasks().filter(({ state }) => state === 'answered');
  const shown = new Set(answered.flatMap(({ basis }) => basis?.reads ?? []));
  const hunts = depth === 'findings' ? [] : answered.filter(({ role }) => role === 'hunter');
  const byFile = new Set(hunts.flatMap(({ chunkId, basis }) => (basis?.lines ? [] : chunkId)));
  const slices = groupBy(
    hunts.flatMap(({ basis }) => basis?.lines ?? []).map(placeOf),
    ({ file }) => file,
  );
  const isWhole = ({ path, hunters = [] }: FileCoverage): boolean => {
    if (hunters.includes(MODEL) && byFile.has(run.chunkFor({ file: path }) ?? '')) return true;
    const sorted = (slices.get(path) ?? []).toSorted((a, b) => a.start - b.start);
    const read = sorted.reduce((to, one) => (one.start <= to + 1 ? Math.max(to, one.end) : to), 0);
    return read > 0 && read >= new LineMap(all.get(path)?.result.text ?? '').count;
  };
  return files.map((file): FileCoverage => {
    const { hunters = [], path, outcome } = file;
    if (isWhole(file)) return { ...file, modelRead: 'whole' };
    if (!shown.has(path)) return file;
    const alone = outcome === 'scanned' && hunters.every((hunter) => hunter === MODEL);
    const limit = { outcome: 'limited', reason: `depth-${depth}` } as const;
    return { ...file, ...(alone && limit), modelRead: 'part' };
  });
}

const cardSchema = z.object({
  leads: z.array(leadVerdictSchema.extend({ id: z.string() })),
});

/** The run's hypotheses, each with the Hunter's verdict if it gave one. */
export function reviewedHypotheses(run: Run): Hypothesis[] {
  const verdicts = new Map(
    run.chunks
      .flatMap(({ id }) => cardSchema.safeParse(run.factCard(id, MODEL)).data?.leads ?? [])
      .map(({ id, ...review }) => [id, review]),
  );
  return run.hypotheses().map((one) => {
    const review = verdicts.get(one.id);
    return review ? { ...one, review } : one;
  });
}
