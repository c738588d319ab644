import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const GIT_ENV = {
  PATH: process.env['PATH'],
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
};

type Files = Readonly<Record<string, string | Uint8Array>>;

export function git(folder: string, args: string[], input?: string): string {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const options = { cwd: folder, env: GIT_ENV, input, stdio: 'pipe' } as const;
  return String(execFileSync('git', [...author, ...args], options)).trim();
}

export function writeFiles(folder: string, files: Files): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Commits the files, in a new repository with the branch `main` if there is none. */
export function commit(folder: string, files: Files): string {
  writeFiles(folder, files);
  git(folder, ['init', '--quiet', '--template=', '--initial-branch=main']);
  git(folder, ['add', '--all']);
  git(folder, ['commit', '--quiet', '--message=Change']);
  return git(folder, ['rev-parse', 'HEAD']);
}

export interface GitServer {
  /** Such as http://127.0.0.1:1234: an entry for `allowHosts`. */
  origin: string;
  /** Every path that was asked for. */
  requests: string[];
  /** A new repository with one commit on `main`. */
  add(name: string, files: Files): { url: string; folder: string; commit: string };
  /** Sees each request first, and gives true when it has taken it over. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  close(): Promise<void>;
}

function serveGit(root: string, request: IncomingMessage, response: ServerResponse): void {
  const { pathname, search } = new URL(request.url ?? '/', 'http://git');
  const { headers } = request;
  const env = {
    ...GIT_ENV,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: headers['git-protocol']?.toString(),
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: headers['content-type'],
    HTTP_CONTENT_ENCODING: headers['content-encoding'],
  };
  const backEnd = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(backEnd.stdin).on('error', () => undefined);
  response.on('close', () => backEnd.stdin.destroy());
  const chunks: Buffer[] = [];
  backEnd.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  backEnd.stdout.on('end', () => {
    const reply = Buffer.concat(chunks);
    const end = reply.indexOf('\r\n\r\n');
    const lines = reply
      .subarray(0, end)
      .toString()
      .matchAll(/^([\w-]+): (.*)/gm);
    const { Status = '200', ...rest } = Object.fromEntries([...lines].map((one) => one.slice(1)));
    response.writeHead(parseInt(Status), rest).end(reply.subarray(end + 4));
  });
}

/** `git http-backend` on loopback. */
export async function startGitServer(): Promise<GitServer> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-git-')));
  const server = createServer((request, response) => {
    self.requests.push(request.url ?? '');
    if (!self.intercept?.(request, response)) serveGit(root, request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const self: GitServer = {
    origin,
    requests: [],
    add(name, files) {
      const folder = join(root, name);
      return { url: `${origin}/${name}`, folder, commit: commit(folder, files) };
    },
    async close() {
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
      rmSync(root, { recursive: true, force: true });
    },
  };
  return self;
}
