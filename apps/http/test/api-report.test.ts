import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startService } from '../src/index.js';

it('the checked-in OpenAPI document is the one that is served', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-openapi-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const options = { port: 0, store: { folder }, concurrency: 0, logLevel: 'silent' } as const;
  const service = await startService(options);
  onTestFinished(() => service.stop());

  const headers = { Authorization: `Bearer ${service.token}` };
  const reply = await fetch(`${service.url}/openapi.json`, { headers });
  expect(reply.status).toBe(200);
  const text = `${JSON.stringify(await reply.json(), null, 2)}\n`;
  await expect(text, 'Run `npm run api`').toMatchFileSnapshot('../../../docs/api/openapi.json');
});
