import { groupBy, type AccessPolicy } from '@bug-hunter/contracts/internal';
import { analysisOf, joinAnalyses, type Analysis } from './analysis.js';
import { languageNamed } from './languages.js';
import { mapApplication } from './map/application.js';
import type { OtherFiles } from './program/other-files.js';
import { ApiGraph } from './models/api-graph.js';
import { LIBRARY_MODELS } from './models/index.js';
import type { ModelRow } from './models/schema.js';
import { findDeadCode } from './program/dead-code.js';
import { Program, type SourceModule } from './program/program.js';
import type { PackageInfo } from './resolve/conventions.js';
import { findDistributions } from './resolve/distributions.js';
import { Packages } from './resolve/packages.js';
import { Resolution } from './resolve/resolution.js';
import { resolve } from './resolve/resolver.js';
import { Versions } from './resolve/versions.js';
import { languageOf } from './row-mistakes.js';
import { RuleContext } from './rule-context.js';
import { languagesOf } from './rule-description.js';
import { concealCredentials } from './rules/credentials/conceal.js';
import { ALL_RULES } from './rules/index.js';

/** A store for results that depend only on their key. It may forget any of them. */
export interface Memo {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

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
  /** Rules to switch on or off, by id. One that is switched on reports its weak kinds too. */
  rules?: Readonly<Record<string, boolean>> | undefined;
  /** Where a baseline accepts a rule's finding. There its weak kinds stay findings, to be compared. */
  accepted?: readonly { ruleId?: string | undefined; file: string }[] | undefined;
  /** Rows to add to the built-in library models. */
  models?: readonly ModelRow[] | undefined;
  /** Which entry points are public on purpose, and which need a role. */
  access?: AccessPolicy | undefined;
  /** Also lists every source of each claim, and not only one. */
  everySource?: boolean | undefined;
  /** Also says which code each entry point runs. */
  outline?: boolean | undefined;
  /** Keeps the verdicts on regular expressions from one analysis to the next. */
  memo?: Memo | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs the rules over a whole repository. No flow crosses from one language to another. */
export async function analyze(options: AnalyzeOptions): Promise<Analysis> {
  options.signal?.throwIfAborted();
  const parts: Analysis[] = [];
  for (const [language, modules] of groupBy(options.modules, ({ ir }) => ir.language)) {
    parts.push(await analyzeLanguage(language, { ...options, modules }));
  }
  return joinAnalyses(parts);
}

export const NO_FILES: OtherFiles = { paths: [], read: () => '' };

/** Resolves the modules, which are all in one language. */
export function resolveLanguage(language: string, options: AnalyzeOptions): Resolution {
  const { modules, packages = [], models = [], files = NO_FILES } = options;
  const own = models.filter((row) => languageOf(row) === language);
  const program = new Program(modules);
  const ofRules = ALL_RULES.flatMap((rule) => rule.models?.[language] ?? []);
  const api = new ApiGraph([...(LIBRARY_MODELS[language] ?? []), ...ofRules, ...own]);
  const versions = new Versions(program, (path) => files.read(path));
  const traits = languageNamed(language);
  const all = [...packages, ...findDistributions(program, files)];
  const projects = new Packages(program, all, files.paths, traits.manifest);
  return resolve(new Resolution(program, api, traits, versions, projects));
}

async function analyzeLanguage(language: string, options: AnalyzeOptions): Promise<Analysis> {
  const { rules = {}, files = NO_FILES } = options;
  const r = resolveLanguage(language, options);
  const cx = new RuleContext(r, { ...options, language, files });
  const unfinished = await mapApplication(r, options.packages ?? [], files, () => cx.pause());
  concealCredentials(cx);
  // Only now, as a secret in code that cannot run is masked too.
  r.program.leaveOut(findDeadCode(r.program));
  cx.liveness.isMapWhole = unfinished.length === 0;
  for (const { node, detail } of unfinished) cx.findings.cutShort(node, detail, { cutsMap: true });
  for (const token of r.heap.unfinished)
    cx.findings.cutShort(
      token,
      'A chain of copied objects, classes or modules is too long to follow.',
    );
  await cx.learnSiblings();
  for (const rule of ALL_RULES) {
    if (!languagesOf(rule).includes(language)) continue;
    await cx.pause();
    if (rules[rule.id] ?? !rule.offByDefault) await cx.run(rule);
  }
  return analysisOf(cx);
}
