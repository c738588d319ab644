import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { Report } from '@bug-hunter/contracts';
import type { ReportFormat } from '@bug-hunter/reporters';
import { FORMATS } from './choices.js';
import { formatOption } from './flags.js';

export interface Destination {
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

/** As many formats as files pair up in order. Otherwise a file belongs to the format just before it. */
function paired(typed: Partial<Destination>[], refuse: (problem: string) => never): Destination[] {
  const formats = typed.flatMap(({ format }) => format ?? []);
  const outputs = typed.flatMap(({ output }) => output ?? []);
  const pairs =
    formats.length === outputs.length || (formats.length === 0 && outputs.length === 1)
      ? (formats.length === 0 ? ['pretty' as const] : formats).map((format, at) => ({
          format,
          output: outputs[at],
        }))
      : typed.flatMap(({ format, output }, at) => {
          if (format) return { format, output: typed[at + 1]?.output };
          return typed[at - 1]?.format
            ? []
            : refuse(`--output ${output} needs a --format before it`);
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
