import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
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

const RESULT_EXTENSIONS = ['.json', '.md', '.txt', '.html'];

/** Whole or not at all. It replaces an earlier result, but no source file or device. */
export async function writeDocument(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    const found = await stat(file).catch(() => undefined);
    const mayBeResult =
      found?.size === 0 || RESULT_EXTENSIONS.includes(extname(file).toLowerCase());
    if (found && !(found.isFile() && mayBeResult)) {
      throw new Error('it exists, and is not a .json, .md, .txt or .html file');
    }
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, text, { flag: 'wx' });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    const message = `Cannot write ${file}: ${messageOf(error)}`;
    throw new BenchmarkError('cannot-write', message, 'Choose another --output.');
  }
}
