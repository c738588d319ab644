import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { contains } from '@bug-hunter/subprocess';
import type { Removal } from './manifest.js';

/** Takes the ranges out of the file, and leaves their line breaks, so that no line moves. */
export function applyRemoval(folder: string, { file, cuts }: Removal): void {
  const path = realpathSync(join(folder, file));
  if (!contains(realpathSync(folder), path)) throw new Error(`${file} leads out of the repository`);
  let text = readFileSync(path, 'utf8');
  const lines = text.split('\n');
  const offsetOf = ([line, column]: readonly [number, number]): number => {
    if (column > (lines[line - 1]?.length ?? -1) + 1)
      throw new Error(`${file} has no place ${line}:${column}`);
    return lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  };
  for (const cut of cuts.toSorted((a, b) => offsetOf(b.from) - offsetOf(a.from))) {
    const [start, end] = [offsetOf(cut.from), offsetOf(cut.to)];
    if (end <= start) throw new Error(`a cut of ${file} does not end after its start`);
    const breaks = text.slice(start, end).replace(/[^\r\n]/g, '');
    text = text.slice(0, start) + (cut.text ?? '') + breaks + text.slice(end);
  }
  writeFileSync(path, text);
}
