import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { groupBy } from '@bug-hunter/contracts/internal';
import { linksOf, type Import, type Links } from './modules.js';
import { SCRIPT, Source } from './source-file.js';

const CODE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const NOT_OURS = /(^|\/)node_modules\/|\.min\.js$|\.d\.[cm]?ts$/;
const TEST_NAME = /(^|[/._-])(tests?|specs?|e2e)[/._-]/;
const TEST_CALL = /^\s*(describe|it|test)(\.\w+)*\(\s*['"`]/m;

export interface Files {
  paths: readonly string[];
  /** Without a BOM. */
  read(path: string): string | undefined;
  /** The file that an import names. Without it, no caller in another file is known. */
  resolve?: ((from: string, specifier: string) => string | undefined) | undefined;
}

/** The scripts of a repository as they are at one time, each parsed when it is first needed. */
export class Program {
  private readonly texts = new Map<string, string | undefined>();
  private readonly sources: Map<string, Source>;
  private readonly answers = new Map<string, Map<unknown, unknown>>();
  private code: readonly string[] | undefined;
  private importers: ReadonlyMap<string | undefined, { path: string }[]> | undefined;

  /** What `earlier` has parsed is used again, where its text is the same. */
  constructor(
    private readonly files: Files,
    earlier?: Program,
  ) {
    this.sources = earlier?.sources ?? new Map();
  }

  read(path: string): string | undefined {
    if (!this.texts.has(path)) this.texts.set(path, this.files.read(path));
    return this.texts.get(path);
  }

  open(path: string): Source | undefined {
    const text = SCRIPT.test(path) ? this.read(path) : undefined;
    if (text === undefined) return undefined;
    if (this.sources.get(path)?.text !== text) this.sources.set(path, new Source(path, text));
    return this.sources.get(path);
  }

  /** The scripts whose text matches. Tests are left out: they serve no request. */
  mentioning(words: string | RegExp): Source[] {
    const matches = (text: string): boolean =>
      typeof words === 'string' ? text.includes(words) : words.test(text);
    return this.remember('mentions', String(words), () =>
      this.codePaths().flatMap((path) => (matches(this.read(path) ?? '') && this.open(path)) || []),
    );
  }

  /** The texts of the files with such names, scripts or not. Tests are left out. */
  textsOf(names: RegExp): string[] {
    return this.files.paths
      .filter((path) => names.test(path) && !NOT_OURS.test(path) && !TEST_NAME.test(path))
      .flatMap((path) => this.read(path) ?? []);
  }

  linksOf(source: Source): Links {
    return this.remember('links', source, () => linksOf(source));
  }

  /** Works an answer out once. While it does, the same question gets `meanwhile`. */
  remember<T>(question: string, about: unknown, answer: () => T, meanwhile?: T): T {
    const known = this.answers.get(question) ?? new Map<unknown, unknown>();
    this.answers.set(question, known);
    if (!known.has(about)) {
      if (meanwhile !== undefined) known.set(about, meanwhile);
      known.set(about, answer());
    }
    return known.get(about) as T;
  }

  /** The script that an import names. */
  imported(from: Source, specifier: string): Source | undefined {
    const path = this.files.resolve?.(from.path, specifier);
    return path === undefined ? undefined : this.open(path);
  }

  /** Every import of a script, or undefined when some cannot be read. */
  importsOf(target: Source): Import[] | undefined {
    const { resolve } = this.files;
    if (resolve === undefined) return undefined;
    this.importers ??= groupBy(
      this.codePaths().flatMap((path) => {
        const { importedFiles } = ts.preProcessFile(this.read(path) ?? '', true, true);
        const targets = new Set(importedFiles.map(({ fileName }) => resolve(path, fileName)));
        return [...targets].map((to) => ({ path, to }));
      }),
      ({ to }) => to,
    );
    const found: Import[] = [];
    for (const { path } of this.importers.get(target.path) ?? []) {
      const source = this.open(path);
      if (source === undefined) return undefined;
      const { imports } = this.linksOf(source);
      found.push(...imports.filter(({ specifier }) => resolve(path, specifier) === target.path));
    }
    return found;
  }

  /** Name and range, from the nearest package.json above `path` that has any of the wanted ones. */
  dependencies(path: string, wanted: (name: string) => boolean): Map<string, string> {
    const folder = posix.dirname(path);
    const manifest = this.read(posix.join(folder, 'package.json')) ?? '';
    const found = [...manifest.matchAll(/"(?:d|devD|peerD|optionalD)ependencies"\s*:\s*\{([^}]*)/g)]
      .flatMap(([, list = '']) => [...list.matchAll(/"([^"]+)"\s*:\s*"([^"]*)"/g)])
      .map(([, name = '', range = '']): [string, string] => [name, range])
      .filter(([name]) => wanted(name));
    return found.length > 0 || folder === '.' ? new Map(found) : this.dependencies(folder, wanted);
  }

  private codePaths(): readonly string[] {
    return (this.code ??= this.files.paths.filter(
      (path) =>
        CODE.test(path) &&
        !NOT_OURS.test(path) &&
        !(TEST_NAME.test(path) && TEST_CALL.test(this.read(path) ?? '')),
    ));
  }
}
