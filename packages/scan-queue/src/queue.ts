import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { validateInput, canonicalJson, sha256, type Report } from '@bug-hunter/contracts/internal';
import { admit, requestPart } from './admission.js';
import type { QueueOptions, ScanQueue, ScanWorker } from './api.js';
import { seal } from './credentials.js';
import { notEnded, notFound, refusal } from './errors.js';
import { followEvents } from './follow-events.js';
import { permitFor } from './permit.js';
import { idempotencyKeySchema } from './request.js';
import { hasEnded, listQuerySchema, scanIdSchema, type Scan } from './scan.js';
import { checkSettings } from './settings.js';
import type { Entry, Store, Transition } from './stores/store.js';
import { cancelled, removed, retried, submitted } from './transitions.js';
import { within } from './waiting.js';
import type { Context } from './work/attempt.js';
import { startWork } from './work/start-work.js';

const READY_MS = 2000;

async function openStore({ store }: QueueOptions): Promise<Store> {
  return 'database' in store
    ? (await import('./stores/postgres/store.js')).openPostgresStore(store.database)
    : (await import('./stores/embedded.js')).openEmbeddedStore(store.folder);
}

function knownId(id: string): string {
  if (!scanIdSchema.safeParse(id).success) throw notFound();
  return id.toLowerCase();
}

function scanOf(entry: Entry | undefined): Scan {
  if (entry === undefined) throw notFound();
  // As a later read would give it: with no field that is undefined.
  return JSON.parse(JSON.stringify(entry.scan)) as Scan;
}

function submitter({ store, settings, secret, time }: Context): ScanQueue['submit'] {
  const { maxQueued } = settings.limits;
  const sealed = (credentials: string, id: string, url: string): string => {
    if (secret) return seal(credentials, secret, id, url);
    const hint = 'The operator must give every server and worker the same secret.';
    throw refusal('invalid-request', 'This service cannot keep credentials for a URL.', hint);
  };
  return async (input, { idempotencyKey } = {}) => {
    validateInput(idempotencyKey, idempotencyKeySchema.optional(), requestPart('The key'));
    const { request, credentials } = await admit(input, settings);
    const id = randomUUID();
    const source = 'url' in request ? request.url : request.path;
    const hidden = {
      key: idempotencyKey && sha256(idempotencyKey),
      credentials: credentials && sealed(credentials, id, source),
      permit: await permitFor(request, settings),
    };
    const change = submitted(id, request, hidden, time());
    const earlier = await store.insert({ ...change, maxQueued }, sha256(source));
    if (earlier && canonicalJson(earlier.scan.request) !== canonicalJson(request)) {
      const message = 'This idempotency key was used for another request.';
      throw refusal('idempotency-conflict', message, 'Use a new key for each request.');
    }
    return { scan: scanOf(earlier ?? change.entry), created: earlier === undefined };
  };
}

/** Opens the store, and brings its schema up to date. No scan runs until `work` is called. */
export async function openScanQueue(options: QueueOptions): Promise<ScanQueue> {
  const settings = await checkSettings(options.settings);
  const store = await openStore(options);
  const { log = () => undefined, now = Date.now } = options;
  const time = (): string => new Date(now()).toISOString();
  const secret = store.secret ?? options.secret;
  const inFleet = 'database' in options.store;
  const context: Context = { store, settings, secret, inFleet, log, time };
  const { maxQueued } = settings.limits;
  const workers: ScanWorker[] = [];
  let closing: Promise<void> | undefined;

  const get = async (id: string): Promise<Scan> => scanOf(await store.read(knownId(id)));
  const change = async (id: string, transition: Transition): Promise<Scan> =>
    scanOf(await store.update(knownId(id), transition));

  return {
    submit: submitter(context),
    get,
    async list(query = {}) {
      const checked = validateInput(query, listQuerySchema, requestPart('The query'));
      const { status, source, cursor, limit = 50 } = checked;
      const before = cursor === undefined ? undefined : Number(cursor);
      const filter = { status, source: source && sha256(source), before };
      const rows = await store.page({ ...filter, limit: limit + 1 });
      const more = rows.splice(limit).length > 0;
      const scans = rows.map(({ entry }) => entry.scan);
      return more ? { scans, nextCursor: String(rows.at(-1)?.position) } : { scans };
    },
    cancel: (id) => change(id, (entry) => cancelled(entry, time())),
    async retry(id) {
      const stored = await store.read(knownId(id));
      if (stored === undefined) throw notFound();
      // The lists may have changed, and a worker that has none relies on this check.
      const { request } = retried(stored, time()).entry.scan;
      const permit = await permitFor((await admit(request, settings)).request, settings);
      return change(id, (entry) => ({ ...retried({ ...entry, permit }, time()), maxQueued }));
    },
    delete: async (id) => void (await change(id, removed)),
    async *events(id, { after = 0, signal } = {}) {
      const stopped = (): boolean => closing !== undefined || signal?.aborted === true;
      yield* followEvents(store, knownId(id), after > 0 ? Math.floor(after) : 0, stopped);
    },
    async report(id) {
      const { status } = await get(id);
      if (!hasEnded(status)) throw notEnded();
      if (status !== 'completed') {
        throw refusal('no-report', `A ${status} scan has no report.`, 'Retry it to get one.');
      }
      const packed = await store.report(knownId(id));
      if (packed === undefined) throw notFound();
      return JSON.parse((await promisify(gunzip)(packed)).toString()) as Report;
    },
    async counts() {
      const none = { queued: 0, running: 0, completed: 0, failed: 0, cancelled: 0 };
      return { ...none, ...(await store.counts()) };
    },
    ready: async () => !closing && within(READY_MS, store.ping()).catch(() => false),
    async work(workOptions = {}) {
      const worker = await startWork(context, workOptions);
      workers.push(worker);
      return worker;
    },
    close: () =>
      (closing ??= Promise.all(workers.map((worker) => worker.drain(0))).then(() => store.close())),
  };
}
