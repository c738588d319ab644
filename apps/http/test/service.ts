import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import type { Scan, ScanEvent } from '@bug-hunter/scan-queue';
import { scanEventSchema } from '@bug-hunter/scan-queue/internal';
import { startService, type Service, type ServiceOptions } from '../src/index.js';
import { problemSchema, type Problem } from '../src/problem.js';
import { hasPostgres, startPostgres, type PostgresServer } from './servers.js';

export const UNKNOWN_ID = '00000000-0000-4000-8000-000000000000';

export class Client {
  constructor(
    readonly service: Service,
    readonly log: string[],
  ) {}

  send(method: string, path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.service.token}`, ...init.headers };
    return fetch(this.service.url + path, { ...init, method, headers });
  }

  post(path: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const init = { headers: { 'Content-Type': 'application/json', ...headers } };
    return this.send('POST', path, { ...init, body: JSON.stringify(body) });
  }

  async get<T = Record<string, unknown>>(path: string): Promise<T> {
    return body<T>(this.send('GET', path), 200);
  }

  submit(request: unknown): Promise<Scan> {
    return body<Scan>(this.post('/v1/scans', request), 202);
  }

  async events(id: string, headers: Record<string, string> = {}): Promise<ScanEvent[]> {
    const reply = await this.send('GET', `/v1/scans/${id}/events`, { headers });
    expect(reply.headers.get('Content-Type')).toBe('text/event-stream');
    const blocks = (await reply.text()).matchAll(/^event: (.*)\ndata: (.*)\nid: (.*)$/gm);
    return [...blocks].map(([, type, data, number]) => {
      const event = scanEventSchema.parse(JSON.parse(data!));
      expect(event).toMatchObject({ type, id: Number(number) });
      return event;
    });
  }

  async scan(request: unknown): Promise<Scan> {
    const { id } = await this.submit(request);
    await this.events(id);
    return this.get<Scan>(`/v1/scans/${id}`);
  }
}

export async function body<T>(pending: Promise<Response> | Response, status: number): Promise<T> {
  const reply = await pending;
  const text = await reply.text();
  expect(reply.status, text).toBe(status);
  return JSON.parse(text) as T;
}

export async function problem(
  pending: Promise<Response>,
  status: number,
  code: string,
): Promise<Problem & { headers: Headers }> {
  const reply = await pending;
  const parsed = problemSchema.parse(await body(reply, status));
  expect(reply.headers.get('Content-Type')).toBe('application/problem+json');
  expect(parsed).toMatchObject({ status, code });
  return { ...parsed, headers: reply.headers };
}

/** Starts a service on an empty store. It is stopped after the suite. */
export type Start = (options: Partial<ServiceOptions>) => Promise<Client>;

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-http-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function onBothBackEnds(suite: (start: Start) => void): void {
  for (const name of ['lmdb', 'PostgreSQL']) {
    describe.skipIf(name === 'PostgreSQL' && !hasPostgres)(`on ${name}`, () => {
      const folder = scratchFolder();
      const services: Service[] = [];
      let postgres: PostgresServer | undefined;
      beforeAll(async () => {
        if (name === 'PostgreSQL') postgres = await startPostgres();
      });
      afterAll(async () => {
        await Promise.all(services.map((service) => service.stop(0)));
        await postgres?.stop();
      });
      suite(async (options) => {
        const log: string[] = [];
        const service = await startService({
          port: 0,
          store: postgres
            ? { database: await postgres.createDatabase() }
            : { folder: mkdtempSync(join(folder, 'store-')) },
          secret: 'what the processes of a fleet share',
          env: { PATH: process.env['PATH'] },
          logTo: { write: (line) => log.push(line) },
          ...options,
        });
        services.push(service);
        return new Client(service, log);
      });
    });
  }
}
