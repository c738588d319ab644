import type { FileCoverage } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { MODEL } from '../hunters.js';
import type { Depth } from '../reviewer-options.js';

/** Adds what a model read. A few slices do not cover a file that nobody else has analysed. */
export function withModelReads(files: FileCoverage[], run: Run, depth: Depth): FileCoverage[] {
  const answered = run.tasks().filter(({ state }) => state === 'answered');
  const shown = new Set(answered.flatMap(({ basis }) => basis?.reads ?? []));
  return files.map((file): FileCoverage => {
    const { hunters = [], path, outcome } = file;
    if (depth === 'full' && hunters.includes(MODEL)) return { ...file, modelRead: 'whole' };
    if (!shown.has(path)) return file;
    const alone = outcome === 'scanned' && hunters.every((hunter) => hunter === MODEL);
    const limit = { outcome: 'limited', reason: 'depth-findings' } as const;
    return { ...file, ...(alone && limit), modelRead: 'part' };
  });
}
