import { createHash } from 'node:crypto';
import type { Claim } from '@bug-hunter/contracts/internal';
import type { ChunkAnswer, PlannedChunk, Source } from '../src/index.js';

export const SINK = "exec('tar ' + name);";
export const CODE = ['function pack(name) {', `  ${SINK}`, '  return eval(name);', '}', ''].join(
  '\n',
);

/** A source over a record that the test can change. */
export function sourceOf(files: Record<string, string>): Source {
  const missing = { ok: false, reason: 'missing', detail: 'no such file' } as const;
  return {
    root: '/repo',
    read: (path) => {
      const text = files[path];
      return text === undefined ? missing : { ok: true, bytes: Buffer.from(text) };
    },
    hash: (path) => {
      const text = files[path];
      if (text === undefined) return missing;
      return { ok: true, hash: createHash('sha256').update(text).digest('hex') };
    },
  };
}

export const fenced = (code: string): string => `It runs this:\n\`\`\`js\n${code}\n\`\`\``;

export function claim(fields: Partial<Claim> = {}): Claim {
  return {
    bugId: 'BUG-1',
    severity: 'High',
    category: 'security',
    stride: 'Tampering',
    cwe: 'CWE-78',
    file: 'a.js',
    lines: '2',
    claim: 'The name reaches a shell.',
    evidence: fenced(SINK),
    runtimeTrigger: 'name is ;id',
    crossReferences: [`${fields.file ?? 'a.js'}:1`],
    confidenceScore: 80,
    ...fields,
  };
}

export function answer(claims: unknown[], fields: Partial<ChunkAnswer> = {}): ChunkAnswer {
  return { chunkId: 'chunk-1', hunter: 'worker', restsOn: [], claims, ...fields };
}

/** Six chunks of three files. */
export const WIDE_CHUNKS: PlannedChunk[] = [1, 2, 3, 4, 5, 6].map((number) => ({
  id: `chunk-${number}`,
  files: ['z', 'm', 'a'].map((name) => `${name}${number}.js`),
}));
export const WIDE_SOURCE: Source = sourceOf(
  Object.fromEntries(WIDE_CHUNKS.flatMap((chunk) => chunk.files).map((path) => [path, CODE])),
);
