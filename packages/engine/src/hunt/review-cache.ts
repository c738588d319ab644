import { factCardSchema } from '@bug-hunter/contracts';
import { storedTaskSchema } from '@bug-hunter/contracts/internal';
import type { FactCard, ModelBackEnd, StoredTask } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { evidenceKey, type EvidenceCache } from '@bug-hunter/evidence-cache';
import type { ModelReview, Question } from '@bug-hunter/review';
import { z } from 'zod';

const entrySchema = z.object({
  answer: z.json(),
  reads: z.array(z.object({ path: z.string(), hash: z.string() })),
  lookups: storedTaskSchema.shape.basis.unwrap().shape.lookups,
});

export interface ReviewCacheOptions {
  store: EvidenceCache;
  run: Run;
  protocolVersion: string;
  identity: ModelBackEnd['identity'];
  hashOf(path: string): string | undefined;
  /** The digest of every file, when an answer may rest on reads that nobody saw. */
  indexHash?: string;
  notices: string[];
}

/** A model's answers, one for each question. Each is stored with all that it rested on. */
export class ReviewCache {
  constructor(private readonly options: ReviewCacheOptions) {}

  key({ prompt: { role, promptVersion }, digest }: Question): string {
    const { protocolVersion, identity, indexHash } = this.options;
    const asked = { role, promptVersion, model: identity(role), hypothesis: digest };
    // The sources are in the entry: which ones an answer rests on is known only afterwards.
    return evidenceKey({ ...asked, protocolVersion, indexHash, sources: [] });
  }

  /** Nothing, unless each file that it read, and each search that it made, is as it was. */
  answer(key: string, review: ModelReview): { answer: unknown; reads: string[] } | undefined {
    const { store, hashOf } = this.options;
    const entry = store.get(key, entrySchema);
    if (!entry?.reads.every(({ path, hash }) => hashOf(path) === hash)) return undefined;
    if (!review.stillHold(entry.lookups)) return undefined;
    return { answer: entry.answer, reads: entry.reads.map(({ path }) => path) };
  }

  facts(chunkId: string): FactCard | undefined {
    return this.options.store.get(this.factsKey(chunkId), factCardSchema);
  }

  keep({ chunkId, answer, basis, attempts }: StoredTask): void {
    const { store, hashOf, notices } = this.options;
    if (basis?.question === undefined || attempts.at(-1)?.outcome !== 'accepted') return;
    const reads = basis.reads.map((path) => ({ path, hash: hashOf(path) ?? '' }));
    const result = store.set(basis.question, { answer, reads, lookups: basis.lookups });
    const notice = result.stored ? undefined : `Some answers were not cached: ${result.reason}`;
    if (notice && !notices.includes(notice)) notices.push(notice);
    const facts = z.object({ facts: factCardSchema }).safeParse(answer).data?.facts;
    if (facts && Object.values(facts).flat().length > 0) store.set(this.factsKey(chunkId), facts);
  }

  private factsKey(chunkId: string): string {
    const { run, protocolVersion, identity, hashOf } = this.options;
    const files = run.chunks.find(({ id }) => id === chunkId)?.files ?? [];
    const sources = files.map((path) => ({ path, hash: hashOf(path) ?? '' }));
    return evidenceKey({ protocolVersion, role: 'fact-card', model: identity('hunter'), sources });
  }
}
