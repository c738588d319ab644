import { posix } from 'node:path';
import { LineMap, remember, type Location } from '@bug-hunter/contracts/internal';
import type { Files } from '../../program/program.js';
import { decline } from '../../mechanical/site.js';
import { importedAs } from './imports.js';
import { bindingsIn, bindingsOf, isRead, rootOf } from './scopes.js';
import { Node, bare, classOf, type ReadPython } from './syntax.js';

const NOT_OURS =
  /(^|\/)(site-packages|\.?venv|tests?)\/|(^|\/)(test_[^/]*|tests|conftest)\.py$|_test\.py$/;
const MOST_EXPORTS = 8;

/** Parsing is asynchronous and following code is not, so a question is asked again with more files. */
class Unparsed extends Error {
  constructor(readonly paths: readonly string[]) {
    super('A file is not parsed yet.');
  }
}

/** The Python files of a repository as they are at one time, each parsed when it is first needed. */
export class Repository {
  private readonly texts = new Map<string, string>();
  private readonly references = new Map<Node, Node[]>();
  private readonly roots = new Map<string, Node | undefined>();

  constructor(
    private readonly files: Files,
    private readonly readPython: ReadPython,
  ) {}

  /** Runs `work`, which may open any file. It may run several times. */
  async ask<T>(work: () => T): Promise<T> {
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof Unparsed)) throw error;
        for (const path of error.paths) this.roots.set(path, await this.parse(path));
      }
    }
  }

  private async parse(path: string): Promise<Node | undefined> {
    const file = { path, text: this.read(path) };
    // Python ends a line at a lone CR, and the grammar does not.
    if (/\r(?!\n)/.test(file.text)) return undefined;
    const { root } = await this.readPython(file.text, (tree) => ({
      root: tree.hasError ? undefined : new Node(tree, file),
    }));
    return root;
  }

  read(path: string): string {
    return remember(this.texts, path, () => this.files.read(path) ?? '');
  }

  open(path: string): Node {
    if (!this.roots.has(path)) throw new Unparsed([path]);
    return this.roots.get(path) ?? decline(`${path} has syntax that cannot be read`);
  }

  /** The innermost node that spans a location. */
  nodeAt({ file, startLine, startColumn, endLine, endColumn }: Location): Node | undefined {
    if (!file.endsWith('.py')) return undefined;
    const lines = new LineMap(this.read(file));
    const isAt = (offset: number, line: number, column: number): boolean => {
      const position = lines.position(offset);
      return position.line === line && position.column === column;
    };
    return this.open(file)
      .all()
      .findLast(
        (one) => isAt(one.end, endLine, endColumn) && isAt(one.start, startLine, startColumn),
      );
  }

  /** The files whose name and text match. Tests are left out: they serve no request. */
  search(words: RegExp, name: RegExp = /\.py$/): string[] {
    return this.files.paths.filter(
      (path) => name.test(path) && !NOT_OURS.test(path) && words.test(this.read(path)),
    );
  }

  /** The files with such a name in the nearest folder above `path` that has any. */
  nearest(path: string, name: RegExp): string[] {
    const folder = posix.dirname(path);
    const found = this.files.paths.filter((one) => name.test(one) && posix.dirname(one) === folder);
    return found.length > 0 || folder === '.' ? found : this.nearest(folder, name);
  }

  mentioning(words: RegExp): Node[] {
    const paths = this.search(words);
    const missing = paths.filter((path) => !this.roots.has(path));
    if (missing.length > 0) throw new Unparsed(missing);
    return paths.map((path) => this.open(path));
  }

  /**
   * Where the repository defines what an expression names, through imports: bindings, or the root
   * of a module. `self.name` gives the method or class attribute of that name.
   */
  definitionsOf(node: Node | undefined): Node[] {
    const value = node && bare(node);
    if (value?.is('identifier')) {
      const own = bindingsOf(value.text, value);
      return own.length > 0 ? this.followed(own, 0) : this.exported(rootOf(value), value.text, 0);
    }
    const [object, name] = [value?.field('object'), value?.field('attribute')?.text];
    if (!object || name === undefined) return [];
    const owners = /^(self|cls)$/.test(object.text)
      ? [object.above('class_definition')]
      : this.definitionsOf(object).map((one) => one.parent ?? one);
    return owners.flatMap((owner) =>
      owner?.is('module', 'class_definition') ? this.exported(owner, name, 0) : [],
    );
  }

  private exported(scope: Node, name: string, depth: number): Node[] {
    if (depth > MOST_EXPORTS) return [];
    const own = bindingsIn(scope, name);
    if (own.length > 0 || !scope.is('module')) return this.followed(own, depth + 1);
    const starred = scope.children
      .filter((one) => one.children.at(-1)?.is('wildcard_import'))
      .flatMap((one) => this.module(one, one.field('module_name')?.text ?? ''))
      .flatMap((module) => this.exported(module, name, depth + 3));
    const isPackage = scope.file.path.endsWith('__init__.py');
    return starred.length > 0 || !isPackage ? starred : this.module(scope, `.${name}`);
  }

  private followed(bindings: readonly Node[], depth: number): Node[] {
    return bindings.flatMap((binding) => {
      const dotted = importedAs(binding);
      if (dotted === undefined) return binding;
      const whole = this.module(binding, dotted);
      const [, from = '', name = ''] = /^(.*[^.](?=\.)|\.+)\.?([^.]*)$/.exec(dotted) ?? [];
      const within = this.module(binding, from).flatMap((one) => this.exported(one, name, depth));
      return within.length > 0 ? within : whole;
    });
  }

  private module(from: Node, specifier: string): Node[] {
    const path = specifier && this.files.resolve?.(from.file.path, specifier);
    return path ? [this.open(path)] : [];
  }

  /** The functions of the repository that a call is known to run. */
  functionsOf(call: Node): Node[] {
    return this.definitionsOf(call.field('function')).flatMap(({ parent, role }) =>
      role === 'name' && parent?.is('function_definition') ? parent : [],
    );
  }

  /** The expressions that may name a function. For a method, that is every field of its name. */
  referencesTo(fn: Node): Node[] {
    return remember(this.references, fn, () => this.findReferences(fn));
  }

  private findReferences(fn: Node): Node[] {
    const name = fn.field('name');
    if (!name) return [];
    const isMethod = classOf(fn) !== undefined;
    return this.mentioning(new RegExp(`(?<!\\w)${name.text}(?!\\w)`)).flatMap((root) => {
      const aliases = root
        .all('aliased_import')
        .filter((one) => one.field('name')?.text === name.text)
        .map((one) => one.field('alias')?.text);
      return root.all('identifier').flatMap((one) => {
        if (one.text !== name.text && !aliases.includes(one.text)) return [];
        const use = one.role === 'attribute' ? one.parent : isRead(one) ? one : undefined;
        if (!use) return [];
        const known = this.definitionsOf(use);
        return known.includes(name) || (isMethod && use !== one && known.length === 0) ? use : [];
      });
    });
  }
}
