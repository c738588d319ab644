import { extname, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { Report } from '@bug-hunter/contracts';
import type { ReportFormat } from '@bug-hunter/reporters';
import { FORMATS } from './choices.js';
import { formatOption } from './flags.js';

const BY_EXTENSION: Readonly<Record<string, ReportFormat>> = {
  '.json': 'json',
  '.sarif': 'sarif',
  '.md': 'markdown',
  '.html': 'html',
};

interface Destination {
  format: ReportFormat;
  /** Stdout, when it is absent or `-`. */
  output?: string | undefined;
}

export interface ReportFlags {
  destinations: [Destination, ...Destination[]];
  showHypotheses?: true;
  showGaps?: true;
}

/** For a command that has `--output`. Each `--format` and its file become one of `destinations`. */
export function addReportFlags(command: Command): Command {
  const typed: Partial<Destination>[] = [];
  return command
    .addOption(formatOption('repeat -f and -o for several reports', FORMATS))
    .addOption(new Option('--show-hypotheses', 'also list the flows that could not be decided'))
    .addOption(new Option('--show-gaps', 'list every place where input is lost'))
    .on('option:format', (format: ReportFormat) => typed.push({ format }))
    .on('option:output', (output: string) => typed.push({ output }))
    .hook('preAction', () => {
      const destinations = paired(typed, (problem) => command.error(`error: ${problem}`));
      command.setOptionValue('destinations', destinations);
    });
}

/** Each file belongs to the format next to it: the one before, unless the list starts with a file. */
function paired(typed: Partial<Destination>[], refuse: (problem: string) => never): Destination[] {
  const [first, second] = typed;
  if (first?.format === undefined && second === undefined) {
    const named = BY_EXTENSION[extname(first?.output ?? '')];
    return [{ format: named ?? 'pretty', output: first?.output }];
  }
  const step = first?.format ? 1 : -1;
  const pairs = typed.flatMap(({ format, output }, at) => {
    if (format) return { format, output: typed[at + step]?.output };
    return typed[at - step]?.format ? [] : refuse(`--output ${output} needs a --format of its own`);
  });
  const places = pairs.map(({ output = '-' }) => (output === '-' ? 'stdout' : resolve(output)));
  const twice = places.find((place, at) => places.indexOf(place) < at);
  if (twice) refuse(`two reports would go to ${twice}; give each --format its own --output`);
  return pairs;
}

/** One that cannot be written does not cost the others. */
export async function deliverReports(
  report: Report,
  root: string,
  { destinations, showHypotheses, showGaps }: ReportFlags,
): Promise<void> {
  const { deliver, tellBeside, terminalLook } = await import('./deliver.js');
  const { renderReport } = await import('@bug-hunter/reporters');
  const failures: unknown[] = [];
  for (const { format, output } of destinations) {
    const text = renderReport(report, format, {
      ...terminalLook(output),
      showHypotheses,
      showGaps,
    });
    await deliver(text, root, output).catch((error: unknown) => failures.push(error));
  }
  tellBeside(report, destinations);
  if (failures.length > 0) throw failures[0];
}
