import { Gauge, Histogram, Registry, collectDefaultMetrics } from 'prom-client';
import type { ScanQueue } from '@bug-hunter/scan-queue';

/** No label holds anything that a client chose: `route` is a pattern of ours. */
export class Metrics {
  readonly #registry: Registry = new Registry();
  readonly #queue: ScanQueue;
  readonly requests: Histogram<'method' | 'route' | 'status'> = new Histogram({
    name: 'bug_hunter_http_request_duration_seconds',
    help: 'Time until the headers of a reply.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.#registry],
  });
  readonly streams: Gauge = this.#gauge('event_streams', 'Open event streams.');
  readonly #storeUp: Gauge = this.#gauge('store_up', '1 if the store answers.');
  readonly #scans: Gauge = this.#gauge('scans', 'Stored scans of the whole fleet.', ['status']);

  constructor(queue: ScanQueue) {
    this.#queue = queue;
    collectDefaultMetrics({ register: this.#registry });
  }

  /** In Prometheus's text format. While the store is down, the counts are absent, not stale. */
  async text(): Promise<string> {
    const counts = await this.#queue.counts().catch(() => undefined);
    this.#storeUp.set(counts ? 1 : 0);
    this.#scans.reset();
    for (const [status, count] of Object.entries(counts ?? {})) this.#scans.set({ status }, count);
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `bug_hunter_${name}`, help, labelNames, registers: [this.#registry] });
  }
}
