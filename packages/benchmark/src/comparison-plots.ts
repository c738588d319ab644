import type { ComparedTool } from './compare.js';
import { interval } from './comparison-outline.js';
import { SERIES_COLOURS, line, marker, unitPlot, type Point } from './unit-plot.js';

export interface Plot {
  title: string;
  /** Absent when no tool has the measure. */
  svg: string | undefined;
  caption: string;
}

function seriesLine(kind: 'curve' | 'interval', series: number, points: readonly Point[]): string {
  return line(`${kind} s${series % SERIES_COLOURS}`, points);
}

function leftOut(tools: readonly ComparedTool[], lack: string): string {
  return tools.length === 0 ? '' : ` ${lack}: ${tools.map(({ label }) => label).join(', ')}.`;
}

/** Stands in where precision is unknown. */
export function recallPlot(tools: readonly ComparedTool[]): Plot {
  const title = 'Recall';
  const marks = tools.flatMap(({ label, estimates: { recall } }, series) => {
    if (recall.value === null) return [];
    const y = 1 - (series + 1) / (tools.length + 1);
    const ends = [recall.low, recall.high].map((end): Point => [end ?? recall.value ?? 0, y]);
    return [
      seriesLine('interval', series, ends),
      marker(series, [recall.value, y], 6, `${label}: ${interval(recall)}`),
    ];
  });
  const svg = marks.length > 0 ? unitPlot(title, title, undefined, marks) : undefined;
  return {
    title,
    svg,
    caption: svg ? 'Each tool with its interval.' : 'Not measured: no case has a bug.',
  };
}

export function precisionRecallPlot(tools: readonly ComparedTool[]): Plot {
  const title = 'Precision and recall';
  const marks = tools.flatMap(
    ({ label, estimates: { precision, recall }, precisionRecall }, series) => {
      const [x, y] = [recall.value, precision.value];
      if (x === null || y === null) return [];
      const curve = precisionRecall.map((point): Point => [point.recall, point.precision]);
      return [
        seriesLine(
          'interval',
          series,
          [recall.low, recall.high].map((end) => [end ?? x, y]),
        ),
        seriesLine(
          'interval',
          series,
          [precision.low, precision.high].map((end) => [x, end ?? y]),
        ),
        seriesLine('curve', series, curve),
        marker(
          series,
          [x, y],
          6,
          `${label}: precision ${interval(precision)}, recall ${interval(recall)}`,
        ),
      ];
    },
  );
  if (marks.length === 0) {
    return {
      title,
      svg: undefined,
      caption: 'Not measured: precision needs findings, and labels that judge all of them.',
    };
  }
  const flat = tools.filter(({ precisionRecall }) => precisionRecall.length === 0);
  const caption = `A mark is all of a tool's findings, with its intervals. Its curve leaves out the less confident ones.${leftOut(flat, 'No curve')}`;
  return { title, svg: unitPlot(title, 'Recall', 'Precision', marks), caption };
}

export function calibrationPlot(tools: readonly ComparedTool[]): Plot {
  const title = 'Calibration';
  const binned = tools.map(({ aggregate }) => aggregate.pooledCalibration.bins);
  const largest = Math.max(0, ...binned.flat().map(({ count }) => count));
  if (largest === 0) {
    return { title, svg: undefined, caption: 'Not measured: no judged finding has a confidence.' };
  }
  const marks = binned.flatMap((bins, series) => [
    seriesLine(
      'curve',
      series,
      bins.map((bin) => [bin.averageConfidence, bin.accuracy]),
    ),
    ...bins.map(({ averageConfidence, accuracy, count }) =>
      marker(
        series,
        [averageConfidence, accuracy],
        2.5 + 5.5 * Math.sqrt(count / largest),
        `${tools[series]?.label}: ${Math.round(accuracy * count)} of ${count} right at confidence ${averageConfidence.toFixed(2)}`,
      ),
    ),
  ]);
  const ideal = line('ideal', [
    [0, 0],
    [1, 1],
  ]);
  const absent = tools.filter((_, series) => binned[series]?.length === 0);
  const caption = `A tool below the diagonal is too sure. A larger mark holds more findings.${leftOut(absent, 'No confidences')}`;
  return {
    title,
    svg: unitPlot(title, 'Stated confidence', 'Share that is right', [ideal, ...marks]),
    caption,
  };
}
