import type { OutlinedRoute } from '@bug-hunter/analyzer/internal';
import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';
import { sliceFile, type Route, type Slice } from '@bug-hunter/review/internal';
import { planCalls } from '@bug-hunter/retrieval-planner';
import { runsOf, type Code } from './code.js';
import { glueOf } from './glue.js';
import type { Table } from './table.js';

/** A longer call that adds a route adds a whole table of them. */
const LONGEST_SITE = 30;
/** What one handler's callees may cost, whatever the retrieval policy allows a chunk. */
const MOST_CALLEE_TOKENS = 4_000;
const AROUND_EDIT = 10;
/** A function of fewer lines does little but call another. */
const THIN = 6;

/** Code that is read together: a handler, with what it runs and no earlier unit has. */
export interface Unit {
  slices: Slice[];
  tokens: number;
  route?: Route;
  entryPoints: readonly EntryPoint[];
}

export interface Limits {
  hops: number;
  calleeTokens: number;
  /** For one task. */
  maxTokens: number;
}

/** In a diff scan, what decides which code is read. */
export interface Change {
  edited: ReadonlyMap<string, readonly number[]>;
  /** It is new, or its access has changed. */
  lists(entryPoint: EntryPoint): boolean;
}

/** Cuts an application into units. Call it in the order of reading, since no line is given twice. */
export class Units {
  constructor(
    private readonly code: Code,
    private readonly table: Table,
    private readonly limits: Limits,
    private readonly change: Change | undefined,
  ) {}

  /** One for each handler of a file, with the glue above it. */
  ofHandlers(file: string, routes: readonly OutlinedRoute[]): Unit[] {
    const { code, table, change } = this;
    const glue = glueOf(code, file);
    const sorted = routes.toSorted((a, b) => a.entryPoint.handler.line - b.entryPoint.handler.line);
    const handlers = [...groupBy(sorted, ({ entryPoint }) => entryPoint.handler.line).values()];
    let passed = 0;
    return handlers.flatMap((same, at) => {
      const entryPoints = same.map(({ entryPoint }) => entryPoint);
      const { line = 1, endLine = 1 } = entryPoints[0]?.handler ?? {};
      const handler = { file, start: line, end: endLine };
      const [from, to] = [passed, at === handlers.length - 1 && !change ? Infinity : endLine];
      passed = Math.max(passed, endLine);
      const above = glue.flatMap((run) => runsOf(run, (one) => from < one && one <= to));
      const places = [handler, ...this.runBy(same)];
      if (change && !this.isTouched(same, [...places, ...above.slice(-1)], change)) return [];
      const route = { text: table.rows(entryPoints), places };
      return this.unitsOf(code.send([...places, ...above]), { route, entryPoints });
    });
  }

  /** The code that builds the application, and the middleware that it puts before many routes. */
  ofSetUp(file: string, stages: readonly OutlinedRoute['stages'][number][]): Unit[] {
    const { code } = this;
    const holders = stages.flatMap(({ site }) => code.at({ file, line: site.start })?.id ?? []);
    const ids = new Set([...holders, ...stages.flatMap(({ functions }) => functions)]);
    const slices = [...glueOf(code, file), ...[...ids].flatMap((id) => code.sliceOf(id))];
    return this.unitsOf(code.send(slices));
  }

  /** What a route that the map lacks, or a call that it cannot follow, may run. */
  ofStrays(file: string): Unit[] {
    const strays = this.code.inFile(file).filter(({ isStray }) => isStray);
    return strays.flatMap(({ id }) => this.unitsOf(this.code.send(this.reachedFrom([id], [], 1))));
  }

  /** The edited code that no route has brought in. */
  ofEdits(file: string): Unit[] {
    const { code } = this;
    const last = code.library.text(file)?.count ?? 0;
    return (this.change?.edited.get(file) ?? []).flatMap((line) => {
      if (code.unsent([{ file, start: line, end: line }]).length === 0) return [];
      const near = {
        start: Math.max(1, line - AROUND_EDIT),
        end: Math.min(last, line + AROUND_EDIT),
      };
      const { start, end } = code.at({ file, line }) ?? near;
      return this.unitsOf(code.send([{ file, start, end }]));
    });
  }

  /** Where the routes are added, their own middleware, and the callees that the planner selects. */
  private runBy(routes: readonly OutlinedRoute[]): Slice[] {
    const { code, table, limits } = this;
    const guards = routes.flatMap(({ stages, entryPoint: { chain } }) =>
      stages.filter((_, at) => !table.common.includes(chain[at]?.name ?? '')),
    );
    const evidence = routes.flatMap(
      ({ entryPoint: { sinks, stores, records = [], rights = [] } }) => [
        ...sinks.filter(({ reachedByInput }) => reachedByInput),
        ...records.flatMap((one) => (one.input === undefined ? [] : [one, one.tie ?? one])),
        ...rights,
        ...stores.filter(({ operation }) => operation === 'write'),
      ],
    );
    const starts = [...routes.flatMap((one) => one.starts), ...guards.flatMap((g) => g.functions)];
    const targets = evidence.flatMap((place) => code.at(place)?.id ?? []);
    const sites = routes.map(({ site }) => site).filter((s) => s.end - s.start < LONGEST_SITE);
    return [...this.reachedFrom([...new Set(starts)], targets, limits.hops), ...sites];
  }

  private reachedFrom(starts: string[], targets: string[], hops: number): Slice[] {
    const { code, limits } = this;
    const plan = planCalls({
      ...{ starts, targets, hops },
      maxTokens: Math.min(limits.calleeTokens, MOST_CALLEE_TOKENS),
      callsOf: (id) => code.callsOf(id),
      isThin: (id) => code.sliceOf(id).every(({ start, end }) => end - start < THIN),
      tokensOf: (id) => code.tokensOf(code.unsent(code.sliceOf(id))),
    });
    return plan.flatMap(({ id }) => code.sliceOf(id));
  }

  private isTouched(routes: readonly OutlinedRoute[], places: Slice[], change: Change): boolean {
    const guards = routes.flatMap(
      ({ entryPoint: { check } }) => (check && this.code.at(check)) ?? [],
    );
    const isEdited = ({ file, start, end }: Slice): boolean =>
      change.edited.get(file)?.some((line) => start <= line && line <= end) ?? false;
    return [...places, ...guards].some(isEdited) || routes.some((r) => change.lists(r.entryPoint));
  }

  /** What is too much for one task falls into its functions, and a function into slices. */
  private unitsOf(slices: Slice[], about: Partial<Unit> = {}): Unit[] {
    const { code, limits } = this;
    const unit = (some: Slice[], first: boolean): Unit => ({
      slices: some,
      tokens: code.tokensOf(some) + (first ? code.countTokens(about.route?.text ?? '') : 0),
      entryPoints: [],
      ...(first && about),
    });
    const whole = unit(slices, true);
    if (slices.length === 0 || whole.tokens <= limits.maxTokens)
      return slices.length > 0 ? [whole] : [];
    return slices
      .flatMap((one) => sliceFile(code.library, one.file, limits.maxTokens, code.countTokens, one))
      .map((slice, at) => unit([slice], at === 0));
  }
}
