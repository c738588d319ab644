// The test servers for PostgreSQL and Git are TypeScript, which Node 20 does not load.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compile } from '../../tools/compile.mjs';
import { root } from '../../tools/workspace.mjs';

const options = {
  entry: { 'test-servers': join(root, 'apps/http/test/servers.ts') },
  external: [/^@bug-hunter\//, 'pg'],
  tsconfig: join(root, 'tsconfig.base.json'),
};
await compile(join(root, 'evals'), options, { prune: false });

/** @type {typeof import('../../apps/http/test/servers.js')} */
const servers = await import(pathToFileURL(join(root, 'evals/dist/test-servers.js')).href);
export const { startGitServer, startPostgres } = servers;
