import type { Analysis } from '@bug-hunter/analyzer';
import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';
import type { Brief, Library } from '@bug-hunter/review/internal';
import { briefOf } from './brief.js';
import { Code } from './code.js';
import { byRisk } from './risk.js';
import { Table } from './table.js';
import { Units, type Change, type Limits, type Unit } from './units.js';

/** The brief goes with every task, so its code takes a part of a task's tokens, and no more than this. */
const [BRIEF_SHARE, MOST_BRIEF_TOKENS] = [1 / 3, 3_000];
/** The analyzer reads these, and a handler's review may look them up. */
const PAGES = /^(?:html|jinja)$/;

/** What a review by entry point reads. */
export interface RoutePlan {
  brief: Brief;
  table: Table;
  /** By the file that they go with, riskiest first. */
  units: ReadonlyMap<string, readonly Unit[]>;
  /** The files that are read only as far as units and leads go. Any other is read whole. */
  mapped: ReadonlySet<string>;
}

export interface RoutePlanOptions {
  analysis: Analysis;
  library: Library;
  /** Those to review, in the order of the triage. */
  files: readonly { path: string; language: string }[];
  /** The user has given that order. */
  keepsOrder: boolean;
  limits: Limits;
  change?: Change;
  countTokens(text: string): number;
}

/** Nothing where the files hold no entry point. */
export function planRoutes(options: RoutePlanOptions): RoutePlan | undefined {
  const { analysis, library, files, limits, change } = options;
  const { outlines } = analysis;
  const ofMap = new Set(outlines.flatMap(({ mapped }) => mapped));
  const paths = files.flatMap(({ path, language }) =>
    // Of any other template, the analyzer reads only the scripts.
    (ofMap.has(path) && language !== 'template') || PAGES.test(language) ? path : [],
  );
  const mapped = new Set(paths);
  const routes = outlines
    .flatMap((one) => one.routes)
    .filter(({ entryPoint }) => mapped.has(entryPoint.handler.file) && !isOnlyPage(entryPoint));
  if (routes.length === 0) return undefined;

  const code = new Code(outlines, library, options.countTokens);
  const visible = new Set(library.paths);
  const table = new Table(
    routes.map(({ entryPoint }) => entryPoint),
    ({ file }) => visible.has(file),
  );
  const briefTokens = Math.min(limits.maxTokens * BRIEF_SHARE, MOST_BRIEF_TOKENS);
  const brief = briefOf(code, table, routes, briefTokens);

  const maker = new Units(code, table, limits, change);
  const units = new Map<string, Unit[]>();
  const add = (file: string, more: readonly Unit[]): void => {
    if (more.length > 0) units.set(file, [...(units.get(file) ?? []), ...more]);
  };
  const byFile = groupBy(routes, ({ entryPoint }) => entryPoint.handler.file);
  for (const file of options.keepsOrder ? paths : byRisk(paths, byFile, doubtsIn(analysis))) {
    add(file, byFile.has(file) ? maker.ofHandlers(file, byFile.get(file) ?? []) : []);
  }
  const stages = groupBy(
    routes.flatMap((one) => one.stages),
    ({ site }) => site.file,
  );
  for (const file of paths) {
    if (change) add(file, maker.ofEdits(file));
    else {
      add(file, stages.has(file) ? maker.ofSetUp(file, stages.get(file) ?? []) : []);
      add(file, maker.ofStrays(file));
    }
  }
  return { brief, table, units, mapped };
}

/** A page that is rendered with no store, no dangerous call and no check of its own. */
function isOnlyPage({ method, handler, stores, sinks, check }: EntryPoint): boolean {
  const isPage = method === 'GET' && /\.[jt]sx$/.test(handler.file);
  return isPage && stores.length + sinks.length === 0 && check?.file !== handler.file;
}

function doubtsIn({ claims, hypotheses }: Analysis): (entryPoint: EntryPoint) => number {
  const starts = [...claims, ...hypotheses].flatMap(({ trace }) => trace?.[0]?.location ?? []);
  const byFile = groupBy(starts, ({ file }) => file);
  return ({ handler: { file, line, endLine } }) =>
    byFile.get(file)?.filter(({ startLine }) => line <= startLine && startLine <= endLine).length ??
    0;
}
