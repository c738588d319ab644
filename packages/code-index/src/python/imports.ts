import { posix } from 'node:path';
import { memoized } from '@bug-hunter/contracts/internal';
import type { ImportLookup } from '../resolve/import-lookup.js';
import { ancestors, type SnapshotFiles } from '../resolve/snapshot-files.js';
import { findProjects, importName, type PythonProject } from './projects.js';
import { STANDARD_LIBRARY } from './standard-library.js';

/** A folder that may be on `sys.path`. */
interface Root {
  folder: string;
  /** A root that is only a guess never hides the standard library or a declared dependency. */
  certain: boolean;
}

const DOTTED_NAME = /^(\.*)([^./\\][^/\\]*)?$/;
const ENTRY_SCRIPTS: readonly string[] = ['main', 'app', 'run', 'server', 'wsgi', 'asgi'];
const IMPORTED_NAME = /^(?:from|import)[ \t]{1,8}(\.|\w{1,100})/gm;

/** Resolves dotted names, such as `a.b`, `.` and `..c`, to `x.py` or `x/__init__.py`. */
export function pythonImports(files: SnapshotFiles): ImportLookup {
  const search = new ModuleSearch(files);
  return (from, specifier) => {
    const [, dots, name] = DOTTED_NAME.exec(specifier) ?? [];
    const parts = name?.split('.') ?? [];
    if (!dots) return parts.length > 0 ? search.absolute(from, parts) : undefined;
    const base = ancestors(posix.dirname(from))[dots.length - 1];
    return base === undefined ? undefined : search.below(base, parts);
  };
}

class ModuleSearch {
  private readonly projects: ReadonlyMap<string, PythonProject>;

  constructor(private readonly files: SnapshotFiles) {
    this.projects = findProjects(files);
  }

  /** A package wins over a module of the same name, and a module has nothing below it. */
  below(base: string, parts: readonly string[]): string | undefined {
    let folder = base;
    let found = this.initOf(base);
    for (const part of parts) {
      if (found && found !== this.initOf(folder)) return undefined;
      folder = posix.join(folder, part);
      found = this.initOf(folder) ?? this.files.first([`${folder}.py`]);
    }
    return found;
  }

  absolute(from: string, parts: readonly string[]): string | undefined {
    const [top = ''] = parts;
    const home = posix.dirname(from);
    const isLibrary = this.isLibrary(top, home);
    for (const { folder, certain } of this.rootsOf(home)) {
      const regular = this.below(folder, [top]);
      // `celery.py` means the library when it imports celery.
      if (regular === from && from !== this.initOf(home)) continue;
      // A folder without `__init__.py` is a namespace package, which any library wins over.
      if (isLibrary && !(certain && regular)) continue;
      const found = this.below(folder, parts);
      if (found ?? regular) return found;
    }
    if (STANDARD_LIBRARY.has(top)) return undefined;
    const [owner] = this.foldersOfProject(top);
    return owner === undefined ? undefined : this.below(owner, parts);
  }

  /** Nearest first. No folder inside a package is a root, unless something shows that it is. */
  private readonly rootsOf = memoized((home: string): Root[] => {
    const roots: Root[] = [];
    let inPackage = false;
    for (const folder of ancestors(home).reverse()) {
      const project = this.projects.get(folder);
      const isPackage = this.initOf(folder) !== undefined;
      inPackage = !project && (inPackage || isPackage);
      const inner = project?.sourceFolders.map((path) => ({ folder: path, certain: false })) ?? [];
      if (!inPackage || this.runsAsScripts(folder)) {
        roots.unshift({ folder, certain: project !== undefined && !isPackage }, ...inner);
      }
    }
    return roots;
  });

  /** Whether an entry script imports its neighbours by their bare names, and in no other way. */
  private runsAsScripts(folder: string): boolean {
    const chain = new Set(['.', ...folder.split('/')]);
    return ENTRY_SCRIPTS.some((script) => {
      const text = this.files.text(posix.join(folder, `${script}.py`)) ?? '';
      const names = [...text.matchAll(IMPORTED_NAME)].map(([, name = '']) => name);
      const isNeighbour = (name: string): boolean =>
        !this.isLibrary(name, folder) &&
        (this.below(folder, [name]) !== undefined ||
          this.files.folders.has(posix.join(folder, name)));
      return !names.some((name) => chain.has(name)) && names.some(isNeighbour);
    });
  }

  private isLibrary(top: string, home: string): boolean {
    const name = importName(top);
    return (
      STANDARD_LIBRARY.has(top) ||
      ancestors(home).some((folder) => this.projects.get(folder)?.libraries.has(name))
    );
  }

  /** Where another project of the repository, with the name of a package, keeps that package. */
  private readonly foldersOfProject = memoized((top: string): string[] => {
    const name = importName(top);
    return [...this.projects.values()]
      .filter((project) => project.names.has(name))
      .flatMap((project) => [project.folder, ...project.sourceFolders])
      .filter((folder) => this.initOf(posix.join(folder, top)) !== undefined);
  });

  private initOf(folder: string): string | undefined {
    return this.files.first([posix.join(folder, '__init__.py')]);
  }
}
