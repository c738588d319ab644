import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { BugHunterError, invalidInput } from '@bug-hunter/contracts/internal';
import { harmlessText } from '@bug-hunter/reporters';
import { contains } from '@bug-hunter/subprocess';
import { CommanderError } from 'commander';
import { EngineScanner } from './engine-scanner.js';
import { readManifest } from './manifest.js';
import { parseOptions, REPOSITORY, type Options } from './options.js';
import { parsePeerCommand, peerScanner } from './peer-scanner.js';
import { Results } from './results.js';
import { runCases } from './run-cases.js';
import type { Scanner } from './scan.js';
import { studyOf } from './studies.js';
import { Trees } from './trees.js';

function checkFolders({ work, mirror }: Options): void {
  if (contains(REPOSITORY, work)) {
    const hint = "Other projects' code must stay out of it: choose a folder elsewhere.";
    throw invalidInput({ name: '--work', hint }, `${work} is inside this repository`);
  }
  if (mirror !== undefined && !existsSync(mirror)) {
    throw invalidInput({ name: '--mirror' }, `${mirror} does not exist`);
  }
}

async function evaluate(options: Options, signal: AbortSignal): Promise<number> {
  const study = studyOf(readManifest(options.manifest), options);
  checkFolders(options);
  const peer = options.peer === undefined ? undefined : parsePeerCommand(options.peer);
  const name = options.name ?? parse(peer?.[0] ?? 'bug-hunter').name;
  const results = new Results(join(options.work, 'results', parse(options.manifest).name, name));
  const total = study.cases.length;

  const { env } = process;
  const trees = new Trees({ ...options, env, signal });
  if (!options.report) {
    const timeoutMs = options.timeout * 1000;
    const scanner = (): Scanner =>
      peer
        ? peerScanner(peer, { cwd: process.cwd(), env, timeoutMs, signal })
        : new EngineScanner(new URL('scan-process.js', import.meta.url), timeoutMs, signal);
    await runCases(study, {
      trees,
      results,
      scanners: Array.from({ length: Math.min(options.jobs, total) }, scanner),
      signal,
      onProgress: (done) => console.error(`Scanned ${done} of ${total}`),
    });
  }

  const scanned = study.cases.flatMap((item) => {
    const result = results.read(item);
    return result ? { ...item, ...result } : [];
  });
  if (scanned.length === 0) {
    const hint = 'Run without --report, or check --work and --name.';
    throw invalidInput({ name: results.folder, hint }, 'has no results for these cases');
  }
  const tools = new Set(
    scanned.flatMap(({ scan }) =>
      scan ? [scan.tool.name, scan.tool.version].join(' ').trim() : [],
    ),
  );
  const missing = total - scanned.length;
  const lines = [
    `${[...tools].join(', ') || name} on ${options.manifest}: ${scanned.length} of ${total} cases`,
    ...(missing > 0 ? [`The figures leave out the ${missing} not yet scanned.`] : []),
    ...study.report(scanned),
    ...((await study.followUp?.(scanned, trees, signal)) ?? []),
  ];
  console.log(lines.map((line) => harmlessText(line.replace(/\r?\n/g, ' '))).join('\n'));
  return missing > 0 || scanned.some(({ failure }) => failure !== undefined) ? 1 : 0;
}

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
try {
  process.exitCode = await evaluate(parseOptions(process.argv.slice(2)), stop.signal);
} catch (error) {
  process.exitCode = 2;
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) process.exitCode = 0;
  } else if (stop.signal.aborted) {
    console.error('Stopped. The finished cases are kept; --report prints them.');
    process.exitCode = 130;
  } else if (BugHunterError.is(error)) {
    for (const line of [error.message, error.hint]) if (line) console.error(harmlessText(line));
  } else {
    console.error(error);
  }
}
