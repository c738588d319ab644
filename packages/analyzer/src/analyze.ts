import { Locator } from './evidence/locator.js';
import { Hunt, type Analysis, type OtherFiles } from './hunt.js';
import { ApiGraph } from './models/api-graph.js';
import { LIBRARY_MODELS } from './models/libraries/index.js';
import type { ModelRow } from './models/schema.js';
import { Program, type SourceModule } from './program/program.js';
import type { PackageInfo } from './resolve/conventions.js';
import { resolve } from './resolve/resolver.js';
import { concealCredentials } from './rules/hard-coded-credential.js';
import { ALL_RULES } from './rules/index.js';

export interface AnalyzeOptions {
  /** Every file to resolve through, whether or not it is in scope. */
  modules: readonly SourceModule[];
  packages?: readonly PackageInfo[] | undefined;
  /** The decoded text that a module was parsed from. */
  readText(path: string): string;
  /** Without them, templates and the versions of dependencies are not known. */
  files?: OtherFiles | undefined;
  /** A flow is reported at its sink, or else at its last step in scope. */
  scope?: ((path: string) => boolean) | undefined;
  /** Rules to switch on or off, by id. */
  rules?: Readonly<Record<string, boolean>> | undefined;
  /** Rows to add to the built-in library models. */
  models?: readonly ModelRow[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs the rules over a whole repository. */
export async function analyze(options: AnalyzeOptions): Promise<Analysis> {
  const { modules, packages = [], models = [], rules = {}, scope, signal } = options;
  signal?.throwIfAborted();
  const program = new Program(modules);
  const r = resolve(program, new ApiGraph([...LIBRARY_MODELS, ...models]), packages);
  const { files = { paths: [], read: (): string => '' } } = options;
  const locator = new Locator(program, (path) => options.readText(path) || files.read(path));
  const hunt = new Hunt(r, locator, scope ?? ((): boolean => true), signal, files);
  concealCredentials(hunt);
  for (const rule of ALL_RULES) {
    await hunt.pause();
    if (rules[rule.id] ?? !rule.offByDefault) await rule.hunt(hunt);
  }
  return hunt.results();
}
