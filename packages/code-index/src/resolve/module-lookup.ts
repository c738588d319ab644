import { posix } from 'node:path';
import { remember } from '@bug-hunter/contracts/internal';
import { ts } from '../javascript/typescript.js';
import type { Manifest } from './manifests.js';
import { fromVirtual, toVirtual, type SnapshotFiles } from './snapshot-files.js';
import type { SourceLocator } from './source-locator.js';

/** Where one workspace package appears to be installed. */
const LINK = '/node_modules/workspace';

type Mount = (virtual: string) => string | undefined;

/** Runs TypeScript's resolver over the snapshot: first as it is, then as if it had been built. */
export class ModuleLookup {
  private readonly inPackages = new Map<string, string | undefined>();

  constructor(
    private readonly files: SnapshotFiles,
    readonly sources: SourceLocator,
  ) {}

  fromFolder(
    folder: string,
    specifier: string,
    projects: readonly ts.CompilerOptions[],
  ): string | undefined {
    return this.run(specifier, toVirtual(`${folder}/importer.ts`), projects, fromVirtual);
  }

  /** `subpath` is empty or starts with `/`. */
  inPackage(manifest: Manifest, subpath: string): string | undefined {
    return remember(this.inPackages, `${manifest.dir}\0${subpath}`, () => {
      const mount: Mount = (virtual) =>
        virtual.startsWith(`${LINK}/`)
          ? posix.join(manifest.dir, virtual.slice(LINK.length))
          : undefined;
      const found = this.run(`workspace${subpath}`, '/importer.ts', [{}], mount);
      // Inside a repository, aliases in a bundler config often reach past `exports`.
      const fallback = (): string | undefined =>
        this.target(manifest, subpath || (manifest.source ?? 'index')) ??
        this.target(manifest, `src${subpath}`);
      return found === undefined ? fallback() : this.sources.original(found);
    });
  }

  /** The source file behind a path that a package.json names. */
  target(manifest: Manifest, path: string): string | undefined {
    const found = this.fromFolder(manifest.dir, `./${path}`, [{}]);
    return found && this.sources.original(found);
  }

  private run(
    specifier: string,
    importer: string,
    projects: readonly ts.CompilerOptions[],
    mount: Mount,
  ): string | undefined {
    for (const asBuilt of [false, true]) {
      const locate: Mount = (virtual) => {
        const path = mount(virtual);
        if (path === undefined || this.files.paths.has(path)) return path;
        return asBuilt ? this.sources.standIn(path) : undefined;
      };
      for (const project of projects) {
        const found = this.ask(specifier, importer, project, locate);
        if (found !== undefined) return found;
      }
    }
    return undefined;
  }

  private ask(
    specifier: string,
    importer: string,
    project: ts.CompilerOptions,
    locate: Mount,
  ): string | undefined {
    let usedManifest = false;
    const host: ts.ModuleResolutionHost = {
      fileExists: (virtual) => locate(virtual) !== undefined,
      readFile: (virtual) => {
        usedManifest = true;
        return this.files.text(locate(virtual));
      },
      // Any other folder may be build output, which exists only in the pretence.
      directoryExists: (virtual) =>
        !/\/node_modules\/?$/.test(virtual) ||
        virtual === posix.dirname(LINK) ||
        this.files.folders.has(fromVirtual(virtual) ?? ''),
      getCurrentDirectory: () => toVirtual('.'),
    };
    const options: ts.CompilerOptions = {
      ...project,
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      customConditions: ['source', 'node', ...(project.customConditions ?? [])],
      allowJs: true,
      resolveJsonModule: false,
      // What "go to source definition" uses: code that runs, never its declarations.
      noDtsResolution: true,
    };
    for (const mode of [ts.ModuleKind.ESNext, ts.ModuleKind.CommonJS] as const) {
      try {
        const { resolvedModule } = ts.resolveModuleName(
          specifier,
          importer,
          options,
          host,
          undefined,
          undefined,
          mode,
        );
        if (resolvedModule) return locate(resolvedModule.resolvedFileName);
      } catch {
        // The compiler throws on some malformed `paths` and `exports` values, which name no file.
        return undefined;
      }
      // The mode matters only to the conditions in a package.json.
      if (!usedManifest) break;
    }
    return undefined;
  }
}
