// The action's scan step: one scan, shown in the log, the job summary and a SARIF file.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readJsonFile, reportSchema } from '@bug-hunter/contracts';
import { renderReport } from '@bug-hunter/reporters';

const COMMAND = fileURLToPath(new URL('../../../apps/cli/bin/bug-hunter.js', import.meta.url));
/** The runner drops a step's summary above 1 MiB. */
const MOST_SUMMARY_BYTES = 1024 * 1024;

/** @param {string} name */
function variable(name) {
  return process.env[name] ?? '';
}

/** @param {string} message Our own words only, as the runner reads this line. @returns {never} */
function stop(message) {
  console.log(`::error title=Bug Hunter::${message}`);
  process.exit(2);
}

const cwd = resolve(variable('BUG_HUNTER_FOLDER'));
if (!existsSync(cwd)) stop('The input working-directory names no folder.');
if (!['true', 'false'].includes(variable('BUG_HUNTER_COMMENT'))) {
  stop('The input comment must be true or false.');
}

// By default a workflow checks out a merge commit, whose lines are not those of the diff. Under
// pull_request_target it checks out the base, which would pass every change as clean.
const head = variable('BUG_HUNTER_HEAD');
if (head) {
  const { stdout } = spawnSync('git', ['rev-parse', 'HEAD'], { cwd, encoding: 'utf8' });
  if (stdout?.trim() !== head) {
    stop(
      "The checkout is not the pull request's head. Give actions/checkout " +
        '"ref: ${{ github.event.pull_request.head.sha }}" and "fetch-depth: 0".',
    );
  }
}

const folder = mkdtempSync(join(variable('RUNNER_TEMP'), 'bug-hunter-'));
const [reportFile, sarifFile] = [join(folder, 'report.json'), join(folder, 'report.sarif')];
const base = variable('BUG_HUNTER_BASE');
const extra = variable('BUG_HUNTER_ARGS')
  .split('\n')
  .map((line) => line.trim())
  .filter(Boolean);
const args = [
  ...(base ? [`--base=${base}`] : []),
  `--fail-on=${variable('BUG_HUNTER_FAIL_ON')}`,
  `--out-dir=${join(folder, 'artifacts')}`,
  ...extra,
  '--format=json',
  `--output=${reportFile}`,
];
const { status } = spawnSync(process.execPath, [COMMAND, 'scan', ...args], {
  cwd,
  stdio: 'inherit',
});
if (![0, 1, 3].includes(status ?? 2) || !existsSync(reportFile)) {
  stop('The scan could not run. The log says why.');
}

const report = readJsonFile(reportFile, reportSchema);
process.stdout.write(renderReport(report, 'pretty'));
writeFileSync(sarifFile, renderReport(report, 'sarif'));
const summary = renderReport(report, 'markdown');
appendFileSync(
  variable('GITHUB_STEP_SUMMARY'),
  Buffer.byteLength(summary) < MOST_SUMMARY_BYTES
    ? summary
    : "Bug Hunter's report is too long for a job summary. The log has it.\n",
);

const comment = variable('BUG_HUNTER_COMMENT') === 'true' && head !== '';
appendFileSync(
  variable('GITHUB_OUTPUT'),
  `report=${reportFile}\nsarif=${sarifFile}\nexit-code=${status}\ncomment=${comment}\n`,
);
