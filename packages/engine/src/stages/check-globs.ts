import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { normalizePath } from '@bug-hunter/contracts/internal';
import type { OpenedSnapshot } from '@bug-hunter/sources';
import {
  folderAlternatives,
  idleInclude,
  likelySlip,
  matchesAny,
} from '@bug-hunter/sources/internal';
import type { Repository } from './open-repository.js';

const pathsOf = ({ entries, sparse = [] }: OpenedSnapshot): string[] => [
  ...entries.map(({ path }) => path),
  ...sparse,
];

/** Refuses an `include` glob that matches no file, and tells of other globs that do nothing. */
export function checkGlobs(
  { host, snapshot, base, config, scope, notices }: Omit<Repository, 'artifacts' | 'cache'>,
  given: readonly string[] | undefined,
): void {
  const { root } = snapshot;
  const here = normalizePath(relative(root, realpathSync.native(host.cwd)));
  // A change may delete the last file that a glob matched.
  const setting = {
    root,
    here,
    paths: [...pathsOf(snapshot), ...(base ? pathsOf(base.snapshot) : [])],
  };
  const file = config.files.findLast((one) => one.config.include.length > 0)?.name;
  const origin = given?.length ? '--include' : `"include" in ${file}`;
  const sources = scope.files.map(({ path }) => path);
  const isWhole = snapshot.targets.includes('.');
  for (const glob of config.include) {
    if (!matchesAny(glob, setting.paths)) throw idleInclude(glob, origin, setting);
    const idle = folderAlternatives(glob).find((one) => !matchesAny(one, setting.paths));
    if (idle !== undefined) throw idleInclude(idle, origin, setting);
    if (isWhole && !matchesAny(glob, sources)) {
      notices.push(
        `The include pattern "${glob}" matches only files that are no source, or are skipped. To scan a skipped folder, name it as a path.`,
      );
    }
  }
  // Such a glob hides no code, and often names what Git ignores anyway.
  for (const glob of config.exclude.filter((one) => !matchesAny(one, setting.paths))) {
    const slip = likelySlip(glob, setting);
    if (slip) notices.push(`The exclude pattern "${glob}" matches no file. ${slip}`);
  }
}
