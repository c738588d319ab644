import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { readJsonFile, reportSchema, type Report } from '@bug-hunter/contracts';
import { REPOSITORY } from '../harness/options.js';
import type { Semgrep } from './semgrep.js';
import type { Sample, Stopwatch } from './stopwatch.js';
import type { Measure } from './targets.js';

/** The bundle that an install runs. */
export const COMMAND: string = join(REPOSITORY, 'dist', 'bug-hunter.js');
const FLOOR: string = fileURLToPath(new URL('floor.js', import.meta.url));
const EDIT = '\nfunction addedByTheBenchmark(a, b) {\n  return a + b;\n}\n';

/** Takes one sample of each measure that it has. */
export type Trials = Partial<Record<Measure, () => Promise<Sample>>>;

export async function scan(
  watch: Stopwatch,
  root: string,
  ...flags: string[]
): Promise<{ sample: Sample; report: Report }> {
  const file = join(watch.scratch, 'report.json');
  rmSync(file, { force: true });
  const args = [COMMAND, 'scan', '--format', 'json', '--output', file, ...flags];
  const sample = await watch.timeNode(args, root);
  return { sample, report: readJsonFile(file, reportSchema) };
}

/** A first scan, which is not timed, tells which files all tools get and what each scan must find. */
export async function repositoryTrials(
  root: string,
  watch: Stopwatch,
  semgrep: Semgrep | undefined,
): Promise<Trials> {
  watch.emptyCache();
  const { report: first } = await scan(watch, root);
  const scripts = first.files
    .filter(({ outcome }) => outcome === 'scanned' || outcome === 'limited')
    .filter(({ language }) => language === 'javascript' || language === 'typescript')
    .sort((a, b) => (a.lines ?? 0) - (b.lines ?? 0));
  const middle = scripts[Math.floor(scripts.length / 2)];
  if (middle === undefined) throw new Error(`${root} has no JavaScript or TypeScript to scan`);
  const paths = scripts.map(({ path }) => path).sort();
  const list = `${root}.files.json`;
  writeFileSync(list, JSON.stringify(paths));
  const lines = scripts.reduce((sum, file) => sum + (file.lines ?? 0), 0);
  console.log(`${basename(root)}: ${paths.length} files, ${lines} lines; edits ${middle.path}`);

  const checked = async (what: string): Promise<Sample> => {
    const { sample, report } = await scan(watch, root);
    for (const part of ['findings', 'hypotheses', 'gaps'] as const) {
      if (isDeepStrictEqual(report[part], first[part])) continue;
      throw new Error(`${basename(root)}: the ${part} of ${what} differ from the first scan's`);
    }
    return sample;
  };
  const edited = async (trial: () => Promise<Sample>): Promise<Sample> => {
    const file = join(root, middle.path);
    const before = readFileSync(file);
    appendFileSync(file, EDIT);
    return trial().finally(() => writeFileSync(file, before));
  };
  const cold = (): Promise<Sample> => {
    watch.emptyCache();
    return checked('a cold scan');
  };
  // The order matters: `warm` and `edit` find the cache as `cold` has just left it.
  return {
    floor: () => watch.timeNode([FLOOR, list], root),
    cold,
    warm: () => checked('a second scan'),
    edit: () => edited(() => checked('a scan after an edit')),
    base: () =>
      edited(async () => {
        watch.emptyCache();
        const { sample, report } = await scan(watch, root, '--base', 'HEAD');
        const expected = { new: 0, unchanged: first.findings.length, resolved: 0 };
        if (isDeepStrictEqual(report.comparison?.counts, expected)) return sample;
        throw new Error(`${basename(root)}: the findings with --base differ from the first scan's`);
      }),
    ...(semgrep && { semgrep: semgrep.prepare(root, paths) }),
  };
}

/** Cold scans of a folder that holds one copy of the tree, and of one that holds ten. */
export function copiesTrials(tree: string, watch: Stopwatch): Trials {
  const trial = (count: number): (() => Promise<Sample>) => {
    const root = join(watch.scratch, `${count}-copies`);
    const filter = (path: string): boolean => basename(path) !== '.git';
    for (let copy = 1; copy <= count; copy++) {
      cpSync(tree, join(root, `copy-${copy}`), { recursive: true, verbatimSymlinks: true, filter });
    }
    return async () => {
      watch.emptyCache();
      const { sample, report } = await scan(watch, root);
      console.error(`${basename(root)}: ${report.findings.length} findings`);
      return sample;
    };
  };
  return { 'one copy': trial(1), 'ten copies': trial(10) };
}

export function startUpTrials(watch: Stopwatch): Trials {
  return {
    node: () => watch.time([process.execPath, '--eval', ''], watch.scratch),
    help: () => watch.time([process.execPath, COMMAND, '--help'], watch.scratch),
  };
}
