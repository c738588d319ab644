import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';
import type { Edit } from './manifest.js';

/** The comment on the line of a planted sink. */
export const PLANTED: RegExp = /\bplanted (CWE-\d+)\b/;

/** A planted sink, at the line that it has once all the edits are made. */
export interface Plant {
  file: string;
  line: number;
  cwe: string;
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.split(/(?<=\n)/));
const inOrder = (edits: readonly Edit[]): Edit[] => edits.toSorted((a, b) => a.after - b.after);

export function plantsOf(edits: readonly Edit[]): Plant[] {
  const plants: Plant[] = [];
  for (const [file, own] of groupBy(edits, (edit) => edit.file)) {
    let added = 0;
    for (const { after, text } of inOrder(own)) {
      for (const line of linesOf(text)) {
        const cwe = PLANTED.exec(line)?.[1];
        added++;
        if (cwe !== undefined) plants.push({ file, line: after + added, cwe });
      }
    }
  }
  return plants;
}

/** Inserts each text after its line of the file as it was. */
export function applyEdits(folder: string, edits: readonly Edit[]): void {
  for (const [file, own] of groupBy(edits, (edit) => edit.file)) {
    const path = join(folder, file);
    let known = path;
    while (!existsSync(known)) known = dirname(known);
    if (!contains(realpathSync(folder), realpathSync(known)))
      throw new Error(`${file} leads out of the repository`);
    // Latin-1 keeps every byte of the file, whatever its encoding.
    const lines = linesOf(known === path ? readFileSync(path, 'latin1') : '');
    for (const { after, text } of inOrder(own).reverse()) {
      if (after > lines.length) throw new Error(`${file} has no line ${after}`);
      const start = after > 0 && !lines[after - 1]?.endsWith('\n') ? '\n' : '';
      lines.splice(after, 0, start + Buffer.from(text).toString('latin1'));
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, lines.join(''), 'latin1');
  }
}
