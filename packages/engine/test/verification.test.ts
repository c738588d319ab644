import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportSchema } from '@bug-hunter/contracts';
import type { FixerScope } from '@bug-hunter/fixer';
import { describe, expect, it } from 'vitest';
import { coverageArtifactSchema, scanReportSchema } from '../src/interchange.js';
import type { ScanOptions } from '../src/index.js';
import { BUG, CLEAN, Project } from './project.js';
import { artifact, hasArtifact, input, savedPlan, stopAfter } from './runner.js';

const FILES = { 'bug.js': BUG, 'clean.js': CLEAN };

function planOf(
  project: Project,
  ...checks: ({ code: string } & Record<string, unknown>)[]
): string {
  const rows = checks.map(({ code, ...rest }, at) => ({
    id: `check-${at + 1}`,
    kind: 'test',
    required: true,
    command: [process.execPath, '-e', code],
    ...rest,
  }));
  return input(project, 'checks.json', { schemaVersion: 1, checks: rows });
}

function editBeforeReport(project: Project): Partial<ScanOptions> {
  return {
    onProgress(event) {
      if (event.type === 'ledger' && event.phase === 'after-commit') project.write('clean.js', '');
    },
  };
}

const fixFiles = (project: Project): boolean[] =>
  ['fix-plan.json', 'fixer-scope.json'].map((name) => hasArtifact(project, name));

describe('verification in a scan', () => {
  it('V2: without a plan nothing runs, and a High or Critical finding is unverified', async () => {
    const project = new Project(FILES);
    const { report, verdict } = await project.scan();
    expect(verdict).toBe('findings');
    expect(report.findings.map((f) => f.verification?.status)).toEqual(['unverified']);
    expect(hasArtifact(project, 'verification-report.json')).toBe(false);
  });

  it('V2: required verification fails without a plan', async () => {
    const { verdict, report } = await new Project(FILES).scan({ verificationRequired: true });
    expect(verdict).toBe('incomplete');
    expect(report.incompleteReasons.join()).toContain('no check');
  });

  it("A3: the plan's required kinds bind only when verification is required", async () => {
    const project = new Project(FILES);
    const options = { securityReview: true, verificationPlan: planOf(project, { code: '0' }) };
    expect((await project.scan(options)).verdict).toBe('findings');
    const { report } = await project.scan({ ...options, verificationRequired: true });
    expect(report.incompleteReasons.join()).toContain('typecheck');
  });

  it("A3: the plan's time budget ends a check, unless the option gives more", async () => {
    const project = new Project(FILES);
    await project.scan();
    const plan = savedPlan(project);
    plan.verificationPolicy.maximumTotalDurationMs = 1;
    const options = {
      adaptivePlanPath: input(project, 'plan.json', plan),
      verificationPlan: planOf(project, { code: 'setTimeout(() => {}, 200)' }),
    };
    expect((await project.scan(options)).verdict).toBe('incomplete');
    const generous = { ...options, verificationTotalBudgetMs: 100_000 };
    expect((await project.scan(generous)).verdict).toBe('findings');
  });

  it('V3: checks map back to findings, and a green suite clears none', async () => {
    const project = new Project(FILES);
    const findingIds = (await project.scan()).report.findings.map(({ bugId }) => bugId);
    const green = { code: '0', findingIds };
    const suite = await project.scan({ verificationPlan: planOf(project, green) });
    expect(suite.verdict).toBe('findings');
    expect(suite.report.findings[0]?.verification?.status).toBe('inconclusive');

    const red = {
      code: 'process.exit(7)',
      kind: 'reproduction',
      expectedExitCodes: [7],
      findingIds,
    };
    const { report } = await project.scan({ verificationPlan: planOf(project, green, red) });
    expect(reportSchema.parse(report).verification?.checks[1]).toMatchObject({ findingIds });
    expect(report.findings[0]?.verification).toMatchObject({
      status: 'supported',
      checkIds: ['check-1', 'check-2'],
    });
  });

  it('V4: checks run after the last commit and before any fix is authorized', async () => {
    const project = new Project(FILES);
    await project.scan();
    const code = "process.exit(+require('fs').existsSync('.bug-hunter/fixer-scope.json'))";
    const events: string[] = [];
    const { verdict } = await project.scan({
      chunkSize: 1,
      verificationPlan: planOf(project, { code }),
      onProgress(event) {
        if (event.type === 'ledger' && event.phase === 'after-commit') events.push(event.chunkId);
        if (event.type === 'stage' && event.stage === 'verify') events.push('verify');
      },
    });
    expect(events).toEqual(['chunk-1', 'chunk-2', 'verify']);
    expect(verdict).toBe('findings');
    expect(fixFiles(project)).toEqual([true, true]);
  });

  it('V4: a required failure blocks fix planning, and a resume repeats the checks', async () => {
    const project = new Project(FILES);
    await project.scan();
    const verificationReport = join(project.home, 'checked.json');
    const verificationPlan = planOf(project, { code: 'process.exit(1)' });
    const failed = await project.scan({ verificationPlan, verificationReport });
    expect(failed.verdict).toBe('incomplete');
    expect(fixFiles(project)).toEqual([false, false]);
    expect(JSON.parse(readFileSync(verificationReport, 'utf8'))).toMatchObject({ ok: false });

    const optional = planOf(project, { code: 'process.exit(1)', required: false });
    const resumed = await project.scan({ verificationPlan: optional, resume: true });
    expect([resumed.report.run.id, resumed.verdict]).toEqual([failed.report.run.id, 'findings']);
  });

  it('V4: no check runs while a file lacks current evidence', async () => {
    const project = new Project(FILES);
    const verificationPlan = planOf(project, { code: "require('fs').writeFileSync('ran', '')" });
    const { verdict } = await project.scan({ verificationPlan, ...editBeforeReport(project) });
    expect(verdict).toBe('incomplete');
    expect(existsSync(join(project.root, 'ran'))).toBe(false);
  });
});

describe('the artifacts of a scan', () => {
  it('I3: a file that a passing check edits blocks fix planning', async () => {
    const project = new Project(FILES);
    const verificationPlan = planOf(project, { code: "require('fs').writeFileSync('bug.js', '')" });
    expect((await project.scan({ verificationPlan })).verdict).toBe('incomplete');
    expect(fixFiles(project)).toEqual([false, false]);
  });

  it('V5: the saved scope holds only what may be fixed automatically', async () => {
    const project = new Project(FILES);
    const git = (...args: string[]): string =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
        cwd: project.root,
        encoding: 'utf8',
      });
    git('init', '-q');
    git('commit', '-q', '--allow-empty', '--no-gpg-sign', '-m', 'Start');
    const { report } = await project.scan({ outDir: '.bug-hunter' });
    expect(artifact<FixerScope>(project, 'fixer-scope.json')).toMatchObject({
      runId: report.run.id,
      baseCommit: git('rev-parse', 'HEAD').trim(),
      approvedFiles: [join(project.root, 'bug.js')],
    });
    expect(scanReportSchema.parse(artifact(project, 'scan-report.json')).counts.confirmed).toBe(1);
    expect(coverageArtifactSchema.parse(artifact(project, 'coverage.json'))).toMatchObject({
      status: 'COMPLETE',
      fixes: [{ status: 'CANARY' }],
    });

    await project.scan({ confidenceThreshold: 100 });
    expect(artifact<FixerScope>(project, 'fixer-scope.json').approvedFiles).toEqual([]);
  });

  it('I6: a failed run writes its coverage, file by file', async () => {
    const project = new Project({ ...FILES, 'main.rs': 'fn main() {}\n' });
    await project.scan(editBeforeReport(project));
    expect(artifact(project, 'coverage.json')).toMatchObject({
      status: 'IN_PROGRESS',
      files: [{ status: 'done' }, { status: 'failed' }, { status: 'pending' }],
    });
    expect(fixFiles(project)).toEqual([false, false]);
  });

  it('I6: an aborted run writes its coverage', async () => {
    const project = new Project(FILES);
    await expect(project.scan({ chunkSize: 1, ...stopAfter('chunk-1') })).rejects.toThrow(
      'stopped',
    );
    expect(artifact(project, 'coverage.json')).toMatchObject({
      status: 'IN_PROGRESS',
      files: [{ status: 'done' }, { status: 'pending' }],
    });
  });
});
