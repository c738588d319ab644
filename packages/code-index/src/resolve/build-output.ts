import type { Snapshot } from '@bug-hunter/contracts';
import { Manifests } from './manifests.js';
import { Projects } from './projects.js';
import { SnapshotFiles } from './snapshot-files.js';
import { SourceLocator } from './source-locator.js';

/** Those of the paths that are built from a source file which the snapshot holds too. */
export function builtFromSource(snapshot: Snapshot, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const files = new SnapshotFiles(snapshot);
  const manifests = new Manifests(files);
  const locator = new SourceLocator(files, manifests, new Projects(files, manifests));
  return paths.filter((path) => locator.original(path) !== path);
}
