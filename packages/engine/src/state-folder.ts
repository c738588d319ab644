import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';

export type Environment = Readonly<Record<string, string | undefined>>;

const NAME = 'bug-hunter';
const HINT = 'Name a folder that you can write with --state-dir.';

/** The platform's place for a user's application state, if the environment tells where it is. */
export function userStateFolder(env: Environment, platform: NodeJS.Platform): string | undefined {
  const below = (base: string | undefined, ...parts: string[]): string | undefined =>
    // A relative value would put the ledger wherever the command happens to run.
    base !== undefined && isAbsolute(base) ? join(base, ...parts, NAME) : undefined;
  const chosen = below(env['XDG_STATE_HOME']);
  if (chosen !== undefined) return chosen;
  if (platform === 'win32') return below(env['LOCALAPPDATA']);
  if (platform === 'darwin') return below(env['HOME'], 'Library', 'Application Support');
  return below(env['HOME'], '.local', 'state');
}

/** The folder for ledgers: `stateDir`, the user's state folder, or else a temporary one. */
export function openStateFolder(
  stateDir: string | undefined,
  env: Environment,
  notices: string[],
): string {
  const wanted = stateDir ?? userStateFolder(env, process.platform);
  const trouble = wanted === undefined ? 'no home folder is set' : troubleWith(wanted);
  if (wanted !== undefined && trouble === undefined) return wanted;
  if (stateDir !== undefined) throw unusable(stateDir, trouble);

  // The name is fixed so that --resume finds it, which lets another user create it first.
  const user = process.getuid?.();
  const fallback = join(tmpdir(), `${NAME}-state-${user ?? 'user'}`);
  const fallbackTrouble = troubleWith(fallback);
  if (fallbackTrouble !== undefined) throw unusable(fallback, fallbackTrouble);
  const found = lstatSync(fallback);
  if (!found.isDirectory() || (user !== undefined && found.uid !== user)) {
    throw unusable(fallback, 'it is not a folder of yours');
  }
  notices.push(
    `The state folder cannot be used (${trouble}), so this run is kept in ${fallback}. ${HINT}`,
  );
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

function unusable(folder: string, reason: string | undefined): BugHunterError {
  return new BugHunterError('state-folder', `Cannot keep state in ${folder}: ${reason}`, {
    hint: HINT,
  });
}
