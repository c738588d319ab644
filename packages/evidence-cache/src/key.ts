import { win32 } from 'node:path';
import { validateInput } from '@bug-hunter/contracts';
import { canonicalJson, compareText, normalizePath, sha256 } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

/** Everything that a result rests on. All of it must be plain JSON. */
export interface EvidenceDescriptor {
  protocolVersion: string;
  /** Who made the result, such as `hunter`. */
  role: string;
  /** The hypothesis or hypotheses asked about, or their ids. */
  hypothesis?: unknown;
  /** The effective options. */
  options?: unknown;
  /** Paths relative to the repository, in any order, each with the SHA-256 of its bytes. */
  sources: readonly { path: string; hash: string }[];
  /** The identity of the index, or of the whole snapshot. */
  indexHash?: string;
  model?: string;
  promptVersion?: string;
}

export const digestSchema = z.string().regex(/^[0-9a-f]{64}$/, 'expected a lower-case SHA-256');

/** A Map or a Set would become `{}` in JSON, and give unequal values one key. */
export const plainJson: z.ZodType<unknown> = z.lazy(() =>
  z.union(
    [
      z.string(),
      z.number(),
      z.boolean(),
      z.null(),
      z.array(plainJson),
      z.record(z.string(), plainJson.optional()),
    ],
    'expected plain JSON',
  ),
);

const relativePath = z
  .string()
  .min(1)
  .refine(
    (path) => !win32.isAbsolute(path) && !/^\.\.(\/|$)/.test(normalizePath(path)),
    'expected a path relative to the repository, and inside it',
  );

const descriptorSchema = z.strictObject({
  protocolVersion: z.string().min(1),
  role: z.string().min(1),
  hypothesis: plainJson.optional(),
  options: plainJson.optional(),
  sources: z.array(z.object({ path: relativePath, hash: digestSchema })),
  indexHash: z.string().optional(),
  model: z.string().optional(),
  promptVersion: z.string().optional(),
});

/** Equal descriptors give one key, wherever the repository is checked out. */
export function evidenceKey(descriptor: EvidenceDescriptor): string {
  const { sources } = validateInput(descriptor, descriptorSchema, {
    name: 'The cache descriptor',
    code: 'invalid-cache-key',
  });
  const lines = new Set(sources.map(({ path, hash }) => `${hash} ${normalizePath(path)}`));
  return sha256(canonicalJson({ ...descriptor, sources: [...lines].sort(compareText) }));
}
