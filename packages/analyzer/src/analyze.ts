import { setImmediate } from 'node:timers/promises';
import { Locator } from './evidence/locator.js';
import { huntFlows, type Analysis, type Hunt } from './hunt-flows.js';
import { ApiGraph } from './models/api-graph.js';
import { LIBRARY_MODELS } from './models/libraries/index.js';
import type { ModelRow } from './models/schema.js';
import { Program, type SourceModule } from './program/program.js';
import type { PackageInfo } from './resolve/conventions.js';
import { resolve } from './resolve/resolver.js';
import { FLOW_RULES } from './rules/index.js';
import { Guards } from './taint/guards.js';
import { Patterns } from './taint/patterns.js';

const SINKS_BETWEEN_PAUSES = 64;

export interface AnalyzeOptions {
  /** Every file to resolve through, whether or not it is in scope. */
  modules: readonly SourceModule[];
  packages?: readonly PackageInfo[] | undefined;
  /** The decoded text that a module was parsed from. */
  readText(path: string): string;
  /** A flow is reported at its sink, or else at its last step in scope. */
  scope?: ((path: string) => boolean) | undefined;
  /** Rules to switch on or off, by id. */
  rules?: Readonly<Record<string, boolean>> | undefined;
  /** Rows to add to the built-in library models. */
  models?: readonly ModelRow[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Finds the flows from remote input to dangerous calls in a whole repository. */
export async function analyze(options: AnalyzeOptions): Promise<Analysis> {
  const { modules, packages = [], models = [], rules = {}, scope, signal } = options;
  const analysis: Analysis = { claims: [], hypotheses: [], gaps: [] };
  signal?.throwIfAborted();
  const program = new Program(modules);
  const r = resolve(program, new ApiGraph([...LIBRARY_MODELS, ...models]), packages);
  let sinks = 0;
  const hunt: Hunt = {
    r,
    locator: new Locator(program, (path) => options.readText(path)),
    inScope: scope ?? ((): boolean => true),
    guards: new Guards(r),
    patterns: new Patterns(),
    async pause() {
      if (sinks++ % SINKS_BETWEEN_PAUSES === 0) await setImmediate();
      signal?.throwIfAborted();
    },
  };
  for (const rule of FLOW_RULES) {
    if (rules[rule.id] !== false) await huntFlows(hunt, rule, analysis);
  }
  return analysis;
}
