import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding, FixWriter } from '@bug-hunter/contracts/internal';
import ignore from 'ignore';
import { DEPENDENCY_FOLDERS } from '../copy/layout.js';
import type { WorkingCopy } from '../copy/working-copy.js';
import { withEndingsOf, withoutBom } from '../edits.js';
import type { FixRunOptions } from './api.js';

export type WrittenFix =
  { text: string; summary: string } | { status: 'declined' | 'undone'; detail: string };

/** A plain UTF-8 file of the copy, with its BOM. */
export function readText(root: string, path: string): string | undefined {
  const file = join(root, path);
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const bytes = readFileSync(file);
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** Has the writer repair one finding, and judges what it did. The caller resets the copy. */
export async function askWriter(
  writer: FixWriter,
  copy: WorkingCopy,
  { finding, text }: { finding: Finding; text: string },
  { suppressions, signal }: Pick<FixRunOptions, 'suppressions' | 'signal'>,
): Promise<WrittenFix> {
  const { root } = copy;
  const ignored = ignore().add(readText(root, '.gitignore') ?? '');
  const reply = await writer.write({ root, finding, text }, signal);
  signal?.throwIfAborted();
  if ('declined' in reply) return { status: 'declined', detail: reply.declined };

  // What a worker's own test run leaves behind is dropped, and is no part of its fix.
  const isLitter = (path: string): boolean =>
    !copy.lists(path) &&
    (path.split('/').some((name) => DEPENDENCY_FOLDERS.includes(name)) ||
      ignored.ignores(path) ||
      ignored.ignores(`${path}/`));
  const strays = copy.changes().filter((path) => path !== finding.file && !isLitter(path));
  const undone = (detail: string): WrittenFix => ({ status: 'undone', detail });
  if (strays.length > 0) {
    const names = strays.slice(0, 3).join(', ') + (strays.length > 3 ? ' and more' : '');
    return undone(`The fix touched ${names}, outside its scope.`);
  }
  const written = reply.text ?? readText(root, finding.file);
  if (written === undefined) return undone(`The fix left no UTF-8 file at ${finding.file}.`);
  const fixed = withEndingsOf(text, withoutBom(written));
  if (fixed === text) return { status: 'declined', detail: `The ${writer.kind} changed nothing.` };
  if (suppressions(finding.file, fixed) > suppressions(finding.file, text))
    return undone('The fix adds a suppression comment.');
  return { text: fixed, summary: reply.summary || 'The worker changed the file.' };
}
