import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { routes } from '@bug-hunter/engine';
import { expect, onTestFinished, test } from 'vitest';

const folder = fileURLToPath(new URL('../route-lists', import.meta.url));
/** One that has the packages of `requirements.txt`. */
const python = process.env['ROUTE_LISTS_PYTHON'];

interface Listed {
  method: string;
  path: string;
  /** The answers to nobody, to a member and to an administrator. */
  statuses: number[];
}

async function expectSameRoutes(name: string, program: string, ...args: string[]): Promise<void> {
  const output = execFileSync(program, [...args, name], { cwd: folder, stdio: 'pipe' });
  const real = (JSON.parse(output.toString()) as Listed[])
    // Frameworks add these by themselves.
    .filter(({ method }) => method !== 'HEAD' && method !== 'OPTIONS')
    .map(({ method, path, statuses }) => {
      return `${method} ${path} ${['public', 'user', 'role'][statuses.indexOf(200)] ?? 'broken'}`;
    });
  const cwd = mkdtempSync(join(tmpdir(), 'route-lists-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(join(folder, 'fixtures', name), cwd, { recursive: true });
  const { entryPoints } = (await routes({ cwd, env: {}, cache: false })).artifact;
  const mapped = entryPoints.map(({ method = '', path, access }) => `${method} ${path} ${access}`);
  expect(real.length).toBeGreaterThan(3);
  expect(mapped.sort()).toEqual([...new Set(real)].sort());
}

test.each(['express', 'fastify', 'hono', 'koa'])('the map is what %s lists and answers', (name) =>
  expectSameRoutes(name, process.execPath, 'list.mjs'),
);

test.runIf(python).each(['aiohttp', 'django', 'fastapi', 'flask'])(
  'the map is what %s lists and answers',
  (name) => expectSameRoutes(name, python ?? '', '-B', 'list.py'),
);
