import { posix } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import type { ImportLookup } from '../import-lookup.js';
import { nearest, type SnapshotFiles } from '../snapshot-files.js';

const MODULE = /^module[ \t]+"?([^\s"]+)/m;

/** An import names a folder below a go.mod. Its first file stands for it. */
export function goModules(files: SnapshotFiles): ImportLookup {
  const modules = groupBy(
    files.named('go.mod'),
    (path) => MODULE.exec(files.text(path) ?? '')?.[1],
  );
  const packages = groupBy(
    [...files.paths].filter((path) => path.endsWith('.go') && !path.endsWith('_test.go')),
    (path) => posix.dirname(path),
  );
  return (from, specifier) => {
    const parts = specifier.split('/');
    for (let count = parts.length; count > 0; count--) {
      const manifest = nearest(from, modules.get(parts.slice(0, count).join('/')) ?? []);
      if (manifest === undefined) continue;
      return packages.get(posix.join(posix.dirname(manifest), ...parts.slice(count)))?.[0];
    }
    return undefined;
  };
}
