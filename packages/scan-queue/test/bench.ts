import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, vi } from 'vitest';
import { openScanQueue } from '../src/index.js';
import type { QueueOptions, Scan, ScanEvent, ScanQueue } from '../src/index.js';
import type { WorkOptions } from '../src/internal.js';
import { startGitServer, type GitServer } from './git-server.js';
import { hasPostgres, startPostgres, type PostgresServer } from './postgres-server.js';

export const BUGGY = `const express = require('express');
const { exec } = require('child_process');
express().get('/', (req, res) => exec('ls ' + req.query.dir, () => res.end()));
`;

export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-queue-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** At a lower priority, a scan would starve beside the other tests. */
export function atFullPriority({ settings, ...rest }: QueueOptions): QueueOptions {
  return { ...rest, settings: { ...settings, limits: { niceness: 0, ...settings?.limits } } };
}

export async function open(options: QueueOptions): Promise<ScanQueue> {
  const queue = await openScanQueue({ secret: 'what a fleet shares', ...atFullPriority(options) });
  onTestFinished(() => queue.close());
  return queue;
}

export function workOptions(changes: WorkOptions = {}): WorkOptions {
  const env = { PATH: process.env['PATH'], ...changes.env };
  return { workDir: changes.workDir ?? temporaryFolder(), ...changes, env };
}

export async function gitServer(): Promise<GitServer> {
  const server = await startGitServer();
  onTestFinished(() => server.close());
  return server;
}

export async function follow(queue: ScanQueue, id: string, after?: number): Promise<ScanEvent[]> {
  const events: ScanEvent[] = [];
  for await (const event of queue.events(id, { after })) events.push(event);
  return events;
}

export async function statuses(queue: ScanQueue, id: string): Promise<string[]> {
  return (await follow(queue, id)).flatMap((one) => (one.type === 'status' ? [one.status] : []));
}

export async function ended(queue: ScanQueue, id: string): Promise<Scan> {
  await follow(queue, id);
  return queue.get(id);
}

export function until<T>(check: () => T | Promise<T>): Promise<unknown> {
  return vi.waitUntil(check, { timeout: 90_000, interval: 25 });
}

export async function refused(pending: Promise<unknown>, code: string): Promise<void> {
  await expect(pending).rejects.toMatchObject({ code, hint: expect.any(String) });
}

/** One cluster for the enclosing suite. */
export function withPostgres(): () => PostgresServer {
  let server: PostgresServer;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server?.stop());
  return () => server;
}

export const ON_POSTGRES = hasPostgres ? 'on PostgreSQL' : 'on PostgreSQL (it is not installed)';

export function onBothStores(
  suite: (newStore: () => Promise<QueueOptions['store']>) => void,
): void {
  describe('embedded', () => suite(async () => ({ folder: temporaryFolder() })));
  describe.skipIf(!hasPostgres)(ON_POSTGRES, () => {
    const postgres = withPostgres();
    suite(async () => ({ database: await postgres().createDatabase() }));
  });
}
