import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const DATA_DIR = fileURLToPath(new URL('../../data', import.meta.url));

export function readAttachment(name) {
  const file = path.join(DATA_DIR, 'attachments', name);
  return readFile(file, 'utf8'); // bug: path-traversal
}

// Safe: basename drops every folder from the name.
export function readManual(name) {
  return readFile(path.join(DATA_DIR, 'manuals', path.basename(name)), 'utf8');
}
