import { NONE } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { LinkedModule } from '../program/program.js';
import { isWithin } from '../resolve/conventions.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Judge, Verdict } from './access/judge.js';
import type { Entry, Link, Page } from './router.js';
import { UsedImports } from './used-imports.js';

const WEAKEST_FIRST: readonly Verdict['access'][] = ['public', 'unknown', 'user', 'role'];

/** A page, with what the middleware does to a post to it. */
interface Gate {
  page: Page;
  chain: readonly Link[];
  verdict: Verdict;
  /** All that its files may load. */
  loaded: ReadonlySet<LinkedModule>;
}

const rank = ({ access }: Verdict): number => WEAKEST_FIRST.indexOf(access);

/**
 * Next.js runs a server action only at a page whose bundle holds it. Any other page forwards the
 * post there as a new request, so the middleware of a page that holds it always runs.
 */
export class ServerActions {
  private gates: Gate[] | undefined;
  private readonly used = memoized(() => new UsedImports(this.r));
  private readonly bundleOf = memoized((page: Page) =>
    [...this.used().closure(page.own)].filter((one) => !this.files.has(one)),
  );
  /** The files whose exports are actions. */
  private readonly files: Set<LinkedModule> = new Set();
  /** Those that have an action of any form. */
  private readonly marked: Set<LinkedModule> = new Set();

  constructor(
    private readonly r: Resolution,
    private readonly judge: Judge,
    private readonly entries: readonly Entry[],
  ) {
    const { program, api, library } = r;
    for (const row of api.directives.values()) {
      for (const node of library.conventions.get(row)) {
        const module = program.moduleOf(node);
        this.marked.add(module);
        if (program.owner(node) === module.base) this.files.add(module);
      }
    }
  }

  /** The verdict on an entry point once the middleware before it counts, and that middleware. */
  behindPages(entry: Entry, own: Verdict): { verdict: Verdict; before: readonly Link[] } {
    const gate = entry.kind === 'action' ? this.weakestGate(entry) : undefined;
    return gate && rank(gate.verdict) > rank(own)
      ? { verdict: gate.verdict, before: gate.chain }
      : { verdict: own, before: [] };
  }

  private weakestGate({ handler, path }: Entry): Gate | undefined {
    const module = this.r.program.moduleOf(handler.site);
    if (!this.marked.has(module)) return undefined;
    const all = (this.gates ??= this.tryPages());
    const holding = all.filter(({ loaded }) => loaded.has(module));
    // An import that was not resolved may put it on any page.
    const near = all.filter(({ page }) => isWithin(module.path, page.dir));
    const gates = [holding, near, all].find((some) => some.length > 0) ?? [];
    const open = gates.filter(({ verdict }) => verdict.access === 'public');
    const [closed] = gates.filter((gate) => !open.includes(gate));
    if (!closed || open.length === 0) return closed;
    if (open.some(({ page }) => this.surelyHolds(page, module, path.text))) return undefined;
    const note = 'guards some pages, and the action may be on others too';
    const node = closed.verdict.node === NONE ? handler.site : closed.verdict.node;
    return { ...closed, verdict: { access: 'unknown', node, note } };
  }

  /** The weakest first. */
  private tryPages(): Gate[] {
    const { entries, judge, r } = this;
    if (!entries.some(({ page, chain }) => page && chain.length > 0)) return [];
    return entries
      .flatMap((entry): Gate[] => {
        const { page, chain } = entry;
        if (!page) return [];
        const loaded = r.imports.closure([...page.own, ...page.beside]);
        return [{ page, chain, verdict: judge.verdict(entry), loaded }];
      })
      .sort((a, b) => rank(a.verdict) - rank(b.verdict));
  }

  /** A bundler may leave out the actions of a file that the page does not name. */
  private surelyHolds(page: Page, module: LinkedModule, action: string): boolean {
    const bundle = this.bundleOf(page);
    if (!this.files.has(module)) return bundle.includes(module);
    return bundle
      .flatMap((one) => this.used().names(one))
      .some(({ name, from }) => name === action && this.r.imports.closure([from]).has(module));
  }
}
