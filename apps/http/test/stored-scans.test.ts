import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { REPORT_FORMATS } from '@bug-hunter/reporters';
import { startService } from '../src/index.js';
import { Client, problem, scratchFolder } from './service.js';

const SAMPLE = '../../../packages/scan-queue/test/fixtures/formats/embedded-store.v1/scans.mdb.gz';
const SCAN = '/v1/scans/1807536f-ea45-4664-bedd-cf553f678fe7';
const folder = scratchFolder();

it('gives every format of a report with no map, and never calls its map empty', async () => {
  writeFileSync(
    join(folder, 'scans.mdb'),
    gunzipSync(readFileSync(new URL(SAMPLE, import.meta.url))),
  );
  const options = { port: 0, store: { folder }, concurrency: 0, logLevel: 'silent' } as const;
  const api = new Client(await startService(options), []);
  onTestFinished(() => api.service.stop());
  for (const format of REPORT_FORMATS) {
    const reply = await api.send('GET', `${SCAN}/report?format=${format}`);
    expect([reply.status, await reply.text()]).toEqual([200, expect.stringContaining('app.js')]);
  }
  await problem(api.send('GET', `${SCAN}/routes`), 409, 'no-map');
});
