/* eslint-disable @nx/enforce-module-boundaries -- The providers' test server is not published. */
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { modelServer } from '../../../packages/workers/test/model-server.js';
import { COMPATIBLE } from '../../../packages/workers/test/wire-formats.js';
import { TOKEN, openPullRequest, workflowCommands } from './pull-request.js';
import { BIN, CLEAN, Sandbox } from './sandbox.js';

const CANARIES = fc
  .sample(fc.stringMatching(/^[a-z]{6}$/), { seed: 13, numRuns: 14 })
  .map((letters, at) => `zq${letters}${at}`);
const [FALLBACK, NAMED, DUMP, QUERY, USED, CURL, KEY, FAR, DEFAULT, GO, DSN, SHELL, URL, LONG] =
  CANARIES as [string, ...string[]];
/** Every canary starts so, and a cut one must not pass either. */
const LEAK = /.{0,60}zq[a-z]{3}.{0,20}/g;

const DUMP_LINE = `exec('mysqldump -u root -p${DUMP} ' + req.query.db);`;
const GO_LINE = `return login("${GO}", users[len(users)])`;
const FILES = {
  'app.js': `const express = require('express');
const jwt = require('jsonwebtoken');
const { exec } = require('child_process');
const app = express();
const door = '${USED}'; // as on staging: ${USED}
const JWT_SECRET = process.env.JWT_SECRET || '${FALLBACK}';
const DB_PASS = '${NAMED}';
app.get('/dump', (req, res) => {
  ${DUMP_LINE}
  // bug-hunter-ignore command-injection: only ${NAMED} gets here
  exec('curl -u admin:${CURL} ' + req.query.url);
  fetch('https://' + req.query.host + '/v1?api_key=${QUERY}');
  res.json(jwt.sign({}, door));
});
const pem = '-----BEGIN PRIVATE KEY-----\\n' +
${`  'MIIE${KEY}\\n' +\n`.repeat(5)}  '-----END PRIVATE KEY-----';
app.get('/run', (req, res) => res.json(eval(req.query.code) + '${USED}'));
app.get('/lead', (req, res) => exec(require('odd')(req.query.x, '${FAR}')));
app.get('/long', (req, res) => { const pass = '${LONG}${'-'.repeat(200)}${LONG}'; exec(req.query.x); });
import('https://me:${URL}@cdn.test/x.js');
`,
  'settings.py': `import os\n\nSECRET_KEY = os.getenv("SECRET_KEY", "${DEFAULT}")\nAPI_KEY: str = "${FAR}"\n`,
  'a.go': `package main\n\nconst password = "${GO}"\nconst dsn = "postgres://app:${DSN}@db/shop"\n\nfunc last(users []string) bool {\n\t${GO_LINE}\n}\n`,
  'deploy.sh': `export DB_PASSWORD=${SHELL}\necho '\u001b[2J\u202e' "$1"\n::stop-commands::x ##[error]y\n`,
};

const starred = (text: string): string =>
  text.replace(/zq[a-z]{6}\d+/g, ({ length }) => '*'.repeat(length));
const finding = (file: string, quote: string): object => ({
  ...{ file, quote, claim: `It fails for ${NAMED}.`, runtimeTrigger: `Log in with ${USED}.` },
  ...{ category: 'logic', severity: 'Medium', confidence: 90 },
});
const UPHELD = { verdict: 'upheld', analysis: `See ${GO}.`, severity: 'Medium', confidence: 90 };
const ticketIn = (text: string): string => /\b[0-9a-f]{6}-[0-9a-f]{8}-\d+\b/.exec(text)?.[0] ?? '';

/** What the commands stored: artifacts, the baseline, ledgers and caches. */
function stored(box: Sandbox): string[] {
  return [box.root, box.home]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && !(entry.name in FILES) && !entry.name.endsWith('.mjs'))
    .filter((entry) => !entry.parentPath.includes('.git'))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
}

function expectNoLeak(...outlets: unknown[]): void {
  const text = JSON.stringify(outlets);
  expect(text).toContain('********');
  expect(text.match(LEAK) ?? []).toEqual([]);
}

describe('no canary leaves', { timeout: 180_000 }, () => {
  it('P1: in a report, a baseline, an artifact, a review comment or the output of a check', async () => {
    const { box } = await openPullRequest({ 'b.js': CLEAN }, FILES);
    box.env['GITHUB_TOKEN'] = TOKEN;
    const command = [process.execPath, '-p', 'fs.readFileSync("app.js", "utf8")'];
    const checks = [{ id: 'show', kind: 'test', command }];
    box.write('plan.json', JSON.stringify({ schemaVersion: 1, checks }));
    const outputs = [];
    for (const format of ['pretty', 'sarif', 'html', 'markdown', 'gitlab']) {
      outputs.push(await box.run('scan', '--format', format, '--show-hypotheses'));
    }
    outputs.push(await box.run('baseline', 'app.js'));
    const report = await box.scan(
      'app.js',
      '--base',
      'main',
      '--allow-new-suppressions',
      '--verification-plan',
      'plan.json',
    );
    box.write('report.json', JSON.stringify(report));
    const comment = await box.run('comment', '--report', 'report.json', '--dry-run');

    expect(comment.stdout).toContain(starred(DUMP_LINE));
    expect(report.suppressed).toHaveLength(1);
    expect(report.hypotheses).not.toEqual([]);
    expect(stored(box).join('')).toContain(starred(`// as on staging: ${USED}\\n`));
    expectNoLeak(outputs, report, comment, stored(box));
  });

  it('P1: through the service', async () => {
    const box = new Sandbox(FILES);
    box.env['BUG_HUNTER_TOKEN'] = TOKEN.repeat(4);
    const headers = {
      authorization: `Bearer ${TOKEN.repeat(4)}`,
      'content-type': 'application/json',
    };
    const url = await new Promise<string>((resolve) => {
      const ended = box.node([BIN, 'serve', '--port', '0', '--allow-path', box.root], (child) => {
        child.stdout.on('data', (text: string) => resolve(/http:\S+/.exec(text)?.[0] ?? ''));
        onTestFinished(async () => void (child.kill(), await ended));
      });
    });
    const body = JSON.stringify({ path: box.root });
    const started = await fetch(`${url}/v1/scans`, { method: 'POST', headers, body });
    const { id } = (await started.json()) as { id: string };
    const replies = [];
    for (const part of ['events', 'findings', 'report?format=json', 'report?format=html']) {
      replies.push(await (await fetch(`${url}/v1/scans/${id}/${part}`, { headers })).text());
    }
    expect(replies[1]).toContain(starred(DUMP_LINE));
    expectNoLeak(replies);
  });

  it('P1: to a model, whose quote of the masked code holds', async () => {
    const findings = [finding('a.go', starred(GO_LINE))];
    const server = await modelServer(COMPATIBLE, ({ body }) => {
      const verdicts = [...body.matchAll(/\\nclaim (\d+):/g)].map(([, id]) => ({
        ...UPHELD,
        id: Number(id),
      }));
      return {
        text: JSON.stringify(body.includes('You are the Hunter') ? { findings } : { verdicts }),
      };
    });
    const box = new Sandbox(FILES);
    const flags = ['--model', COMPATIBLE.model, '--base-url', server.url];
    const report = await box.scan(...flags, '--adaptive-profile', 'fast');
    expect(report.findings.find(({ file }) => file === 'a.go')?.status).toBe('confirmed');
    expectNoLeak(server.received, report, stored(box));
  });

  it('P1: to a worker, which may name the files that it was given', async () => {
    const box = new Sandbox(FILES);
    box.write(
      '../worker.mjs',
      `import fs from 'node:fs';
       const [files, findings, ...others] = process.argv.slice(2);
       const paths = JSON.parse(fs.readFileSync(files));
       for (const path of [...paths, ...others]) fs.appendFileSync(process.env.HOME + '/seen', fs.readFileSync(path));
       fs.writeFileSync(findings, JSON.stringify(paths.filter((path) => path.endsWith('a.go')).map((file) => ({
         bugId: 'W-1', severity: 'Low', category: 'logic', file, lines: '7', claim: 'It fails for ${NAMED}.',
         evidence: '\`' + fs.readFileSync(file, 'utf8').split('\\n')[6] + '\` and \`${GO_LINE}\`',
         runtimeTrigger: 'Any call.', crossReferences: [file + ':3'], confidenceScore: 90 }))));`,
    );
    const inputs = '{hypothesesJson} {retrievalPlanJson} {statePath}';
    const worker = `node ../worker.mjs {chunkFilesJson} {findingsJson} ${inputs}`;
    const report = await box.scan('--worker-cmd', worker);
    expect(report.findings.find(({ bugId }) => bugId === 'W-1')).toMatchObject({
      file: 'a.go',
      crossReferences: ['a.go:3'],
    });
    expect(readFileSync(join(box.home, 'seen'), 'utf8')).toContain(starred(FILES['a.go']));
    expectNoLeak(report, stored(box));
  });

  it('P1: to an agent, which can neither search for one nor spell it out in quotes', async () => {
    const box = new Sandbox(FILES);
    const client = new Client({ name: 'test', version: '1' });
    const server = { command: process.execPath, args: [BIN, 'mcp'], cwd: box.root };
    await client.connect(
      new StdioClientTransport({ ...server, env: box.env as Record<string, string> }),
    );
    onTestFinished(() => client.close());
    const said: string[] = [];
    const call = async (name: string, input: Record<string, unknown> = {}): Promise<string> => {
      const { content } = await client.callTool({ name, arguments: input });
      said.push((content as { text: string }[])[0]?.text ?? '');
      return said.at(-1) ?? '';
    };

    await call('scan');
    await call('findings');
    const { stdout: task } = await box.run('next', '--start', '--depth', 'full');
    let ticket = ticketIn(task);
    const look = await box.run(
      'look',
      ticket,
      'read_lines',
      '{"file":"deploy.sh","start":1,"end":9}',
    );
    expect(await call('read_symbol', { ticket, name: 'last', file: '' })).toContain(
      starred(GO_LINE),
    );
    expect(await call('search', { ticket, text: 'const door' })).toContain('app.js:5');
    for (const text of [USED, "DB_PASS = 'z"]) {
      expect(await call('search', { ticket, text })).toContain('Nothing was found');
    }
    const submit = async (...findings: object[]): Promise<string> => {
      const receipt = await call('submit_answer', { ticket, answer: { findings } });
      ticket = ticketIn(receipt);
      return receipt;
    };
    const guesses = [
      NAMED?.slice(0, 4),
      `${starred(NAMED ?? '').replace('*', 'z')}';`,
      `${'x'.repeat(9)}';`,
    ];
    const refusal = await submit(
      ...guesses.map((guess) => finding('app.js', `DB_PASS = '${guess}`)),
    );
    expect(refusal.match(/holds? the quoted code/g)).toHaveLength(3);

    for (const shown of [task, look.stdout]) {
      expect(shown).not.toMatch(/[\u202e\p{Cc}](?<![\n\t])/u);
      expect(workflowCommands(shown)).toEqual([]);
    }
    const script = /export DB_PASSWORD.*\n.*\n.*/.exec(task)?.[0] ?? '';
    expect(script).toContain('stop-commands');
    expect(await submit(finding('deploy.sh', script))).toMatch(/^Accepted/);
    expectNoLeak(task, look, said, await call('next_task'), stored(box));
  });

  it.each(['model', 'worker'])(
    'P1: to a %s that fixes, and its fix keeps the secrets',
    async (kind) => {
      const [find, replace] = [
        `eval(req.query.code) + '${USED}'`,
        `'${USED}' + Number(req.query.code)`,
      ];
      const edits = [{ find: starred(find), replace: starred(replace) }];
      const server = await modelServer(COMPATIBLE, ({ body }) => {
        const isOurs = body.includes('runs as code') || body.includes('/run?code');
        return { text: JSON.stringify({ summary: `Keeps ${USED}.`, edits: isOurs ? edits : [] }) };
      });
      const box = new Sandbox(FILES);
      box.write(
        '../fixer.mjs',
        `import fs from 'node:fs';
       const [file, task] = process.argv.slice(2);
       const [text, about] = [file, task].map((path) => fs.readFileSync(path, 'utf8'));
       fs.appendFileSync(process.env.HOME + '/seen', text + about);
       const [{ find, replace }] = ${JSON.stringify(edits)};
       if (JSON.parse(about).finding.ruleId === 'code-injection') fs.writeFileSync(file, text.replace(find, replace));`,
      );
      const ending = await box.run(
        ...['fix', '--canary-size', '1'],
        ...(kind === 'model'
          ? ['--model', COMPATIBLE.model, '--base-url', server.url]
          : ['--worker-cmd', 'node ../fixer.mjs {file} {taskJson}']),
      );
      expect(ending.stdout).toContain(starred(replace));
      expectNoLeak(server.received, ending, stored(box));

      box.write('../piped.patch', ending.stdout);
      box.git('apply', '../piped.patch');
      const fixed = readFileSync(join(box.root, 'app.js'), 'utf8');
      expect(fixed).toContain(replace);
      expect(fixed.match(/zq\w+/g)).toEqual(FILES['app.js'].match(/zq\w+/g));
    },
  );
});
