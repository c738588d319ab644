import { posix } from 'node:path';
import { remember } from '@bug-hunter/contracts/internal';
import type { Manifests } from './manifests.js';
import type { Projects } from './projects.js';
import { fromVirtual, type SnapshotFiles } from './snapshot-files.js';

const EXTENSIONS = [
  '.ts',
  '.tsx',
  '.mts',
  '.cts',
  '.js',
  '.jsx',
  '.mjs',
  '.cjs',
  '.vue',
  '.svelte',
  '.astro',
];
const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;
const BUNDLE_SUFFIX = /(?:\.(?:min|esm?|cjs|umd|module|modern))+$/;
const OUTPUT_FOLDER =
  /^(?:\.?(?:dist|build|out|output|lib|esm?|cjs|umd)(?:[-_.]\w+)?|es\d+|mjs|commonjs|module|distribution|compiled)$/;

/** Finds the source file behind a path that the compiler would miss, or that is build output. */
export class SourceLocator {
  private readonly standIns = new Map<string, string | undefined>();

  constructor(
    private readonly files: SnapshotFiles,
    private readonly manifests: Manifests,
    private readonly projects: Projects,
  ) {}

  /** For a missing script path: a component or script with that stem, else its source. */
  standIn(path: string): string | undefined {
    if (!SCRIPT_EXTENSION.test(path)) return undefined;
    const stem = path.replace(SCRIPT_EXTENSION, '');
    if (this.files.paths.has(stem) && ['', ...EXTENSIONS].includes(posix.extname(stem)))
      return stem;
    // The compiler asks about each stem once per extension.
    return remember(this.standIns, stem, () =>
      this.firstWithStem([stem, ...this.sourceStems(path, ['src', 'source', 'lib', '.'])]),
    );
  }

  /** For a file that exists: its source when it is committed build output, else itself. */
  original(path: string): string {
    return this.firstWithStem(this.sourceStems(path, ['src', 'source'])) ?? path;
  }

  /** The files that an `exports` target with one `*` stands for. */
  matching(pattern: string): string[] {
    for (const stem of [
      ...this.sourceStems(pattern, ['src', 'source']),
      pattern.replace(SCRIPT_EXTENSION, ''),
    ]) {
      const [prefix = '', suffix = ''] = stem.split('*');
      const found = [...this.files.paths].filter((path) => {
        if (!path.startsWith(prefix) || !EXTENSIONS.includes(posix.extname(path))) return false;
        const name = path.slice(0, path.lastIndexOf('.'));
        return name.endsWith(suffix) && !/\.(?:d|test|spec)$/.test(name);
      });
      if (found.length > 0) return found;
    }
    return [];
  }

  isOutput(path: string): boolean {
    return this.sourceStems(path, ['src']).length > 0;
  }

  private firstWithStem(stems: readonly string[]): string | undefined {
    return stems
      .flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))
      .find((path) => this.files.paths.has(path));
  }

  /** Likeliest first, and empty when the path is in no output folder. */
  private sourceStems(path: string, roots: readonly string[]): string[] {
    const stem = path.replace(SCRIPT_EXTENSION, '').replace(BUNDLE_SUFFIX, '');
    const stems: string[] = [];
    // An output folder may hold a nameless package.json that only sets the module type.
    const owners = this.manifests.around(posix.dirname(path));
    const dir = (owners.find((owner) => owner.name) ?? owners[0])?.dir ?? '.';
    for (const { outDir, rootDir } of this.projects.configsIn(dir)) {
      const output = outDir && fromVirtual(outDir);
      if (!output || !stem.startsWith(`${output}/`)) continue;
      const declared = rootDir && fromVirtual(rootDir);
      for (const root of declared ? [declared] : roots.map((name) => posix.join(dir, name))) {
        stems.push(posix.join(root, stem.slice(output.length + 1)));
      }
    }
    const segments = (dir === '.' ? stem : stem.slice(dir.length + 1)).split('/');
    while (segments.length > 1 && OUTPUT_FOLDER.test(segments[0] ?? '')) {
      segments.shift();
      for (const root of segments[0] === 'src' ? ['.'] : roots)
        stems.push(posix.join(dir, root, ...segments));
    }
    // Bundlers flatten `x/index.ts` to `x.js`.
    return [...stems, ...stems.map((found) => `${found}/index`)];
  }
}
