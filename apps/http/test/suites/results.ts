import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { entryPointSchema, reportSchema, type Finding } from '@bug-hunter/contracts/internal';
import { REPORT_FORMATS, renderReport } from '@bug-hunter/reporters';
import type { Scan } from '@bug-hunter/scan-queue';
import { commit, git as runGit, startGitServer, type GitServer } from '../servers.js';
import { body, problem, type Client, type Start } from '../service.js';

const route = (sink: string): string => `const app = require('express')();
app.get('/', (req, res) => {
  ${sink};
});
`;

export function results(start: Start): void {
  describe('a scan of a Git URL', () => {
    let git: GitServer;
    let api: Client;
    let scan: Scan;
    beforeAll(async () => {
      git = await startGitServer();
      const injection = route("require('child_process').exec(req.query.cmd)");
      const { folder } = git.add('shop', { 'lib/run.js': injection });
      runGit(folder, ['checkout', '-qb', 'topic']);
      commit(folder, { 'library.js': route('res.redirect(req.query.to)') });
      // At a lower priority, other tests would starve these scans.
      const settings = { allowHosts: [git.origin], limits: { niceness: 0 } };
      api = await start({ concurrency: 1, settings });
      const url = `${git.origin.replace('//', '//me:hunter2@')}/shop`;
      scan = await api.scan({ url, ref: 'topic', base: 'main' });
    });
    afterAll(() => git.close());

    it('completes, and its credentials reach no reply or log', async () => {
      expect(scan).toMatchObject({ status: 'completed', verdict: 'findings', attempts: 1 });
      expect(scan.request).toEqual({ url: `${git.origin}/shop`, ref: 'topic', base: 'main' });
      const seen = [await api.get(`/v1/scans/${scan.id}/report`), await api.events(scan.id)];
      expect(JSON.stringify([seen, api.log])).not.toContain('hunter2');
      await problem(api.send('POST', `/v1/scans/${scan.id}/cancel`), 409, 'scan-ended');
    });

    it('replays its events after Last-Event-ID, and then says that none is left', async () => {
      const events = await api.events(scan.id);
      const statuses = events.flatMap((event) => (event.type === 'status' ? [event.status] : []));
      expect(statuses).toEqual(['queued', 'running', 'completed']);
      expect(events.length).toBeGreaterThan(statuses.length);
      expect(await api.events(scan.id, { 'Last-Event-ID': '2' })).toEqual(events.slice(2));
      const headers = { 'Last-Event-ID': String(events.length) };
      expect((await api.send('GET', `/v1/scans/${scan.id}/events`, { headers })).status).toBe(204);
    });

    it('gives every format, and HTML in an origin of its own', async () => {
      const url = `/v1/scans/${scan.id}/report`;
      const report = await api.get<never>(url);
      reportSchema.parse(report);
      for (const format of REPORT_FORMATS) {
        const reply = await api.send('GET', `${url}?format=${format}`);
        expect(await reply.text()).toBe(renderReport(report, format));
      }
      const { headers } = await api.send('GET', `${url}?format=html`);
      expect(headers.get('Content-Type')).toBe('text/html; charset=utf-8');
      expect(headers.get('Content-Security-Policy')).toMatch(
        /^sandbox allow-scripts; default-src 'none';/,
      );
      await problem(api.send('GET', `${url}?format=xml`), 400, 'invalid-request');
    });

    it.each([
      ['', ['lib/run.js', 'library.js']],
      ['minSeverity=high', ['lib/run.js']],
      ['severity=Medium', ['library.js']],
      ['file=lib', ['lib/run.js']],
      ['file=library.js', ['library.js']],
      ['ruleId=open-redirect', ['library.js']],
      ['cwe=CWE-78&category=security', ['lib/run.js']],
      ['new=true', ['library.js']],
      ['status=dismissed', []],
      ['minConfidence=100', []],
      ['limit=1&cursor=1', ['library.js']],
    ])('lists the findings for "%s"', async (query, files) => {
      const page = await api.get<{ findings: Finding[] }>(`/v1/scans/${scan.id}/findings?${query}`);
      expect(page.findings.map(({ file }) => file)).toEqual(files);
    });

    it.each([
      ['', ['lib/run.js', 'library.js']],
      ['access=user,public&method=get&kind=http', ['lib/run.js', 'library.js']],
      ['access=user&access=role', []],
      ['method=POST', []],
      ['path=/other&path=/', ['lib/run.js', 'library.js']],
      ['file=lib', ['lib/run.js']],
      ['limit=1&cursor=1', ['library.js']],
    ])('lists the entry points for "%s"', async (query, files) => {
      const url = `/v1/scans/${scan.id}/routes?${query}`;
      const { entryPoints } = await api.get<{ entryPoints: unknown[] }>(url);
      expect(entryPoints.map((one) => entryPointSchema.parse(one).handler.file)).toEqual(files);
    });

    it('refuses an access that no entry point could have, and names those there are', async () => {
      const reply = api.send('GET', `/v1/scans/${scan.id}/routes?access=admin`);
      expect((await problem(reply, 400, 'invalid-request')).detail).toMatch(/access.*public.*role/);
    });

    it('refuses a CWE that no finding could have, in place of an empty list', async () => {
      const reply = await api.send('GET', `/v1/scans/${scan.id}/findings?cwe=78`);
      expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('CWE-78')]);
    });

    it('says why a scan failed, and gives no report for it', async () => {
      const failed = await api.scan({ url: `${git.origin}/shop`, ref: 'nowhere' });
      expect(failed.status).toBe('failed');
      expect(failed.error?.message).toContain('nowhere');
      await problem(api.send('GET', `/v1/scans/${failed.id}/report`), 409, 'no-report');
    });

    it('scores a stored scan, and a runs file', async () => {
      const head = { schemaVersion: 1, suiteId: 'demo' };
      const manifest = JSON.stringify({ ...head, cases: [{ id: 'shop' }] });
      const findings = [{ labelId: 'a', file: 'lib/run.js', lines: '3', category: 'security' }];
      const publicManifestSha256 = createHash('sha256').update(manifest).digest('hex');
      const labels = { ...head, publicManifestSha256, cases: [{ id: 'shop', findings }] };
      const score = (request: object) => api.post('/v1/benchmark/score', request);
      const scans = [{ caseId: 'shop', scanId: scan.id }];
      expect(await body(score({ manifest, labels, scans }), 200)).toMatchObject({
        aggregate: { precision: 0.5, recall: 1 },
      });
      const changed = score({ manifest: `${manifest}\n`, labels, scans });
      expect((await problem(changed, 422, 'cannot-score')).detail).toContain('does not match');

      const read = (name: string) =>
        readFileSync(new URL(`../../../../evals/benchmark/${name}.json`, import.meta.url), 'utf8');
      const suite = { manifest: read('public-manifest'), labels: read('private-labels') };
      expect(await body(score({ ...suite, runs: read('careful-runs') }), 200)).toMatchObject({
        ok: true,
        aggregate: { precision: 0.875, recall: 0.875 },
      });
    });
  });
}
