import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { BugHunterError } from './error.js';

type Environment = Readonly<Record<string, string | undefined>>;

const NAME = 'bug-hunter';

const KINDS = {
  state: {
    holds: 'this run is',
    flag: '--state-dir',
    variable: 'XDG_STATE_HOME',
    windows: [NAME],
    darwin: ['Library', 'Application Support', NAME],
    other: ['.local', 'state', NAME],
  },
  cache: {
    holds: 'cached results are',
    flag: '--evidence-cache',
    variable: 'XDG_CACHE_HOME',
    windows: [NAME, 'cache'],
    darwin: ['Library', 'Caches', NAME],
    other: ['.cache', NAME],
  },
} as const;
type Kind = keyof typeof KINDS;

/** The platform's place for a user's state or cache, if the environment tells where it is. */
export function userStateFolder(
  env: Environment,
  platform: NodeJS.Platform,
  kind: Kind = 'state',
): string | undefined {
  const { variable, windows, darwin, other } = KINDS[kind];
  const below = (base: string | undefined, parts: readonly string[]): string | undefined =>
    // A relative value would put the ledger wherever the command happens to run.
    base !== undefined && isAbsolute(base) ? join(base, ...parts) : undefined;
  const chosen = below(env[variable], [NAME]);
  if (chosen !== undefined) return chosen;
  if (platform === 'win32') return below(env['LOCALAPPDATA'], windows);
  return below(env['HOME'], platform === 'darwin' ? darwin : other);
}

type OpenFolder = (named: string | undefined, env: Environment, notices: string[]) => string;

/** The folder for ledgers: `named`, the user's state folder, or else a temporary one. */
export const openStateFolder: OpenFolder = (...given) => openFolder('state', ...given);
/** The folder for the evidence cache, chosen in the same way. */
export const openCacheFolder: OpenFolder = (...given) => openFolder('cache', ...given);

function openFolder(kind: Kind, ...[named, env, notices]: Parameters<OpenFolder>): string {
  const hint = `Name a folder that you can write with ${KINDS[kind].flag}.`;
  const unusable = (folder: string, reason: string | undefined): BugHunterError =>
    new BugHunterError(`${kind}-folder`, `Cannot keep ${kind} in ${folder}: ${reason}`, { hint });
  const wanted = named ?? userStateFolder(env, process.platform, kind);
  const trouble = wanted === undefined ? 'no home folder is set' : troubleWith(wanted);
  if (wanted !== undefined && trouble === undefined) return wanted;
  if (named !== undefined) throw unusable(named, trouble);

  // The name is fixed so that --resume finds it, which lets another user create it first.
  const user = process.getuid?.();
  const fallback = join(tmpdir(), `${NAME}-${kind}-${user ?? 'user'}`);
  const fallbackTrouble = troubleWith(fallback);
  if (fallbackTrouble !== undefined) throw unusable(fallback, fallbackTrouble);
  const found = lstatSync(fallback);
  if (!found.isDirectory() || (user !== undefined && found.uid !== user)) {
    throw unusable(fallback, 'it is not a folder of yours');
  }
  const moved = `${KINDS[kind].holds} kept in ${fallback}`;
  const notice = `The ${kind} folder cannot be used (${trouble}), so ${moved}. ${hint}`;
  if (!notices.includes(notice)) notices.push(notice);
  return fallback;
}

function troubleWith(folder: string): string | undefined {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}
