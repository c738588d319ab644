// Usage: node evals/service/conformance.mjs [--examples N] [--seed N] [--store NAME]
// Runs Schemathesis, from PATH or SCHEMATHESIS, against the service on each back end.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../../tools/workspace.mjs';
import { startGitServer } from './servers.mjs';
import { eachSetUp, scratch } from './set-ups.mjs';

// Left out: that every valid request succeeds, since allow-lists and a full queue refuse some.
const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
  'negative_data_rejection',
  'unsupported_method',
  'allow_header_conformance',
  'ignored_auth',
  'use_after_free',
];

const { values } = parseArgs({
  options: {
    examples: { type: 'string', default: '50' },
    seed: { type: 'string', default: '1' },
    store: { type: 'string' },
  },
});
const program = process.env.SCHEMATHESIS ?? 'schemathesis';
try {
  execFileSync(program, ['--version'], { stdio: 'inherit' });
} catch {
  console.error(`Cannot run ${program}. Run pip install schemathesis, or set SCHEMATHESIS.`);
  process.exit(2);
}

const files = {
  'app.js': "require('express')().get('/', (req, res) => res.send(eval(req.query.sum)));\n",
};
const git = await startGitServer();
const { url, folder: path } = git.add('app', files);
/** @param {string} name */
const fixture = (name) => readFileSync(join(root, `evals/benchmark/${name}.json`), 'utf8');
const fields = {
  path,
  url,
  manifest: fixture('public-manifest'),
  labels: fixture('private-labels'),
  runs: fixture('careful-runs'),
};

await eachSetUp(values.store, async ({ name, start }) => {
  // Nothing else is allowed, so no generated request can make the service reach another host.
  const allowed = ['--allow-path', path, '--allow-host', git.origin];
  // A short queue keeps the event streams short.
  const { server } = await start(allowed, 1, ['--max-queued', '2']);
  const completed = await server.scan({ url });
  const failed = await server.scan({ url, ref: 'nowhere' });
  if (completed.status !== 'completed') throw new Error(JSON.stringify(completed));
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'openapi.json'), JSON.stringify(await server.json('/openapi.json')));
  const flags = {
    url: server.url,
    header: `Authorization: Bearer ${server.token}`,
    checks: CHECKS.join(),
    'max-examples': values.examples,
    seed: values.seed,
    'max-redirects': 0,
    'request-timeout': 120,
    'suppress-health-check': 'all',
  };
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const env = {
    PATH: process.env.PATH,
    PYTHONDONTWRITEBYTECODE: '1',
    SCHEMATHESIS_HOOKS: join(root, 'evals/service/steer.py'),
    KNOWN_VALUES: JSON.stringify({ fields, ids: [completed.id, completed.id, failed.id] }),
  };
  const child = spawn(program, ['run', 'openapi.json', ...args], { cwd, env, stdio: 'inherit' });
  const [status] = await once(child, 'close');

  // The service's own count also holds the requests that Schemathesis does not judge.
  const metrics = await (await server.send('/metrics')).text();
  const counts = [...metrics.matchAll(/_count\{.*status="(\d+)"\} (\d+)/g)];
  /** @type {Record<string, number>} */
  const replies = {};
  for (const [, code = '', count] of counts) replies[code] = (replies[code] ?? 0) + Number(count);
  console.log(`${name}: replies by status`, replies);
  if (status !== 0 || Object.keys(replies).some((code) => code >= '500')) process.exitCode = 1;
}).finally(() => git.close());
