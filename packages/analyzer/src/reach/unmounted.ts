import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { OtherFiles } from '../program/other-files.js';
import { classOf, topLevelOf } from '../program/structure.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { Loaders } from './loaders.js';
import { References } from './references.js';

/**
 * Finds the handlers that nothing mounts. That the map lacks one is not enough, as the map can miss
 * a mount: no code may get hold of the handler at all.
 */
export class Unmounted {
  private readonly references: References;
  private readonly known: Map<number, boolean> = new Map();

  constructor(
    private readonly r: Resolution,
    files: OtherFiles,
  ) {
    this.references = new References(r, new Loaders(r, files));
  }

  /** Whether the node is in such a handler. */
  has(node: number): boolean {
    const fn = this.r.program.owner(node);
    return remember(this.known, fn, () => this.decide(node));
  }

  private decide(node: number): boolean {
    const { program, entrances, packages, exported } = this.r;
    const reaching = [...entrances.reaching(node)];
    if (!reaching.every(({ isLoose }) => isLoose)) return false;
    if (!this.mapped().has(packages.folderOf(node))) return false;
    if (reaching.length > 0) return reaching.every((one) => this.isOnUnusedRouter(one));
    if (this.r.language.isTyped) return this.isInUnnamedFunction(node);
    // A file that sets routes up may do so in a way that we cannot read.
    if (entrances.modules.has(program.moduleOf(node))) return false;
    for (let fn = program.owner(node); program.owner(fn) !== NONE; fn = program.owner(fn)) {
      if (exported.has(fn)) return false;
      if (this.references.isUnused(this.classAround(fn) ?? fn)) return true;
    }
    return false;
  }

  /** Where types are declared, only a method can be called by code that does not name it. */
  private isInUnnamedFunction(node: number): boolean {
    const { program, heap } = this.r;
    const fn = topLevelOf(program, program.owner(node));
    if (fn === NONE || /^(?:main|init|)$|\./.test(program.text(fn))) return false;
    const name = program.name(fn);
    return ![...program.named(Op.Read, name), ...program.named(Op.Member, name)].some((use) =>
      heap.functionsAt(use).includes(fn),
    );
  }

  /** The packages in which code sets up a server of a framework that we know. */
  private readonly mapped = memoized((): Set<string> => {
    const { program, entrances, packages, pointsTo, api } = this.r;
    const isServer = (token: number): boolean =>
      token < 0 && token !== api.opaque.token && api.node(token).members.has('use');
    const routes = entrances.all
      .filter(({ kind, isLoose, site }) => kind === 'http' && !isLoose && program.isCall(site))
      .map(({ site }) => site);
    const starts = program
      .nodes(Op.Call)
      .filter((call) => program.spelling(call) === 'listen')
      .filter((call) => pointsTo.tokens(program.operand(call, 1)).some(isServer));
    return new Set([...routes, ...starts].map((site) => packages.folderOf(site)));
  });

  private classAround(fn: number): number | undefined {
    const { program, uses } = this.r;
    const defines = uses.of(fn).filter((user) => program.op(user) === Op.Define);
    return defines.map((define) => classOf(program, define)).find((type) => type !== NONE);
  }

  private isOnUnusedRouter({ site }: Entrance): boolean {
    const { program } = this.r;
    // A decorator is a call of what `router.get(path)` gives.
    const maker = program.operand(site, 0);
    const router = program.origin(program.operand(program.isCall(maker) ? maker : site, 1));
    const isOwn = program.isCall(router) && /(?:Router|Blueprint)$/.test(program.spelling(router));
    return isOwn && this.references.isUnused(router, true);
  }
}
