import { posix } from 'node:path';
import { memoized, unlessThrown } from '@bug-hunter/contracts/internal';
import { ts } from '../javascript/typescript.js';
import type { Manifests } from './manifests.js';
import { ancestors, fromVirtual, toVirtual, type SnapshotFiles } from './snapshot-files.js';

const CONFIG_NAMES = [
  'tsconfig.json',
  'jsconfig.json',
  'tsconfig.build.json',
  'tsconfig.base.json',
];
const CIRCULAR_EXTENDS = 18000;
const LINKED_PACKAGE = /^\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)$/;

interface Project {
  options: ts.CompilerOptions;
  references: string[];
}

/** What the tsconfig and jsconfig files say about where modules are. */
export class Projects {
  constructor(
    private readonly files: SnapshotFiles,
    private readonly manifests: Manifests,
  ) {}

  /** The options to try in turn: those of the nearest folder whose configs affect resolution. */
  optionsFor(folder: string): ts.CompilerOptions[] {
    for (const dir of ancestors(folder)) {
      const found = this.configsIn(dir)
        .map(({ paths, pathsBasePath, baseUrl, rootDirs, customConditions }) => ({
          paths,
          pathsBasePath,
          baseUrl,
          rootDirs,
          customConditions,
        }))
        .filter((options) => Object.values(options).some((value) => value !== undefined));
      if (found.length > 0) return found;
    }
    return [{}];
  }

  /** Frameworks declare these aliases in a bundler config or in a generated, ignored tsconfig. */
  conventionalAliases(folder: string): ts.CompilerOptions {
    const source = ['src/*', 'app/*', '*'];
    return {
      baseUrl: toVirtual(this.manifests.around(folder)[0]?.dir ?? '.'),
      paths: { '@/*': source, '~/*': source, $lib: ['src/lib'], '$lib/*': ['src/lib/*'] },
    };
  }

  /** The configs in a folder, then the projects that they refer to without leaving that folder. */
  readonly configsIn = memoized((dir: string): ts.CompilerOptions[] => {
    const own = CONFIG_NAMES.flatMap((name) => this.project(posix.join(dir, name)) ?? []);
    const referenced = own
      .flatMap((project) => project.references)
      .filter((path) => posix.dirname(path) === dir)
      .flatMap((path) => this.project(path) ?? []);
    return [...new Set([...own, ...referenced])].map((project) => project.options);
  });

  private readonly project = memoized((path: string): Project | undefined => {
    const text = this.files.text(path);
    if (text === undefined) return undefined;
    const project = unlessThrown(() => this.parse(path, text));
    if (!project) this.files.reportBroken(path, 'the compiler could not read it.');
    return project;
  });

  private parse(path: string, text: string): Project {
    const folder = posix.dirname(path);
    const locate = (virtual: string): string | undefined => {
      const [, name, rest = ''] = LINKED_PACKAGE.exec(virtual) ?? [];
      const linked = name === undefined ? undefined : this.manifests.linked(name, folder);
      return linked ? posix.join(linked.dir, rest) : fromVirtual(virtual);
    };
    const host: ts.ParseConfigHost = {
      useCaseSensitiveFileNames: true,
      readDirectory: () => [],
      fileExists: (virtual) => this.files.paths.has(locate(virtual) ?? ''),
      readFile: (virtual) => this.files.text(locate(virtual)),
      realpath: (virtual) => toVirtual(locate(virtual) ?? virtual),
    };
    const json = ts.parseConfigFileTextToJson(path, text);
    // The cache keeps a lattice of `extends` lists from taking exponential time.
    const { options, projectReferences, errors } = ts.parseJsonConfigFileContent(
      json.config ?? {},
      host,
      toVirtual(folder),
      undefined,
      toVirtual(path),
      undefined,
      undefined,
      new Map(),
    );
    // A base config that is not installed is ordinary, so only these two are worth a word.
    if (json.error)
      this.files.reportBroken(path, ts.flattenDiagnosticMessageText(json.error.messageText, ' '));
    if (errors.some((error) => error.code === CIRCULAR_EXTENDS))
      this.files.reportBroken(path, 'its "extends" is circular.');
    return {
      options,
      references: (projectReferences ?? []).flatMap((to) => fromVirtual(to.path) ?? []),
    };
  }
}
