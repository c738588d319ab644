import { resolve } from 'node:path';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { addRun, type ImportFlags } from './add-run.js';
import { compare, type CompareOptions } from './compare.js';
import { renderComparisonPage } from './comparison-page.js';
import { renderComparison } from './comparison-table.js';
import { parseJson } from './document.js';
import { BenchmarkError } from './error.js';
import { readDocument, writeDocument } from './files.js';
import { gate, type Gate } from './gate.js';
import { figure, plainLines } from './plain-text.js';
import { parseRuns } from './runs.js';
import { score } from './score.js';
import { parseSuite, type Matching, type Suite } from './suite.js';
import { validatePublic } from './validate-public.js';
import { VERSION } from './version.js';

export interface CommandHost {
  /** The command's name in its help. */
  name: string;
  stdout(text: string): void | Promise<void>;
  stderr(text: string): void;
  now(): Date;
}

interface SuiteFlags {
  manifest: string;
  labels: string;
  matcher?: Matching['matcher'];
  output?: string;
}

const COMPARISON_FORMATS = { text: renderComparison, json, html: renderComparisonPage } as const;

interface CompareFlags extends SuiteFlags, CompareOptions {
  runs: string[];
  format: keyof typeof COMPARISON_FORMATS;
}

function toNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number.');
}

function json(value: unknown): string {
  return plainLines(JSON.stringify(value, null, 2).split('\n'));
}

function gateLines({ ok, checks, failed }: Gate): string {
  const rows = checks.map(
    ({ passed, name, profile, actual, direction, threshold }) =>
      `${passed ? 'pass' : 'FAIL'}  ${name.padEnd(32)}${figure(actual)} (${direction} ${threshold})${profile ? `  ${profile}` : ''}`,
  );
  return plainLines([...rows, ok ? 'The gate passes.' : `The gate fails: ${failed.join(', ')}.`]);
}

async function readSuite({ manifest, labels, output }: SuiteFlags, runs: string[]): Promise<Suite> {
  if (output && [manifest, labels, ...runs].some((file) => resolve(file) === resolve(output))) {
    throw new BenchmarkError('cannot-write', `${output} is an input.`, 'Choose another --output.');
  }
  return parseSuite(await readDocument(manifest), await readDocument(labels));
}

function createProgram(host: CommandHost, judge: (ok: boolean) => void): Command {
  const deliver = async (text: string, output?: string): Promise<void> =>
    output === undefined || output === '-' ? host.stdout(text) : writeDocument(output, text);
  const program = new Command(host.name)
    .description('Scores any bug finder against private labels.')
    .version(VERSION)
    .showHelpAfterError('Add --help for usage.')
    .configureOutput({
      writeOut: (text) => void host.stdout(text),
      writeErr: host.stderr,
      outputError: (text, write) => write(plainLines(text.trimEnd().split('\n'))),
    })
    .exitOverride();
  const withManifest = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .requiredOption('--manifest <file>', 'the public manifest');
  const withSuite = (name: string, description: string): Command =>
    withManifest(name, description)
      .requiredOption('--labels <file>', 'the private labels')
      .addOption(
        new Option('--matcher <name>', "replace the suite's matcher").choices([
          'location',
          'origin',
        ]),
      )
      .option('-o, --output <file>', 'write the result here, not to stdout');

  withManifest('validate-public', 'check that a manifest gives no answer away')
    .option('--labels <file>', 'also check the digest, and look for leaked paths and keywords')
    .action(async ({ manifest, labels }: { manifest: string; labels?: string }) => {
      const result = validatePublic(
        await readDocument(manifest),
        labels === undefined ? undefined : await readDocument(labels),
      );
      if (!result.labelsChecked) host.stderr('note: Add --labels to check the digest and leaks.\n');
      await deliver(json(result));
      judge(result.ok);
    });

  withSuite('score', 'score runs against the labels, and gate the result')
    .requiredOption('--runs <file>', "one tool's runs")
    .action(async (flags: SuiteFlags & { runs: string }) => {
      const suite = await readSuite(flags, [flags.runs]);
      const matching = flags.matcher && { matcher: flags.matcher };
      const runs = parseRuns(await readDocument(flags.runs));
      const report = score(suite, runs, { matching, now: host.now() });
      await deliver(json(report), flags.output);
      host.stderr(gateLines(report.gate));
      judge(report.ok);
    });

  program
    .command('gate')
    .description("hold a report's metrics against its thresholds")
    .requiredOption('--report <file>', 'a report from "score"')
    .addOption(new Option('--format <name>').choices(['text', 'json']).default('text'))
    .action(async ({ report, format }: { report: string; format: string }) => {
      const result = gate(parseJson(await readDocument(report)), report);
      await deliver(format === 'json' ? json(result) : gateLines(result));
      judge(result.ok);
    });

  withManifest('import', "turn a Bug Hunter report or any tool's SARIF into a run")
    .argument('<file>', 'a JSON report or a SARIF log')
    .requiredOption('--case <id>', 'the case that was scanned')
    .option('-o, --output <file>', 'the runs file to create or add to; the default is stdout')
    .option('--profile <name>', 'the settings that the tool ran with', 'default')
    .option('--repeat <n>', 'which repeat this is', toNumber, 1)
    .option('--root <dir>', 'the scanned folder, when the log has absolute paths')
    .option('--fixed <file>', 'the report or log of the fixed commit')
    .option('--fixed-root <dir>', 'its scanned folder, if that differs')
    .option('--input-tokens <n>', 'tokens sent to a model', toNumber)
    .option('--output-tokens <n>', 'tokens received from a model', toNumber)
    .option('--cost-usd <n>', 'what the run cost', toNumber)
    .option('--duration-ms <n>', 'how long the run took', toNumber)
    .option('--model <text>', 'the model and its version')
    .option('--runtime <text>', 'the runtime and its version')
    .option('--configuration <text>', "the tool's rules and flags")
    .option('--cost-assumptions <text>', 'the prices behind the cost')
    .action(async (file: string, flags: ImportFlags) => {
      const result = await addRun(file, flags);
      await deliver(json(result), flags.output);
      if (!result.runs.at(-1)?.complete)
        host.stderr(plainLines([`note: ${file} is an incomplete scan.`]));
    });

  withSuite('compare', 'print a table of tools, with bootstrap intervals over cases')
    .requiredOption('--runs <files...>', 'one runs file for each tool')
    .option('--seed <n>', 'the seed of the bootstrap (default: 1)', toNumber)
    .option('--resamples <n>', 'how often the cases are drawn (default: 2000)', toNumber)
    .option('--confidence <share>', 'the level of the intervals (default: 0.95)', toNumber)
    .addOption(
      new Option('--format <name>', 'html is a page with plots')
        .choices(Object.keys(COMPARISON_FORMATS))
        .default('text'),
    )
    .action(async (flags: CompareFlags) => {
      const suite = await readSuite(flags, flags.runs);
      const tools = (await Promise.all(flags.runs.map(readDocument))).map(parseRuns);
      const matching = flags.matcher && { matcher: flags.matcher };
      const result = compare(suite, tools, { ...flags, matching });
      await deliver(COMPARISON_FORMATS[flags.format](result), flags.output);
    });
  return program;
}

/** Resolves to the exit code: 0 is fine, 1 a failed check, and 2 bad input. */
export async function runBenchmarkCommand(
  args: readonly string[],
  host: CommandHost,
): Promise<number> {
  let passed = true;
  try {
    await createProgram(host, (ok) => (passed = ok)).parseAsync(args, { from: 'user' });
    return passed ? 0 : 1;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof BenchmarkError)) throw error;
    host.stderr(plainLines([`error: ${error.message}`, `hint: ${error.hint}`]));
    return 2;
  }
}
