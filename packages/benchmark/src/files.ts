import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Document } from './document.js';
import { BenchmarkError, messageOf } from './error.js';

export async function readDocument(file: string): Promise<Document> {
  try {
    return { file, content: await readFile(file) };
  } catch (error) {
    const message = `Cannot read ${file}: ${messageOf(error)}`;
    throw new BenchmarkError('cannot-read', message, 'Check the path.');
  }
}

/** Whole or not at all. */
export async function writeDocument(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, text, { flag: 'wx' });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    const message = `Cannot write ${file}: ${messageOf(error)}`;
    throw new BenchmarkError('cannot-write', message, 'Choose another --output.');
  }
}
