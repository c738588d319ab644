import { Op } from '@bug-hunter/code-index/internal';
import { isNull, isThing, type Value } from '../../evaluate/values.js';
import type { LinkedModule } from '../../program/program.js';
import { nodesIn } from '../../program/structure.js';
import type { PackageInfo } from '../../resolve/conventions.js';
import { VERBS, coreOf, type Application } from '../framework.js';
import { links } from '../links.js';
import { Styles, type Link, type NewRoute, type Router, type Style } from '../router.js';

/** The type of a router whose routes are the methods of one file's path. */
export const FILE_ROUTER = 'NextConnect';

const METHODS = [...VERBS, 'all'].map((verb) => verb.toUpperCase());

/** `[id]`, `[[id]]`, `[...rest]` and `[id=int]` name parameters, and `(group)` and `@slot` nothing. */
export function bracketed(path: string): string {
  return path
    .replace(/(?:^|\/)(?:\([^/]*\)|@[^/]*)(?=\/|$)/g, '')
    .replace(
      /\[+(\.{3})?([\w-]+)(?:=\w+)?\]+/g,
      (_, rest: string | undefined, name: string) =>
        `{${name.replaceAll('-', '_')}${rest ? '*' : ''}}`,
    );
}

/** A module, and the groups of the pattern that its path has matched. */
export type Match = [module: LinkedModule, groups: (string | undefined)[]];

/** One package of a framework whose routes are the names of files. */
export class FileProject {
  readonly router: Router;

  constructor(
    readonly app: Application,
    readonly info: Pick<PackageInfo, 'dir' | 'dependencies'>,
    private readonly modules: readonly LinkedModule[],
  ) {
    this.router = app.router('Files');
    this.router.isRoot = true;
  }

  uses(name: RegExp): boolean {
    return this.info.dependencies.some((dependency) => name.test(dependency));
  }

  /** By their paths in the package, less the extension. */
  files(pattern: RegExp): Match[] {
    const start = this.info.dir === '.' ? 0 : this.info.dir.length;
    return this.modules.flatMap((module): Match[] => {
      const match = pattern.exec(module.path.slice(start).replace(/^\/|\.[cm]?[jt]sx?$/g, ''));
      return match ? [[module, match.slice(1)]] : [];
    });
  }

  exported({ base, path }: LinkedModule, name: string): Value | undefined {
    const { m, files } = this.app;
    // Most files in these folders export no handler, and need not be run.
    if (name !== 'default' && !files.read(path).includes(name)) return undefined;
    const all = m.exportsOf(base);
    const value = name === 'default' && all.is === 'function' ? all : m.member(all, name);
    const isWritten = isThing(all) && (all === value || all.fields?.has(name));
    return isNull(value) || !isWritten ? undefined : value;
  }

  links(module: LinkedModule, name: string, style: Style = Styles.hook): Link[] {
    return links(this.app, [this.exported(module, name)], style, module.base);
  }

  /** Without `methods`, those that the handler tells apart. */
  add(module: LinkedModule, name: string, route: Omit<NewRoute, 'handler'>): void {
    const own = this.links(module, name);
    const handler = own.pop();
    if (!handler) return;
    const inner = this.app.routerOf(handler.value);
    if (inner?.type === FILE_ROUTER) return this.router.mount(route.path, inner);
    // `handle(app)` hands the request to a router, whose routes are listed themselves.
    const adapter = isThing(handler.value) ? handler.value.library?.call : undefined;
    if (adapter?.values.some((value) => this.app.routerOf(value))) return;
    if (adapter) handler.site = adapter.site;
    const methods = route.methods ?? this.testedMethods(handler.value);
    this.router.add({ ...route, methods, chain: [...(route.chain ?? []), ...own], handler });
  }

  addVerbs(module: LinkedModule, path: string, handlerType: string, endpoint?: string): void {
    for (const method of METHODS)
      this.add(module, method, { path, methods: [method], handlerType, endpoint });
  }

  /** An export of each layout above a folder, outermost first. */
  above(layouts: readonly Match[], folder: string, name: string): Link[] {
    return layouts
      .filter(([, [at = '']]) => folder.startsWith(at))
      .sort(([, a], [, b]) => (a[0]?.length ?? 0) - (b[0]?.length ?? 0))
      .flatMap(([layout]) => this.links(layout, name));
  }

  private testedMethods(handler: Value): string[] {
    const { program } = this.app.m;
    const fn = coreOf(handler)?.node;
    const tested = (fn === undefined ? [] : nodesIn(program, fn))
      .filter(
        (node) =>
          program.op(node) === Op.Operator &&
          program.operands(node).some((at) => program.text(program.origin(at)) === 'method'),
      )
      .flatMap((node) => program.operands(node).map((at) => program.text(at)))
      .filter((text) => METHODS.includes(text) && text !== 'OPTIONS');
    return tested.length > 0 ? [...new Set(tested)] : ['ALL'];
  }
}
