import { createHash } from 'node:crypto';
import { compareText, type Snapshot } from '@bug-hunter/contracts/internal';
import { buildIndex, createResolver, parseSource } from '../src/index.js';
import type { CodeIndex } from '../src/index.js';

/** A value that is not a string is stored as JSON. */
export function snapshotOf(files: Record<string, unknown>, reads: string[] = []): Snapshot {
  const bytesOf = (path: string): Buffer => {
    reads.push(path);
    const value = files[path];
    return Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
  };
  return {
    root: '/repository',
    entries: Object.keys(files)
      .sort(compareText)
      .map((path) => ({ path, kind: 'file' })),
    read: (path) => ({ ok: true, bytes: bytesOf(path) }),
    hash: (path) => ({ ok: true, hash: createHash('sha256').update(bytesOf(path)).digest('hex') }),
  };
}

export async function indexOf(files: Record<string, string>): Promise<CodeIndex> {
  const sources = Object.entries(files).filter(([path]) => !/\.(json|toml|mod)$/.test(path));
  return buildIndex({
    resolver: createResolver(snapshotOf(files)),
    now: new Date(0),
    files: await Promise.all(
      sources.map(async ([path, text]) => ({
        path,
        lines: text.split('\n').length,
        tokens: text.length,
        skipped: path.includes('.test.') ? 'test' : undefined,
        facts: await parseSource({ path, text }),
      })),
    ),
  });
}
