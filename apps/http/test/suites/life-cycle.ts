import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { Scan } from '@bug-hunter/scan-queue';
import type { ScanPage } from '@bug-hunter/scan-queue/internal';
import { body, problem, scratchFolder, type Client, type Start } from '../service.js';

export function lifeCycle(start: Start): void {
  describe('scans that no worker takes', () => {
    const path = scratchFolder();
    let api: Client;
    const act = (id: string, action: string) => api.send('POST', `/v1/scans/${id}/${action}`);
    const metrics = async () => (await api.send('GET', '/metrics')).text();
    beforeAll(async () => {
      const settings = { allowPaths: [path], limits: { maxQueued: 3 } };
      api = await start({ concurrency: 0, keepAliveMs: 20, settings });
    });
    beforeEach(async () => {
      for (const { id } of (await api.get<ScanPage>('/v1/scans')).scans) {
        await act(id, 'cancel');
        await api.send('DELETE', `/v1/scans/${id}`);
      }
    });

    it('makes one scan for one idempotency key, even at once', async () => {
      const key = { 'Idempotency-Key': 'nightly 1' };
      const replies = await Promise.all(
        [1, 2, 3, 4].map(() => api.post('/v1/scans', { path }, key)),
      );
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 202]);
      const { scans } = await api.get<ScanPage>('/v1/scans');
      expect(scans).toMatchObject([{ status: 'queued', request: { path } }]);
      for (const reply of replies) {
        expect(reply.headers.get('Location')).toBe(`/v1/scans/${scans[0]?.id}`);
        expect(await reply.json()).toEqual(scans[0]);
      }
      await problem(
        api.post('/v1/scans', { path, strict: true }, key),
        422,
        'idempotency-conflict',
      );
    });

    it('pages, filters, and refuses a scan beyond the limit', async () => {
      const ids: string[] = [];
      while (ids.length < 3) ids.unshift((await api.submit({ path })).id);
      const { headers } = await problem(api.post('/v1/scans', { path }), 429, 'queue-full');
      expect(headers.get('Retry-After')).toBe('30');
      const first = await api.get<ScanPage>('/v1/scans?limit=2');
      const second = await api.get<ScanPage>(`/v1/scans?limit=2&cursor=${first.nextCursor}`);
      expect([...first.scans, ...second.scans].map(({ id }) => id)).toEqual(ids);
      expect(second.nextCursor).toBeUndefined();
      await act(ids[1]!, 'cancel');
      expect(await api.get('/v1/scans?status=cancelled')).toMatchObject({
        scans: [{ id: ids[1] }],
      });
      expect(await metrics()).toContain('bug_hunter_scans{status="queued"} 2');
    });

    it('cancels, retries and deletes, and has no report meanwhile', async () => {
      const { id } = await api.submit({ path });
      const url = `/v1/scans/${id}`;
      const { headers } = await problem(api.send('GET', `${url}/report`), 409, 'scan-not-ended');
      expect(headers.get('Retry-After')).toBe('2');
      await problem(api.send('DELETE', url), 409, 'scan-not-ended');
      await problem(act(id, 'retry'), 409, 'not-retryable');
      expect(await body(act(id, 'cancel'), 200)).toMatchObject({ status: 'cancelled' });
      await problem(api.send('GET', `${url}/findings`), 409, 'no-report');
      expect(await body<Scan>(act(id, 'retry'), 202)).toMatchObject({ id, status: 'queued' });
      await act(id, 'cancel');
      expect((await api.send('DELETE', url)).status).toBe(204);
      await problem(api.send('GET', url), 404, 'scan-not-found');
    });

    it('keeps a quiet stream alive, and lets go of it when the client leaves', async () => {
      const url = `/v1/scans/${(await api.submit({ path })).id}/events`;
      expect((await api.send('HEAD', url)).status).toBe(200);
      const reply = await api.send('GET', url);
      for await (const part of reply.body!.pipeThrough(new TextDecoderStream())) {
        if (!part.includes(': keep-alive')) continue;
        expect(await metrics()).toContain('bug_hunter_event_streams 1');
        break;
      }
      await expect.poll(metrics, { timeout: 30_000 }).toContain('bug_hunter_event_streams 0');
    });

    it('ends open streams when it stops', async () => {
      const { id } = await api.submit({ path });
      const reply = await api.send('GET', `/v1/scans/${id}/events`);
      await api.service.stop();
      expect(await reply.text()).toContain('"status":"queued"');
    });
  });
}
