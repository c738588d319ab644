import { lstat, mkdir, readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { run, type RunResult } from '@bug-hunter/subprocess';
import type { ScanRequest } from '../request.js';
import { pause } from '../waiting.js';
import { MEBIBYTE, type ScanJob } from './protocol.js';

const HEAD = 'refs/scan/head';
const BASE = 'refs/scan/base';
/** The last is Git's word for the whole history. */
const DEPTHS = [64, 1024, 2 ** 31 - 1];
const MEASURE_MS = 100;
/** What a file or folder takes at the least. */
const BLOCK_BYTES = 4096;
const SHORT_SECRET = 6;

const SETTINGS: readonly string[] = [
  'http.followRedirects=false',
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=300',
  'fetch.recurseSubmodules=false',
  // Keeps what arrives as one pack, whose size is what was sent.
  'fetch.unpackLimit=1',
  'gc.auto=0',
  'maintenance.auto=false',
  'core.hooksPath=/dev/null',
  'core.fsync=none',
].flatMap((setting) => ['-c', setting]);

async function folderBytes(folder: string): Promise<number> {
  let bytes = 0;
  // Git renames and removes files while they are counted.
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) bytes += await folderBytes(path);
    else bytes += (await lstat(path).catch(() => undefined))?.size ?? 0;
  }
  return bytes;
}

/** A short one, such as the user `git`, is masked only as a word, so that the rest can be read. */
function masked(text: string, secret: string): string {
  return text.replaceAll(secret, (_, at: number) => {
    const around = text.charAt(at - 1) + text.charAt(at + secret.length);
    return secret.length < SHORT_SECRET && /[a-z]/i.test(around) ? secret : '***';
  });
}

/** Git with none of the user's or the system's config: so no LFS, helper or rewritten URL. */
class Clone {
  readonly root: string;
  private readonly mostBytes: number;
  private readonly env: Record<string, string | undefined>;
  private readonly secrets: string[] = [];

  constructor(
    private readonly url: string,
    private readonly job: ScanJob,
  ) {
    this.root = join(job.scratch, 'repository');
    this.mostBytes = job.settings.limits.cloneMb * MEBIBYTE;
    this.env = {
      ...job.env,
      LC_ALL: 'C',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_TERMINAL_PROMPT: '0',
      GIT_ALLOW_PROTOCOL: new URL(url).protocol.slice(0, -1),
    };
    if (job.credentials === undefined) return;
    const encoded = Buffer.from(job.credentials).toString('base64');
    this.secrets.push(encoded, ...job.credentials.split(':').filter(Boolean));
    // Any user can read a command line, but not an environment.
    this.env['GIT_CONFIG_COUNT'] = '1';
    this.env['GIT_CONFIG_KEY_0'] = 'http.extraHeader';
    this.env['GIT_CONFIG_VALUE_0'] = `Authorization: Basic ${encoded}`;
  }

  attempt(args: string[], signal?: AbortSignal): Promise<RunResult> {
    const { timeoutMs } = this.job.settings.limits;
    // A listing this long names more entries than the limit has blocks.
    const maxOutputBytes = Math.max(MEBIBYTE, this.mostBytes / 8);
    const limits = { timeoutMs, maxOutputBytes, signal };
    return run(['git', ...SETTINGS, ...args], { cwd: this.root, env: this.env, ...limits });
  }

  async git(args: string[], signal?: AbortSignal): Promise<string> {
    const { outcome, exitCode, stdout, stderr } = await this.attempt(args, signal);
    if (outcome === 'aborted' || outcome === 'output-limit') throw this.tooLarge();
    if (exitCode === 0) return stdout.toString().trim();
    // The server's own words are among Git's, and it may repeat what it was sent.
    const said = this.secrets.reduce(masked, String(stderr));
    const cause = said.trim().split('\n').slice(-3).join(' ') || outcome;
    throw new BugHunterError('clone-failed', `Cannot fetch ${this.url}: ${cause}`, {
      hint: 'Check the URL, its credentials, ref and base. Redirects are not followed.',
    });
  }

  /** Runs a command that writes, and stops it once the clone is too large. */
  async measured(args: string[]): Promise<void> {
    const over = new AbortController();
    const measure = async (): Promise<void> => {
      if ((await folderBytes(this.root)) > this.mostBytes) over.abort();
    };
    const watch = async (): Promise<void> => {
      while (!over.signal.aborted) await pause(MEASURE_MS, over.signal).then(measure);
    };
    void watch();
    try {
      await this.git(args, over.signal);
      await measure();
      if (over.signal.aborted) throw this.tooLarge();
    } finally {
      over.abort();
    }
  }

  fetch(depth: number, refspecs: string[]): Promise<void> {
    const flags = ['--quiet', '--no-tags', `--depth=${depth}`];
    return this.measured(['fetch', ...flags, '--', this.url, ...refspecs]);
  }

  /** A merge base can be trusted when no cut in the history lies between it and either end. */
  async reachesMergeBase(): Promise<boolean> {
    const cuts = await readFile(join(this.root, '.git', 'shallow'), 'utf8').catch(() => '');
    if (cuts === '') return true;
    const found = await this.attempt(['merge-base', HEAD, BASE]);
    if (found.exitCode !== 0) return false;
    const above = await this.git(['rev-list', HEAD, BASE, `^${String(found.stdout).trim()}`]);
    const commits = new Set(above.split('\n'));
    return !cuts.split('\n').some((cut) => cut !== '' && commits.has(cut));
  }

  /** A small pack can hold a huge tree, so the tree is sized before any of it is written. */
  async checkOut(commit: string): Promise<void> {
    let bytes = await folderBytes(this.root);
    const listing = await this.git(['ls-tree', '-r', '-t', '-l', commit]);
    for (const [, size] of listing.matchAll(/^\d+ \w+ \w+ +(\S+)\t/gm)) {
      bytes += Math.max(BLOCK_BYTES, Number(size) || 0);
    }
    if (bytes > this.mostBytes) throw this.tooLarge();
    await this.measured(['checkout', '--quiet', '--detach', commit]);
  }

  private tooLarge(): BugHunterError {
    const message = `The clone needs more than ${this.job.settings.limits.cloneMb} MB.`;
    const hint = 'Ask the operator to raise limits.cloneMb.';
    return new BugHunterError('clone-too-large', message, { hint });
  }
}

/** Fetches one commit, or with a base as much history as their merge base takes. */
export async function cloneRepository(
  { url, ref = 'HEAD', base }: Extract<ScanRequest, { url: string }>,
  job: ScanJob,
): Promise<{ root: string; commit: string; base?: string }> {
  const clone = new Clone(url, job);
  await mkdir(clone.root);
  await clone.git(['init', '--quiet', '--template=']);
  if (base === undefined) await clone.fetch(1, [`+${ref}:${HEAD}`]);
  else {
    for (const depth of DEPTHS) {
      await clone.fetch(depth, [`+${ref}:${HEAD}`, `+${base}:${BASE}`]);
      if (await clone.reachesMergeBase()) break;
    }
  }
  const commitOf = (name: string): Promise<string> =>
    clone.git(['rev-parse', '--verify', `${name}^{commit}`]);
  const commit = await commitOf(HEAD);
  await clone.checkOut(commit);
  return { root: clone.root, commit, base: base && (await commitOf(BASE)) };
}
