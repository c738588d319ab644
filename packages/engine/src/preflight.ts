import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseSource } from '@bug-hunter/code-index';
import { BugHunterError } from '@bug-hunter/contracts';
import { openCacheFolder, openStateFolder, sha256 } from '@bug-hunter/contracts/internal';
import { resumeRun, startRun, type Source } from '@bug-hunter/core-state';
import { createTokenCounter } from '@bug-hunter/sources';
import { findExecutable, run, type Environment } from '@bug-hunter/subprocess';
import { assertSandbox } from '@bug-hunter/verifier';

const LEAST_NODE = 20;
const SAMPLE = 'export function add(a: number, b: number) { return a + b; }\n';

export interface PreflightOptions {
  cwd: string;
  env?: Environment;
  stateDir?: string;
  evidenceCache?: string;
  /** A missing sandbox fails, where it would only warn. */
  sandbox?: boolean;
  /** The running one by default. */
  nodeVersion?: string;
}

export interface PreflightCheck {
  name: string;
  /** After `warn` a scan still works. */
  status: 'pass' | 'warn' | 'fail';
  detail: string;
  hint?: string;
}

export interface Preflight {
  schemaVersion: 1;
  ok: boolean;
  checks: PreflightCheck[];
}

/** Says what it found, or throws. A notice turns a pass into a warning. */
type Probe = (notices: string[]) => string | Promise<string>;

/** Tries each thing that a scan depends on. It reads nothing of the repository. */
export async function preflight(options: PreflightOptions): Promise<Preflight> {
  const { cwd, env = {}, stateDir, evidenceCache, nodeVersion = process.versions.node } = options;
  const probes: Record<string, Probe> = {
    node: () => probeNode(nodeVersion),
    git: () => inScratch((folder) => probeGit(env, cwd, folder)),
    ledger: () => inScratch(probeLedger),
    tokenizer: probeTokenizer,
    parser: probeParser,
    'state folder': (notices) => openStateFolder(stateDir && resolve(cwd, stateDir), env, notices),
    'cache folder': (notices) =>
      openCacheFolder(evidenceCache && resolve(cwd, evidenceCache), env, notices),
    sandbox: () =>
      inScratch(async (root) => {
        await assertSandbox({ root, env });
        return 'bubblewrap runs with no network';
      }),
  };
  const checks: PreflightCheck[] = [];
  for (const [name, probe] of Object.entries(probes)) {
    checks.push(await attempt(name, probe, name !== 'sandbox' || options.sandbox === true));
  }
  return { schemaVersion: 1, ok: checks.every(({ status }) => status !== 'fail'), checks };
}

async function attempt(name: string, probe: Probe, required: boolean): Promise<PreflightCheck> {
  const notices: string[] = [];
  try {
    const detail = await probe(notices);
    if (notices.length === 0) return { name, status: 'pass', detail };
    return { name, status: 'warn', detail: notices.join(' ') };
  } catch (error) {
    const detail = error instanceof Error ? error.message : String(error);
    const hint = BugHunterError.is(error) ? error.hint : 'Install Bug Hunter again.';
    return { name, status: required ? 'fail' : 'warn', detail, hint };
  }
}

async function inScratch(use: (folder: string) => Promise<string>): Promise<string> {
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'bug-hunter-preflight-'));
  } catch {
    throw unfit(`Cannot write in ${tmpdir()}.`, 'Set TMPDIR to a folder that you can write.');
  }
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function unfit(message: string, hint: string): BugHunterError {
  return new BugHunterError('preflight', message, { hint });
}

function probeNode(version: string): string {
  if (Number.parseInt(version, 10) >= LEAST_NODE) return version;
  throw unfit(`Node ${version} is too old.`, `Install Node ${LEAST_NODE} or later.`);
}

async function probeGit(env: Environment, cwd: string, scratch: string): Promise<string> {
  // A repository must not supply the Git that we run. Outside one, `cwd` may well be `/`.
  const git = findExecutable('git', env, repositoryAround(cwd));
  if (git === undefined) throw unfit('Git is not on the PATH.', 'Install Git.');
  const { exitCode, stdout } = await run([git, '--version'], {
    cwd: scratch,
    env: { PATH: env['PATH'], SYSTEMROOT: env['SYSTEMROOT'] },
    timeoutMs: 30_000,
  });
  if (exitCode !== 0) throw unfit(`${git} does not run.`, 'Install Git again.');
  return stdout.toString().trim();
}

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

async function probeLedger(stateDir: string): Promise<string> {
  const source: Source = {
    root: stateDir,
    read: () => ({ ok: true, bytes: Buffer.from(SAMPLE) }),
    hash: () => ({ ok: true, hash: sha256(SAMPLE) }),
  };
  const first = await startRun({ stateDir, source, chunks: [{ id: 'c', files: ['sample.ts'] }] });
  try {
    first.commitChunk({ chunkId: 'c', hunter: 'preflight', restsOn: [], claims: [] });
  } finally {
    await first.close();
  }
  const again = await resumeRun({ stateDir, source, id: first.id });
  const kept = again.pendingChunks('preflight').length === 0;
  await again.close();
  if (!kept) throw new Error('A commit was lost.');
  return 'a commit was stored and read back';
}

async function probeTokenizer(): Promise<string> {
  const counter = await createTokenCounter();
  try {
    if (counter.count('hello world') !== 2) throw new Error('The tokenizer miscounts.');
    return 'o200k_base counts correctly';
  } finally {
    counter.close();
  }
}

async function probeParser(): Promise<string> {
  const { status } = await parseSource({ path: 'sample.ts', text: SAMPLE });
  if (status !== 'parsed') throw new Error(`A sample file was not parsed (${status}).`);
  return 'TypeScript parses';
}
