import { mkdirSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { UNKNOWN_ID, problem, scratchFolder, type Client, type Start } from '../service.js';

const JSON_TYPE = { 'Content-Type': 'application/json' };

export function guards(start: Start): void {
  describe('guards', () => {
    const folder = scratchFolder();
    const path = join(folder, 'allowed');
    let api: Client;
    beforeAll(async () => {
      mkdirSync(path);
      api = await start({ concurrency: 0, maxBodyBytes: 500, settings: { allowPaths: [path] } });
    });

    it('wants the token on every documented route but health', async () => {
      const { paths } = await api.get<{ paths: Record<string, object> }>('/openapi.json');
      const open: string[] = [];
      for (const [route, methods] of Object.entries(paths)) {
        for (const method of Object.keys(methods)) {
          const url = api.service.url + route.replace('{id}', UNKNOWN_ID);
          if ((await fetch(url, { method })).status !== 401) open.push(route);
        }
      }
      expect(Object.keys(paths)).toHaveLength(13);
      expect(open).toEqual(['/health']);
      expect(api.service.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    });

    it('documents patterns that match what it accepts', async () => {
      const { components } = await api.get<{ components: { schemas: never } }>('/openapi.json');
      const pattern =
        components.schemas['ScanRequest']['anyOf'][1]['properties']['path']['pattern'];
      expect(['/café', '/a\0'].map((text) => new RegExp(pattern, 'u').test(text))).toEqual([
        true,
        false,
      ]);
    });

    it('takes only the whole token', async () => {
      const { token } = api.service;
      const sent = (Authorization: string) =>
        api.send('GET', '/ready', { headers: { Authorization } });
      for (const wrong of [token, `Basic ${token}`, `Bearer ${token}x`, 'Bearer', 'Bearer é']) {
        const { headers } = await problem(sent(wrong), 401, 'unauthorized');
        expect(headers.get('WWW-Authenticate')).toBe('Bearer');
      }
      expect((await sent(`bearer ${token}`)).status).toBe(200);
    });

    it('answers an unknown route, id, method or media type with a problem', async () => {
      await problem(api.send('GET', '/v2/scans'), 404, 'route-not-found');
      for (const id of [UNKNOWN_ID, 'x', '%00', '%ff']) {
        for (const below of ['', '/report', '/findings', '/events']) {
          await problem(api.send('GET', `/v1/scans/${id}${below}`), 404, 'scan-not-found');
        }
      }
      const { headers } = await problem(api.send('PUT', '/v1/scans'), 405, 'method-not-allowed');
      expect(headers.get('Allow')).toBe('POST, GET, HEAD');
      const form = api.send('POST', '/v1/scans', { body: new URLSearchParams({ path }) });
      await problem(form, 415, 'unsupported-media-type');
    });

    it.each([
      ['', 'not JSON'],
      ['{"path":', 'not JSON'],
      ['{"path":7}', 'path: '],
      ['{"path":"/a\\u0000"}', 'path: '],
      ['{"path":"/a\\ud800"}', 'path: '],
      ['{"path":"/a","command":"id"}', '"command"'],
      ['{"path":"/a","baseUrl":"http://127.0.0.1"}', '"baseUrl"'],
      ['{"url":"http://127.0.0.1/a","ref":"--help"}', 'ref: '],
    ])('refuses the body %s', async (body, cause) => {
      const reply = api.send('POST', '/v1/scans', { body, headers: JSON_TYPE });
      expect((await problem(reply, 400, 'invalid-request')).detail).toContain(cause);
    });

    it.each(['limit=0', 'limit=x', 'status=done', 'cursor=x', 'source=%00', 'stauts=queued'])(
      'refuses the query %s',
      async (query) => {
        const reply = api.send('GET', `/v1/scans?${query}`);
        const { detail } = await problem(reply, 400, 'invalid-request');
        expect(detail).toContain(query.split('=')[0]);
      },
    );

    /** Sends the start of a request, and reads until the server ends the connection. */
    const raw = (headers: string, begun = ''): Promise<string> => {
      const socket = connect(Number(new URL(api.service.url).port), '127.0.0.1');
      const head = `POST /v1/scans HTTP/1.1\r\nAuthorization: Bearer ${api.service.token}`;
      socket.write(`${head}\r\nConnection: close\r\n${headers}\r\n\r\n${begun}`);
      return text(socket);
    };

    it.each([
      [413, 'Host: a\r\nContent-Length: 1000000000', ''],
      [413, 'Host: a\r\nTransfer-Encoding: chunked', `200\r\n${' '.repeat(512)}\r\n`],
      [400, 'Host: a\r\nBad Name: 1', ''],
      [400, 'Host: a b', ''],
    ])('answers %i to %j without waiting for more', async (status, headers, begun) => {
      const reply = await raw(headers, begun);
      expect(reply).toContain(`HTTP/1.1 ${status} `);
      expect(reply).toContain('application/problem+json');
    });

    it("keeps to the operator's folders, hosts and names", async () => {
      symlinkSync(folder, join(path, 'link'), 'junction');
      for (const outside of [folder, `${path}/..`, join(path, 'link')]) {
        await problem(api.post('/v1/scans', { path: outside }), 403, 'path-not-allowed');
      }
      const url = `${api.service.url}/a.git`;
      await problem(api.post('/v1/scans', { url }), 403, 'host-not-allowed');
      for (const name of ['worker', 'verification']) {
        await problem(
          api.post('/v1/scans', { path, [name]: 'constructor' }),
          422,
          'unknown-setting',
        );
      }
      expect(await api.get('/v1/scans')).toEqual({ scans: [] });
    });

    it('repeats no credentials, and labels metrics with nothing of a request', async () => {
      const url = `${api.service.url.replace('//', '//me:hunter2@')}/a.git`;
      const replies = await Promise.all([
        ...[{ url }, { path: url }, { url, ref: url }, { path, [url]: 1 }].map((request) =>
          api.post('/v1/scans', request),
        ),
        api.send('POST', '/v1/scans', { body: `{"url":${url}}`, headers: JSON_TYPE }),
        api.send('GET', `/v1/scans?source=${url}`),
        api.send('GET', `/v1/scans/${encodeURIComponent(url)}`),
        api.send('PROPFIND', `/${url}`),
      ]);
      const metrics = await (await api.send('GET', '/metrics')).text();
      const all = [...(await Promise.all(replies.map((one) => one.text()))), ...api.log, metrics];
      expect(all.join()).not.toContain('hunter2');
      expect(all.join()).not.toContain(api.service.token);
      expect(metrics).toContain('_count{method="OTHER",route="unknown",status="404"} 1');
      expect(metrics).toContain('_count{method="GET",route="/v1/scans/:id",status="404"}');
      expect(api.log.map((line) => JSON.parse(line))).toContainEqual(
        expect.objectContaining({ request: replies[0]?.headers.get('X-Request-Id'), status: 403 }),
      );
    });
  });
}
