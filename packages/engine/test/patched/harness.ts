import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { applyFixes } from '@bug-hunter/fixer';
import { expect, onTestFinished } from 'vitest';
import { fix } from '../../src/index.js';
import { Project } from '../project.js';

const INSTALLED = fileURLToPath(new URL('../../../../node_modules', import.meta.url));
const ANSWER_MS = 30_000;

/** The query of a GET, or with `json` or the text of a `file` to upload for a POST. */
export type Request = Record<string, unknown>;

export interface Repaired {
  /** A file of the application that serves `PATH`, which is replaced by a path of its own. */
  source: string;
  /** Each gets the same answer before and after the patch, and the first one a 200. */
  ordinary: Request[];
  /** The status of that first answer, where it is not 200. */
  works?: number;
  /** The answer to each holds `shows` before the patch, and not after. */
  triggers: Request[];
  shows: string;
  /** The status of those answers after the patch. */
  status: number;
  /** What an answer means, where other bytes may mean the same. */
  read?(body: string): string;
}

export interface Declined {
  source: string;
  declined: RegExp;
}

export type Case = Repaired | Declined;

export interface Application {
  /** It loads every file in `cases/`, listens on loopback, and prints its port. */
  command: string[];
  files: Record<string, string>;
  extension: string;
  /** From the name in the application to a package of ours, or to an absolute path. */
  packages?: Record<string, string>;
  env?: Record<string, string>;
}

/** Runs the application, fixes it, runs it again, and holds each case to its promise. */
export async function expectFixes(app: Application, cases: Record<string, Case>): Promise<void> {
  const all = Object.entries(cases).map(([name, one], at) => {
    return { ...one, name, path: `/case${at}`, file: `cases/case${at}${app.extension}` };
  });
  const project = new Project({
    ...app.files,
    ...Object.fromEntries(
      all.map(({ file, source, path }) => [file, source.replaceAll('PATH', path)]),
    ),
  });
  for (const [name, target] of Object.entries(app.packages ?? {})) {
    const link = join(project.root, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target.startsWith('/') ? target : join(INSTALLED, target), link, 'junction');
  }
  const [before, { report, changes, root }] = await Promise.all([
    start(app, project.root),
    fix({ ...project.options, confidenceThreshold: 0, canarySize: 99 }),
  ]);
  applyFixes(root, changes);
  const after = await start(app, root);

  for (const one of all) {
    const outcomes = report.outcomes.filter(({ file }) => file === one.file);
    const told = [
      ...new Set(
        outcomes.map(({ status, detail }) =>
          status === 'fixed' ? status : `${status}: ${detail}`,
        ),
      ),
    ];
    const patched = changes.find(({ path }) => path === one.file)?.after;
    const label = `${one.name}\n${patched ?? ''}`;
    if ('declined' in one) {
      expect.soft(told, label).toEqual([expect.stringMatching(one.declined)]);
      expect.soft(patched, label).toBeUndefined();
      continue;
    }
    expect.soft(told, label).toEqual(['fixed']);
    if (patched === undefined) continue;
    const { read = (body) => body, works = 200 } = one;
    for (const [at, request] of one.ordinary.entries()) {
      const [was, is] = [await before(one.path, request), await after(one.path, request)];
      if (at === 0) expect.soft(was, label).toMatchObject({ status: works });
      expect
        .soft([is.status, read(is.body)], `${JSON.stringify(request)} ${label}`)
        .toEqual([was.status, read(was.body)]);
    }
    for (const request of one.triggers) {
      const [was, is] = [await before(one.path, request), await after(one.path, request)];
      expect.soft(was.body, label).toContain(one.shows);
      expect.soft(is.body, label).not.toContain(one.shows);
      expect.soft(is.status, label).toBe(one.status);
    }
    expect.soft((await after(one.path, one.ordinary[0] ?? {})).status, label).toBe(works);
  }
}

type Ask = (path: string, request: Request) => Promise<{ status: number; body: string }>;

/** A request that hangs, or that finds the process gone, fails the test with what that printed. */
async function start(
  { command: [program = '', ...args], env }: Application,
  cwd: string,
): Promise<Ask> {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (text) => (log = `${log}${text}`.slice(-2000)));
  const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
  if (child.exitCode !== null) throw new Error(`The application does not start:\n${log}`);
  return async (path, { json, file, ...query }) => {
    const url = new URL(path, `http://127.0.0.1:${Number(String(printed))}`);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat()) url.searchParams.append(name, String(value));
    }
    const body = typeof json === 'string' ? json : JSON.stringify(json);
    const form = new FormData();
    form.set('file', new Blob([String(file)]), 'upload.txt');
    const upload = file !== undefined && { method: 'POST', body: form };
    const post = body && { method: 'POST', body, headers: { 'content-type': 'application/json' } };
    try {
      const response = await fetch(url, {
        ...post,
        ...upload,
        redirect: 'manual',
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      // What a redirect says is its target, which is never visited.
      const text = await response.text();
      return { status: response.status, body: response.headers.get('location') ?? text };
    } catch (cause) {
      throw new Error(`No answer to ${url.pathname}${url.search}:\n${log}`, { cause });
    }
  };
}
