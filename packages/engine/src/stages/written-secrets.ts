import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { secretsIn, type SecretPlace } from '@bug-hunter/contracts/internal';
import { contentKey, type ScanCache } from '../cache/scan-cache.js';
import type { Sources } from './read-sources.js';

/** Less text is searched in the time that a thread takes to start. */
const CHARACTERS_FOR_THREAD = 1_000_000;

/** The credentials that the source files show by themselves. */
export class WrittenSecrets {
  private readonly files: [path: string, text: string][];
  private readonly key: string;
  private found: SecretPlace[] | undefined;

  constructor(
    private readonly cache: ScanCache,
    sources: Sources['all'],
    private readonly threads: number = availableParallelism(),
  ) {
    const all = [...sources.values()];
    const contents = JSON.stringify(all.map(({ path, key }) => [path, key]));
    this.files = all.map(({ path, result }) => [path, result.text]);
    this.key = `secrets ${contentKey(Buffer.from(contents))}`;
    this.found = cache.get(this.key) as SecretPlace[] | undefined;
  }

  get places(): SecretPlace[] {
    return this.found ?? this.keep(this.files.flatMap(([path, text]) => secretsIn(path, text)));
  }

  /** Searches on a spare core while `work` runs. If that thread fails, `places` searches again. */
  async searchDuring<T>(work: () => Promise<T>): Promise<T> {
    const size = this.files.reduce((sum, [, text]) => sum + text.length, 0);
    if (this.found || size < CHARACTERS_FOR_THREAD || this.threads < 2) return work();
    const stop = new AbortController();
    const search = this.searchOnThread(stop.signal).catch(() => undefined);
    try {
      const result = await work();
      const places = await search;
      if (places) this.keep(places);
      return result;
    } finally {
      stop.abort();
    }
  }

  private async searchOnThread(signal: AbortSignal): Promise<SecretPlace[] | undefined> {
    const module = createRequire(import.meta.url).resolve('#secrets-worker');
    const worker = new Worker(module, { workerData: this.files });
    signal.addEventListener('abort', () => void worker.terminate());
    return Promise.race([
      once(worker, 'message').then(([places]) => places as SecretPlace[]),
      once(worker, 'exit').then(() => undefined),
    ]);
  }

  private keep(places: SecretPlace[]): SecretPlace[] {
    this.cache.set(this.key, places);
    return (this.found = places);
  }
}
