import { resolve } from 'node:path';
import { factCardSchema, openCacheFolder, storedTaskSchema } from '@bug-hunter/contracts/internal';
import type { FactCard, Task, TaskBasis } from '@bug-hunter/contracts/internal';
import { evidenceKey, openEvidenceCache } from '@bug-hunter/evidence-cache';
import type { EvidenceCache, EvidenceDescriptor } from '@bug-hunter/evidence-cache';
import { z } from 'zod';
import type { CacheOptions } from '../worker-options.js';
import type { Hunt, Reviewer } from './hunt.js';
import { wholeSnapshot } from './whole-snapshot.js';

const entrySchema = z.object({
  answer: z.json(),
  reads: z.array(z.object({ path: z.string(), hash: z.string() })),
  lookups: storedTaskSchema.shape.basis.unwrap().shape.lookups,
});

/** Where answers are kept, which release asked for them, and which files are our own. */
export interface Keeping extends Pick<CacheOptions, 'dir' | 'outputs'> {
  stateDir: string | undefined;
  toolVersion: string;
}

/** What a task asks, beside its role. */
export type Asked = Pick<EvidenceDescriptor, 'hypothesis' | 'options' | 'promptVersion'>;

/** A model's or a worker's answers, one for each question. Each is stored with all that it rested on. */
export class AnswerCache {
  private readonly store: EvidenceCache;
  private readonly directory: string;
  /** The digest of every file, when an answer may rest on reads that nobody saw. */
  private readonly indexHash: string | undefined;
  /** By task. */
  private readonly keys = new Map<string, string>();
  private readonly waiting: string[] = [];

  constructor(
    private readonly hunt: Hunt,
    private readonly reviewer: Pick<Reviewer, 'identity' | 'unseenReads'>,
    private readonly keeping: Keeping,
  ) {
    const { cwd, env, now } = hunt.repository.host;
    const { maximumEntries, maximumBytes, maximumAgeDays } = hunt.policy.cachePolicy;
    const named = keeping.dir && resolve(cwd, keeping.dir);
    this.directory = openCacheFolder(named, env, hunt.repository.notices);
    this.store = openEvidenceCache({
      ...{ directory: this.directory, now },
      ...{ maxEntries: maximumEntries, maxBytes: maximumBytes, maxAgeDays: maximumAgeDays },
    });
    this.indexHash = this.digest();
  }

  /** Notes the question of a task, under which its answer is then sought and kept. */
  ask({ id, role }: Task, asked: Asked): void {
    // The sources are in the entry: which ones an answer rests on is known only afterwards.
    const about = { role, indexHash: this.indexHash, sources: [] };
    this.keys.set(id, evidenceKey({ ...asked, ...about, ...this.author(role) }));
  }

  /** Nothing, unless each file that the answer read is as it was. Its look-ups are yet to be repeated. */
  recall({ id }: Task): ({ answer: unknown } & TaskBasis) | undefined {
    const key = this.keys.get(id);
    const entry = key === undefined ? undefined : this.store.get(key, entrySchema);
    if (!entry?.reads.every(({ path, hash }) => this.hashOf(path) === hash)) return undefined;
    return { ...entry, reads: entry.reads.map(({ path }) => path) };
  }

  /** The fact card of the same bytes, however the rest of the repository has changed. */
  facts(chunkId: string): FactCard | undefined {
    return this.store.get(this.factsKey(chunkId), factCardSchema);
  }

  /** At once, so that a paid answer outlives a run that is killed. One with unseen reads waits for `flush`. */
  keep(taskId: string): void {
    if (this.indexHash === undefined) this.write(taskId);
    else this.waiting.push(taskId);
  }

  flush(): void {
    const { run, repository } = this.hunt;
    const ids = this.waiting.splice(0);
    if (ids.length === 0) return;
    if (run.verify().length === 0 && this.digest() === this.indexHash) {
      for (const id of ids) this.write(id);
    } else {
      repository.notices.push(
        'No answer was cached: the repository changed while the workers ran.',
      );
    }
  }

  private write(taskId: string): void {
    const { run, repository } = this.hunt;
    const [key, task] = [this.keys.get(taskId), run.task(taskId)];
    if (key === undefined || task?.attempts.at(-1)?.outcome !== 'accepted') return;
    const { answer, chunkId, basis: { reads: paths = [], lookups = [] } = {} } = task;
    const reads = paths.map((path) => ({ path, hash: this.hashOf(path) }));
    const result = this.store.set(key, { answer, reads, lookups });
    const notice = result.stored ? undefined : `Some answers were not cached: ${result.reason}`;
    if (notice && !repository.notices.includes(notice)) repository.notices.push(notice);
    const facts = factsOf(answer);
    if (facts) this.store.set(this.factsKey(chunkId), facts);
  }

  private factsKey(chunkId: string): string {
    const files = this.hunt.run.chunks.find(({ id }) => id === chunkId)?.files ?? [];
    const sources = files.map((path) => ({ path, hash: this.hashOf(path) }));
    return evidenceKey({ ...this.author('hunter'), role: 'fact-card', sources });
  }

  private author(role: string): Pick<EvidenceDescriptor, 'protocolVersion' | 'model'> {
    return { protocolVersion: this.keeping.toolVersion, model: this.reviewer.identity(role) };
  }

  private hashOf(path: string): string {
    const { sources, repository } = this.hunt;
    const known = sources.all.get(path) ?? repository.snapshot.hash(path);
    return 'hash' in known ? known.hash : '';
  }

  private digest(): string | undefined {
    const { hunt, reviewer, directory, keeping } = this;
    return reviewer.unseenReads ? wholeSnapshot(hunt.repository, directory, keeping) : undefined;
  }
}

/** The facts of a Hunter's answer, if it notes any. */
export function factsOf(answer: unknown): FactCard | undefined {
  const facts = z.object({ facts: factCardSchema }).safeParse(answer).data?.facts;
  return facts && Object.values(facts).flat().length > 0 ? facts : undefined;
}
