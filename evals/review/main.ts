import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createTokenCounter } from '@bug-hunter/sources';
import { contains } from '@bug-hunter/subprocess';
import { Command, Option } from 'commander';
import { table } from '../harness/layout.js';
import type { Case } from '../harness/manifest.js';
import { list, path, REPOSITORY } from '../harness/options.js';
import { Trees } from '../harness/trees.js';
import { CASES_FILE, readCases, readLabels, STUDY, withId } from './cases.js';
import { draw } from './draw.js';
import { sheetOf, withVerdicts } from './judging.js';
import { reset, writeTools, writeTree, writeWrappers } from './prepare.js';
import { recordOf } from './record.js';
import { readRecords, writeRecord } from './records.js';
import { report } from './report.js';
import { ARMS, CaseFolder, type Arm } from './wrappers/case-folder.js';

/** Each command has only some of these. */
interface Flags {
  work: string;
  cli: string;
  exports: string;
  mirror?: string;
  remote: string;
  runs: string;
  model: string;
  output: string;
  case?: string[];
  arm?: Arm;
  all?: true;
}

const required = (flags: string, help: string): Option =>
  new Option(flags, help).argParser(path).makeOptionMandatory();

const OPTIONS = {
  work: required('--work <folder>', "the agents' trees, commands and logs"),
  cli: required('--cli <file>', 'the bug-hunter.js that reviews'),
  output: required('--output <file>', 'where the lines go'),
  runs: required('--runs <folder>', 'the records').default(join(STUDY, 'runs')),
  exports: required('--exports <folder>', 'keeps the exported commits').default(
    join(homedir(), '.cache', 'bug-hunter-evals'),
  ),
  mirror: new Option('--mirror <folder>', 'read OWNER+NAME/repo from here').argParser(path),
  remote: new Option('--remote <url>', 'or clone from here').default('https://github.com'),
  model: new Option('--model <name>', 'the model that the agents ran on').makeOptionMandatory(),
  case: new Option('--case <names>', 'only these, with commas between').argParser(list),
  arm: new Option('--arm <arm>', 'only this arm').choices(ARMS),
  all: new Option('--all', 'also the judged, the unconfirmed and those of the small applications'),
};

function treesOf({ exports, mirror, remote }: Flags): Trees {
  const { signal } = new AbortController();
  return new Trees({ work: exports, mirror, remote, env: process.env, signal });
}

async function drawCases(flags: Flags): Promise<void> {
  const cases = await draw(readLabels(), treesOf(flags), await createTokenCounter());
  writeFileSync(CASES_FILE, `${JSON.stringify(cases, null, 2)}\n`);
}

async function prepareCases(flags: Flags): Promise<void> {
  const { work, cli } = flags;
  if (contains(REPOSITORY, work)) throw new Error(`${work} is inside this repository`);
  if (!existsSync(cli)) throw new Error(`${cli} does not exist`);
  const [cases, labels, trees] = [readCases(flags.case), readLabels(), treesOf(flags)];
  mkdirSync(work, { recursive: true });
  await writeWrappers(work);
  for (const item of cases) {
    const folder = new CaseFolder(join(work, item.name));
    const { repo, commit } = withId<Case>(labels[item.set], item.id);
    if (!existsSync(folder.tree)) writeTree(folder, item, (await trees.get(repo, commit)).folder);
    writeTools(folder, item);
    writeFileSync(folder.cliFile, `${cli}\n`);
  }
  const rows = cases.map(({ name, set, sourceTokens }) => [name, set, sourceTokens]);
  console.log(table([['case', 'set', 'source tokens'], ...rows]).join('\n'));
}

function resetCases({ work, arm = 'review', case: names }: Flags): void {
  for (const { name } of readCases(names)) reset(new CaseFolder(join(work, name)), arm);
}

async function recordCases({ work, runs, model, arm: only, case: names }: Flags): Promise<void> {
  const options = { model, counter: await createTokenCounter(), earlier: readRecords(runs) };
  for (const item of readCases(names)) {
    for (const arm of only ? [only] : ARMS) {
      const record = recordOf(new CaseFolder(join(work, item.name)), item, arm, options);
      if (record) await writeRecord(runs, record);
      console.log(`${item.name} ${arm}: ${record ? 'recorded' : 'not finished'}`);
    }
  }
}

function writeSheet({ work, runs, output, all }: Flags): void {
  const lines = sheetOf(work, readRecords(runs), all === true);
  writeFileSync(output, lines.map((line) => `${line}\n`).join(''));
  console.log(`${lines.length} findings to judge`);
}

async function takeVerdicts({ runs }: Flags, files: readonly string[]): Promise<void> {
  const lines = files.map((file) => readFileSync(file, 'utf8')).join('\n');
  for (const record of withVerdicts(readRecords(runs), lines)) await writeRecord(runs, record);
}

function printScore({ runs }: Flags): void {
  const records = readRecords(runs);
  if (records.length === 0) throw new Error(`${runs} has no records`);
  console.log(report(records, readLabels()).join('\n'));
}

const program = new Command('npm run review-study --').description(
  'Compare a review by a coding agent with the same model reading freely.',
);

function add(
  usage: string,
  help: string,
  options: readonly (keyof typeof OPTIONS)[],
  action: (flags: Flags, args: string[]) => unknown,
): void {
  const command = program.command(usage).description(help);
  for (const name of options) command.addOption(OPTIONS[name]);
  command.action(async () => void (await action(command.opts<Flags>(), command.args)));
}

const TREES = ['exports', 'mirror', 'remote'] as const;
add('draw', 'write cases.json', TREES, drawCases);
add('prepare', 'write what the agents use', ['work', 'cli', 'case', ...TREES], prepareCases);
add('reset', "forget an arm's work (default: review)", ['work', 'case', 'arm'], resetCases);
add('record', 'record the finished runs', ['work', 'model', 'case', 'arm', 'runs'], recordCases);
add('sheet', 'list findings for a judge', ['work', 'output', 'all', 'runs'], writeSheet);
add('verdicts <files...>', "put a judge's lines into the records", ['runs'], takeVerdicts);
add('score', 'score the records', ['runs'], printScore);

try {
  await program.parseAsync(process.argv.slice(2), { from: 'user' });
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
