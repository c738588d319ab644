import { cpSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { z } from 'zod';
import { table } from '../harness/layout.js';
import { REPOSITORY } from '../harness/options.js';
import type { Trees } from '../harness/trees.js';
import type { Sample, Stopwatch } from './stopwatch.js';
import { scan } from './subject.js';
import { median } from './targets.js';

/** A file that is only excluded would still be read for its flows, so the others are not copied. */
const KEPT = {
  go: /\.go$|go\.(?:mod|work)$/,
  typescript: /\.ts$|(?:package|tsconfig[\w.]*)\.json$/,
} as const;
const manifestSchema = z.array(
  z.object({ repo: z.string(), commit: z.string(), language: z.enum(['go', 'typescript']) }),
);

interface Cost {
  lines: number;
  seconds: number;
  megabytes: number;
}

const perThousand = ({ lines, seconds, megabytes }: Cost): [number, number] => [
  (1e6 * seconds) / lines,
  (1e3 * megabytes) / lines,
];

/** Prints what a line of each language costs, and tells whether one of Go costs no more. */
export async function compareLanguages(
  trees: Trees,
  watch: Stopwatch,
  rounds: number,
): Promise<boolean> {
  const manifest = readJsonFile(join(REPOSITORY, 'evals/speed/languages.json'), manifestSchema);
  const subjects = manifest.map((one, at) => ({
    ...one,
    root: join(watch.scratch, 'trees', `${at}`),
    lines: 0,
    samples: new Array<Sample>(),
  }));
  for (const { root, repo, commit, language } of subjects) {
    const filter = (path: string): boolean =>
      KEPT[language].test(path) || lstatSync(path).isDirectory();
    cpSync((await trees.get(repo, commit)).folder, root, { recursive: true, filter });
  }
  for (let round = 0; round < rounds; round++) {
    for (const subject of subjects) {
      watch.emptyCache();
      const { sample, report } = await scan(watch, subject.root);
      subject.samples.push(sample);
      subject.lines = report.files
        .filter(({ outcome }) => outcome === 'scanned' || outcome === 'limited')
        .reduce((sum, { lines = 0 }) => sum + lines, 0);
    }
  }
  const costOf = (some: typeof subjects): Cost => {
    const total = (of: (sample: Sample) => number): number =>
      some.reduce((sum, { samples }) => sum + median(samples.map(of)), 0);
    return {
      lines: some.reduce((sum, { lines }) => sum + lines, 0),
      seconds: total(({ seconds }) => seconds),
      megabytes: total(({ peakBytes = NaN }) => peakBytes / 1e6),
    };
  };
  const go = costOf(subjects.filter(({ language }) => language === 'go'));
  const typescript = costOf(subjects.filter(({ language }) => language === 'typescript'));
  const row = (name: string, cost: Cost): (string | number)[] => [
    name,
    cost.lines,
    ...[cost.seconds, cost.megabytes, ...perThousand(cost)].map((value) => value.toFixed(1)),
  ];
  const head = ['', 'lines', 'seconds', 'peak MB', 'ms per 1,000 lines', 'MB per 1,000 lines'];
  const rows = subjects.map((one) => row(one.repo, costOf([one])));
  console.log(table([head, ...rows, row('Go', go), row('TypeScript', typescript)]).join('\n'));
  const limits = perThousand(typescript);
  return perThousand(go).every((value, at) => value <= (limits[at] ?? NaN));
}
