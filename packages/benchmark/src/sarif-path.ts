import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { ArtifactLocation, SarifRun } from './sarif-schema.js';
import { normalPath } from './vocabulary.js';

function pathOf(uri: string): string {
  return normalPath(unescape(uri.replace(/^file:/i, ''))).replace(/^\/(?=[a-z]:)/i, '');
}

export function isAbsolute(path: string): boolean {
  return /^(\/|[a-z]:\/)/i.test(path);
}

function inside(root: string | undefined, path: string): string | undefined {
  if (root === undefined) return undefined;
  const prefix = normalPath(`${root}/`);
  const head = path.slice(0, prefix.length);
  const same = /^[a-z]:/i.test(prefix)
    ? head.toLowerCase() === prefix.toLowerCase()
    : head === prefix;
  return same ? path.slice(prefix.length) : undefined;
}

/** The path relative to the scanned folder, or an absolute one when that cannot be worked out. */
export function sarifPath(
  run: SarifRun,
  given: ArtifactLocation | undefined,
  root: string | undefined,
): string | undefined {
  const location = given?.uri === undefined ? run.artifacts[given?.index ?? -1]?.location : given;
  if (location?.uri === undefined) return undefined;
  let path = pathOf(location.uri);
  const seen = new Set<string>();
  for (let id = location.uriBaseId; id && !seen.has(id) && !isAbsolute(path);) {
    seen.add(id);
    const base = run.originalUriBaseIds[id];
    const folder = pathOf(base?.uri ?? '.');
    if (isAbsolute(folder)) return inside(root, posix.join(folder, path)) ?? path;
    path = posix.join(folder, path);
    id = base?.uriBaseId;
  }
  const bases = Object.values(run.originalUriBaseIds).flatMap(({ uri }) =>
    uri ? pathOf(uri) : [],
  );
  const roots = root === undefined ? bases.filter(isAbsolute) : [root];
  return roots.map((folder) => inside(folder, path)).find(Boolean) ?? path;
}
