import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError, compareText, sha256, type Finding } from '@bug-hunter/contracts/internal';
import { withWorkingCopy, type WorkingCopy } from '../copy/working-copy.js';
import { planFixes, type FixPlan } from '../fix-plan.js';
import type { FileChange, FixOutcome, FixReport } from '../fix-report.js';
import { renderPatch } from '../patch.js';
import type { Checks, FixRun, FixRunOptions } from './api.js';
import { told, whatWasChecked } from './judge.js';
import { Rollout, type Decision } from './rollout.js';

interface Trial {
  plan: FixPlan;
  decisions?: ReadonlyMap<string, Decision>;
  changes?: FileChange[];
  checked?: string[];
  stopped?: string | undefined;
  notices?: string[];
}

/**
 * Tries a fix for each finding of the Fixer's scope in a temporary copy, and gives those that pass.
 * It never writes to the snapshot. It throws `fix-planning-blocked` for an incomplete scan.
 */
export async function runFixes<C extends Checks>(options: FixRunOptions<C>): Promise<FixRun> {
  const { snapshot, report, only, verification, writer, signal, canarySize } = options;
  const confidenceThreshold = only ? 0 : options.confidenceThreshold;
  const chosen = (findings: Finding[]): Finding[] =>
    findings.filter(({ bugId }) => only?.includes(bugId) ?? true);
  const planFor = (findings: Finding[]): FixPlan =>
    planFixes({ ...report, findings: chosen(findings) }, { confidenceThreshold, canarySize });
  const plan = planFor(report.findings);
  // A reproduction can lift a finding over the confidence threshold.
  const hopeful = verification ? plan.totals.findings : plan.totals.eligible;
  if (hopeful === 0) return describe(chosen(report.findings), { plan });

  const dependencies = writer?.kind === 'command' || verification !== undefined;
  const trial = await withWorkingCopy(snapshot, { dependencies, signal }, async (copy) => {
    const before = await verification?.run(copy.root);
    copy.reset(new Map());
    if (verification === undefined || before === undefined) return tryPlan(plan, copy, options);
    const failed = before.checks.filter(({ status }) => status !== 'PASS');
    const notices = failed.map((check) => `Before any fix, the check ${told(check)}`);
    if (failed.length > 0 && copy.severed.length > 0) {
      notices.push(
        `The copy lacks the links that lead out of the repository: ${some(copy.severed)}.`,
      );
    }
    if (!before.ok) {
      const stopped = `No fix was tried, because the checks fail without one. ${before.failures.join(' ')}`;
      const hint =
        'The copy holds no file that Git ignores, except dependencies. If the checks need a build, put it first in the plan.';
      return { plan, stopped, notices: [...notices, hint, ...driftNotices(copy)] };
    }
    const weighed = planFor(verification.weigh(report.findings, before));
    const run = (): Promise<Checks> => verification.run(copy.root);
    const tried = await tryPlan(weighed, copy, options, { before, run });
    return { ...tried, notices: [...notices, ...(tried.notices ?? [])] };
  });
  return describe(chosen(report.findings), trial);
}

async function tryPlan(
  plan: FixPlan,
  copy: WorkingCopy,
  options: Omit<FixRunOptions, 'verification'>,
  checks?: { before: Checks; run(): Promise<Checks> },
): Promise<Trial> {
  const scope = [...plan.canary, ...plan.rollout];
  const hashes = new Map(options.report.files.map(({ path, hash }) => [path, hash]));
  const originals = new Map<string, string>();
  // A rule may mend a file on the input's way.
  const onWay = scope.flatMap(({ trace = [] }) => trace.map(({ location }) => location.file));
  const files = new Set([
    ...scope.map(({ file }) => file),
    ...onWay.filter((one) => hashes.has(one)),
  ]);
  for (const file of [...files].filter((one) => copy.holds(one))) {
    const bytes = readFileSync(join(copy.root, file));
    if (sha256(bytes) !== hashes.get(file)) {
      const message = `No fix is planned, because ${file} has changed since the scan.`;
      throw new BugHunterError('fix-planning-blocked', message, { hint: 'Run the command again.' });
    }
    originals.set(file, bytes.toString());
  }

  const scan = await options.rescan(copy.root, copy.scratch);
  if (!scan.complete) {
    const stopped = `No fix was tried, because the scan of the copy is incomplete. ${scan.incompleteReasons.join(' ')}`;
    return { plan, stopped };
  }
  const rollout = new Rollout(copy, options, checks, scan, files);
  const passed = await rollout.run(
    scope.map(({ bugId }) => bugId),
    plan.canarySize,
  );
  const { texts, fixedIds } = rollout.result;
  const changes = [...texts]
    .map(([path, after]) => ({ path, before: originals.get(path) ?? '', after }))
    .sort((a, b) => compareText(a.path, b.path));
  return {
    plan,
    decisions: rollout.decisions,
    changes,
    checked: changes.length === 0 ? [] : whatWasChecked(checks?.before, fixedIds),
    stopped: passed ? undefined : 'A fix of the canary failed, so the rollout was stopped.',
    notices: driftNotices(copy),
  };
}

/** A check or a worker can still reach the user's files by their absolute paths. */
function driftNotices(copy: WorkingCopy): string[] {
  const paths = copy.drift();
  if (paths.length === 0) return [];
  return [`Your own files changed while the fixes were tried in a copy: ${some(paths)}.`];
}

function some(paths: readonly string[]): string {
  return paths.slice(0, 5).join(', ') + (paths.length > 5 ? ` and ${paths.length - 5} more` : '');
}

function describe(findings: readonly Finding[], trial: Trial): FixRun {
  const { plan, decisions, changes = [], checked = [], notices = [], stopped } = trial;
  const held = new Map(plan.manualReview.map(({ bugId, reason }) => [bugId, reason]));
  const scope = new Set([...plan.canary, ...plan.rollout].map(({ bugId }) => bugId));
  const outcomes = findings
    .filter(({ status }) => status !== 'dismissed')
    .map(({ bugId, ruleId, severity, file, lines, claim }): FixOutcome => {
      const undecided: Decision = scope.has(bugId)
        ? { status: 'stopped', detail: 'It was not tried.' }
        : { status: 'held', detail: held.get(bugId) ?? 'It is not confirmed.' };
      return {
        bugId,
        ruleId,
        severity,
        file,
        lines,
        claim,
        ...(decisions?.get(bugId) ?? undecided),
      };
    });
  const files = changes.map(({ path, before, after }) => ({
    path,
    before: sha256(before),
    after: sha256(after),
  }));
  const report: FixReport = {
    schemaVersion: 1,
    artifact: 'fix-report',
    stopped,
    checked,
    outcomes,
    files,
    notices,
  };
  return { report, changes, patch: renderPatch(report, changes) };
}
