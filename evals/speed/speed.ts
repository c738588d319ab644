import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { readManifest, type Case } from '../harness/manifest.js';
import { REPOSITORY, addTreeOptions, count, list, path } from '../harness/options.js';
import { Trees } from '../harness/trees.js';
import { compareLanguages } from './per-line.js';
import { Semgrep } from './semgrep.js';
import { Stopwatch } from './stopwatch.js';
import { copiesTrials, repositoryTrials, startUpTrials, type Trials } from './subject.js';
import { TARGETS, judge, timesTable, type Measure, type Row, type Samples } from './targets.js';

interface Options {
  manifest: string;
  rows?: Row[];
  repos?: string[];
  perLine?: true;
  copiesOf: string;
  repeats: number;
  semgrep?: string;
  mirror?: string;
  remote: string;
  work: string;
}

const ROWS = Object.keys(TARGETS) as Row[];
/** Start-up takes so little time that it needs more samples. */
const START_UP_FACTOR = 5;

function parseOptions(): Options {
  const rowList = (value: string): string[] => {
    const names = list(value);
    if (names.every((name) => Object.hasOwn(TARGETS, name))) return names;
    throw new InvalidArgumentError(`Choose from ${ROWS.join(', ')}.`);
  };
  const manifest = join(REPOSITORY, 'evals', 'speed', 'repositories.json');
  const command = new Command('npm run speed --')
    .description('Measure the speed targets side by side.')
    .option('--rows <names>', `only these of ${ROWS.join(',')}`, rowList)
    .option('--repos <names>', 'only these repositories, with commas between', list)
    .option('--per-line', 'in place of the rows, compare Go with TypeScript')
    .option('--repeats <count>', 'samples of each measure', count, 3)
    .option('--semgrep <program>', 'its command; without it, that row is not measured')
    .option('--copies-of <name>', 'the repository to copy ten times', 'NodeBB')
    .option('--manifest <file>', 'a JSON list of maintained repositories', path, manifest);
  return addTreeOptions(command).exitOverride().parse().opts<Options>();
}

const nameOf = ({ repo }: Case): string => repo.slice(repo.indexOf('/') + 1);

function pick(cases: readonly Case[], name: string): Case {
  const found = cases.find((one) => nameOf(one).toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new Error(`No repository is named ${name}. Choose from ${cases.map(nameOf).join(', ')}.`);
}

async function measure(options: Options, watch: Stopwatch, signal: AbortSignal): Promise<boolean> {
  const { rows = ROWS, repeats } = options;
  const trees = new Trees({ ...options, env: process.env, signal });
  if (options.perLine) return compareLanguages(trees, watch, repeats);
  const { cases } = readManifest(options.manifest);
  const chosen = options.repos?.map((name) => pick(cases, name)) ?? cases;
  const copied = rows.includes('copies') ? pick(cases, options.copiesOf) : undefined;
  const wanted = new Set<Measure>(rows.flatMap((row) => TARGETS[row].of));
  if (wanted.has('warm') || wanted.has('edit')) wanted.add('cold');
  const program = wanted.has('semgrep') ? options.semgrep : undefined;
  const semgrep = program === undefined ? undefined : await Semgrep.open(program, trees, watch);
  const load = (loadavg()[0] ?? 0).toFixed(1);
  const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores`;
  console.log(`Node ${process.version}, ${machine}, load ${load} at the start`);

  const samples: Samples = new Map();
  // Each round takes one sample of every measure, so a busy spell slows them all alike.
  const sample = async (name: string, trials: Trials, rounds: number): Promise<void> => {
    const own = samples.get(name) ?? new Map();
    samples.set(name, own);
    for (let round = 1; round <= rounds; round++) {
      for (const [what, trial] of Object.entries(trials)) {
        if (!wanted.has(what as Measure)) continue;
        const taken = await trial();
        own.set(what, [...(own.get(what) ?? []), taken]);
        console.error(`${name} ${what} ${round}/${rounds}: ${taken.seconds.toFixed(2)} s`);
      }
    }
  };
  for (const item of wanted.has('cold') ? chosen : []) {
    const root = join(watch.scratch, 'trees', nameOf(item));
    mkdirSync(root, { recursive: true });
    await trees.commitInTurn(root, item.repo, [item.commit]);
    await sample(nameOf(item), await repositoryTrials(root, watch, semgrep), repeats);
  }
  if (copied) {
    const { folder } = await trees.get(copied.repo, copied.commit);
    await sample(nameOf(copied), copiesTrials(folder, watch), repeats);
  }
  await sample('-', startUpTrials(watch), repeats * START_UP_FACTOR);

  const { lines, met } = judge(samples, rows);
  console.log(['', ...timesTable(samples), '', ...lines].join('\n'));
  if (wanted.has('cold')) console.log('\nEvery scan of a repository gave the same findings.');
  return met;
}

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
const scratch = mkdtempSync(join(tmpdir(), 'bug-hunter-speed-'));
try {
  const met = await measure(parseOptions(), new Stopwatch(scratch, stop.signal), stop.signal);
  process.exitCode = met ? 0 : 1;
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(String(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
