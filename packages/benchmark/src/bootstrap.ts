import { createHash } from 'node:crypto';

/** Indexes drawn with replacement. They depend on nothing but the arguments. */
export function resample(count: number, seed: number, round: number): number[] {
  const bytes = createHash('shake128', { outputLength: count * 4 })
    .update(`${seed}:${round}`)
    .digest();
  return Array.from({ length: count }, (_, index) =>
    Math.floor((bytes.readUInt32LE(index * 4) / 2 ** 32) * count),
  );
}
