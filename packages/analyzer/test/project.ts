import { createResolver, parseSource } from '@bug-hunter/code-index';
import { RULES, analyze } from '../src/index.js';

/** The analyzer's input for a project that is given as a map from path to text. */
export async function readProject(files) {
  const paths = Object.keys(files).sort();
  const resolver = createResolver({
    root: '/project',
    entries: paths.map((path) => ({ path, kind: 'file' })),
    read: (path) =>
      Object.hasOwn(files, path)
        ? { ok: true, bytes: Buffer.from(files[path]) }
        : { ok: false, reason: 'missing', detail: path },
    hash: () => ({ ok: true, hash: '' }),
  });
  const sources = await Promise.all(paths.map((path) => parseSource({ path, text: files[path] })));
  const modules = paths.flatMap((path, index) => {
    const parsed = sources[index];
    if (parsed.status !== 'parsed') return [];
    const imports = Object.fromEntries(resolver.resolveAll(path, parsed.ir.specifiers));
    return [{ path, ir: parsed.ir, imports }];
  });
  const packages = [...resolver.packages()];
  const read = (path) => files[path] ?? '';
  return { modules, packages, readText: read, files: { paths, read } };
}

/** Rules that are switched on by name report each kind, however the verdicts on it stand. */
export const EVERY_KIND = Object.fromEntries(
  RULES.filter(({ offByDefault }) => !offByDefault).map(({ id }) => [id, true]),
);

export async function analyzeProject(files, options = {}) {
  return analyze({ ...(await readProject(files)), rules: EVERY_KIND, ...options });
}
