import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve } from 'node:path';
import { compareFindings, findSuppressions } from '@bug-hunter/changes';
import { createResolver } from '@bug-hunter/code-index';
import { readTree } from '@bug-hunter/code-index/internal';
import { BugHunterError, type Report } from '@bug-hunter/contracts';
import { everyPlace, maskFields, type FixWriter, type Mask } from '@bug-hunter/contracts/internal';
import { runFixes, type FixRun, type FixRunOptions } from '@bug-hunter/fixer';
import { languageOf } from '@bug-hunter/sources';
import { contains, type Environment } from '@bug-hunter/subprocess';
import {
  applyVerification,
  assertSandbox,
  readVerificationPlan,
  verify,
} from '@bug-hunter/verifier';
import type { VerificationReport } from '@bug-hunter/verifier';
import { commandFixer, type CommandFixerOptions } from '@bug-hunter/workers';
import { openFixModel, type FixModelOptions } from './fix-model.js';
import { placesNamed } from './named-findings.js';
import type { ScanOptions, ScopeOptions } from './options.js';
import { scan, scanWithMask } from './scan.js';
import { openRepository } from './stages/open-repository.js';
import { standing } from './standing.js';

const FIX_REPORT = 'fix-report.json';

type SharedWithScan =
  | 'confidenceThreshold'
  | 'canarySize'
  | 'verificationPlan'
  | 'verificationTotalBudgetMs'
  | 'sandbox'
  | 'stateDir'
  | 'toolVersion';

export interface FixOptions extends ScopeOptions, Pick<ScanOptions, SharedWithScan> {
  /** Fixes only the findings with these ids, or starts of ids, whatever their confidence. */
  ids?: readonly string[] | undefined;
  /** A program that writes the fixes that no rule can make. */
  worker?: Omit<CommandFixerOptions, 'cwd' | 'env' | 'root'>;
  /** A model that writes them, in place of `worker`. */
  model?: FixModelOptions;
}

export interface FixResult extends FixRun {
  /** The absolute folder that the patch's paths start from. */
  root: string;
  /** `patch` and `changes` keep their bytes. This hides the repository's secrets in what you show of them. */
  mask: Mask;
}

/** Scans, and tries fixes in a temporary copy. It changes no source: `applyFixes` does that. */
export async function fix(options: FixOptions): Promise<FixResult> {
  try {
    return await scanAndFix(options);
  } catch (error) {
    throw withoutResume(error);
  }
}

/** A review that stops tells the user to resume it, but a fix cannot be resumed. */
function withoutResume(error: unknown): unknown {
  if (!BugHunterError.is(error)) return error;
  const { code, message, hint, cause } = error;
  const reworded = message.replace('add --resume', 'run the command again');
  const advice = hint?.replace(/ with --resume\..*/, ' again.');
  if (reworded === message && advice === hint) return error;
  return new BugHunterError(code, reworded, { hint: advice, cause });
}

async function scanAndFix(options: FixOptions): Promise<FixResult> {
  const { cwd, env = {}, signal, onProgress, confidenceThreshold, canarySize } = options;
  const { worker, model: modelOptions, verificationPlan, sandbox, ids, ...scanOptions } = options;
  if (worker && modelOptions) throw badOptions('A fix takes a worker or a model, not both.');
  if (ids?.length === 0) throw badOptions('The list of ids is empty.');
  if (sandbox && !verificationPlan) throw badOptions('--sandbox needs --verification-plan.');
  const { snapshot, artifacts } = await openRepository({ ...options, cache: false });
  const { root, targets } = snapshot;
  const verification = await prepareChecks(root, options);
  const command = worker && workerInCopy({ ...worker, cwd, env, root });
  const model = modelOptions && (await openFixModel(modelOptions));
  artifacts.remove(FIX_REPORT);

  const scanning: ScanOptions = {
    ...scanOptions,
    // The rescans run in another folder.
    config: options.config && resolve(cwd, options.config),
    reviewer: model?.reviewer,
    baseline: false,
    everySource: true,
    // A fix is not resumed, so the ids of its scans are of no use to the caller.
    onProgress: (event) => event.type === 'stage' && onProgress?.(event),
  };
  const { mask, ...scanned } = await scanWithMask(scanning);
  const report = bySink(scanned.report);
  const only = ids && placesNamed(scanned.report, ids);
  const writer = command ?? model?.writer;
  onProgress?.({ type: 'stage', stage: 'fix' });
  const run = await runFixes({
    ...{ snapshot, report, only, verification, confidenceThreshold, canarySize, signal },
    writer: writer && { ...writer, write: (task, stop) => writer.write({ ...task, mask }, stop) },
    resolveImport: createResolver(snapshot).resolve,
    readPython: (text, read) => readTree('python', text, read),
    async rescan(copy, scratch) {
      const place = { cwd: copy, confineTo: copy, paths: targets };
      const folders = { outDir: false, stateDir: join(scratch, 'state') } as const;
      const { cache: given = {} } = options;
      const cache = given && { project: root, ...given, dir: given.dir && resolve(cwd, given.dir) };
      const rescan = await scan({ ...scanning, ...place, ...folders, cache });
      onProgress?.({ type: 'stage', stage: 'fix' });
      return bySink(rescan.report);
    },
    compare(earlier, later, textOf) {
      const { added, earlierOf } = compareFindings(standing(earlier), standing(later), { textOf });
      return { added, kept: [...earlierOf].map(([after, before]) => ({ before, after })) };
    },
    suppressions: (path, text) =>
      findSuppressions({ path, text, language: languageOf(path, text) ?? '' }).suppressions.length,
  });
  const notices = [...report.run.notices, ...run.report.notices];
  const { outcomes, checked, stopped } = run.report;
  const told = maskFields({ outcomes, checked, stopped, notices }, (text) => mask(text));
  const fixReport = { ...run.report, ...told, usage: model?.usage() };
  artifacts.write(FIX_REPORT, fixReport);
  return { ...run, report: fixReport, root, mask };
}

/** Runs before any source is read, so that a mistake is reported at once. */
async function prepareChecks(
  root: string,
  { cwd, env = {}, signal, now, sandbox, onProgress, ...options }: FixOptions,
): Promise<FixRunOptions<VerificationReport>['verification']> {
  if (options.verificationPlan === undefined) return undefined;
  const plan = readVerificationPlan(resolve(cwd, options.verificationPlan), root);
  if (sandbox) await assertSandbox({ root, env });
  const totalBudgetMs = options.verificationTotalBudgetMs;
  return {
    weigh: applyVerification,
    run(copy) {
      onProgress?.({ type: 'stage', stage: 'verify' });
      return verify(plan, {
        root: copy,
        env: seenFromCopy(env, root, copy),
        signal,
        now,
        sandbox,
        totalBudgetMs,
      });
    },
  };
}

function workerInCopy(options: CommandFixerOptions): FixWriter {
  const { env, root } = options;
  return {
    // Made once here, so that a bad command is reported before the scan.
    kind: commandFixer(options).kind,
    write: (task, signal) =>
      commandFixer({ ...options, env: seenFromCopy(env, root, task.root) }).write(task, signal),
  };
}

/** With the user's virtual environment on the PATH, `pip install` in the copy would change it. */
function seenFromCopy(env: Environment, root: string, copy: string): Environment {
  const moved = (path: string): string => {
    const twin = join(copy, relative(root, path));
    return isAbsolute(path) && contains(root, path) && existsSync(twin) ? twin : path;
  };
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      value?.split(delimiter).map(moved).join(delimiter),
    ]),
  );
}

function badOptions(message: string): BugHunterError {
  return new BugHunterError('invalid-option', message, { hint: 'Change the options.' });
}

function bySink(report: Report): Report {
  return { ...report, findings: everyPlace(report.findings) };
}
