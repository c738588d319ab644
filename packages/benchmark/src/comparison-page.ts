import { createHash } from 'node:crypto';
import type { Comparison } from './compare.js';
import { outlineOf, type Outline } from './comparison-outline.js';
import { calibrationPlot, precisionRecallPlot, recallPlot, type Plot } from './comparison-plots.js';
import { figure, markupText } from './plain-text.js';
import { legendMarker } from './unit-plot.js';

const STYLE: string = `
:root { color-scheme: light dark; --rule: light-dark(#dde1e7, #2b323e); --muted: light-dark(#596273, #9aa4b5); }
body { max-width: 62rem; margin: auto; padding: 1.5rem; font: 0.9rem/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h2 { margin: 1.5rem 0 0.4rem; font-size: 1.05rem; }
.warning { padding: 0.6rem 0.9rem; border: 1px solid #d99a1c; border-radius: 0.5rem; }
.legend, .plots { display: flex; flex-wrap: wrap; gap: 0.25rem 2rem; }
.key { width: 1em; margin-right: 0.35em; vertical-align: -0.15em; }
figure { flex: 1 1 17rem; max-width: 30rem; margin: 0; }
figure p, th, ul { color: var(--muted); }
text { fill: var(--muted); font-size: 12px; }
polyline { fill: none; stroke: currentcolor; stroke-linejoin: round; }
.mark { fill: currentcolor; }
.grid { color: var(--rule); }
.ideal { color: var(--muted); stroke-dasharray: 4 4; }
.curve { stroke-width: 1.75; }
.interval { stroke-width: 5; stroke-linecap: round; opacity: 0.3; }
.s0 { color: light-dark(#2f55d4, #8aa6ff); }
.s1 { color: light-dark(#c25400, #ffa35c); }
.s2 { color: light-dark(#17703c, #7fd39a); }
.s3 { color: light-dark(#8b2bb5, #d9a0f7); }
.s4 { color: light-dark(#bd2530, #ff8f8f); }
.s5 { color: light-dark(#0b6b80, #66c7dc); }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid var(--rule); text-align: left; }
`;

function tagged(tag: string, texts: readonly string[]): string {
  return texts.map((text) => `<${tag}>${markupText(text)}</${tag}>`).join('');
}

function figureOf({ title, svg = '', caption }: Plot): string {
  return `<figure>${tagged('h2', [title])}${svg}${tagged('p', [caption])}</figure>`;
}

function tableOf({ title, head, rows }: Outline['tables'][number]): string {
  const lines = [tagged('th', head), ...rows.map((row) => tagged('td', row))];
  return `${tagged('h2', [title])}<div class="table"><table>${lines.map((cells) => `<tr>${cells}</tr>`).join('\n')}</table></div>`;
}

/** One HTML file with no script, which loads nothing. */
export function renderComparisonPage(comparison: Comparison): string {
  const { tools, suiteId } = comparison;
  const { warning, tables, notes } = outlineOf(comparison);
  const detection = precisionRecallPlot(tools);
  const plots = [...(detection.svg ? [] : [recallPlot(tools)]), detection, calibrationPlot(tools)];
  const errors = {
    title: 'Calibration error',
    head: ['Tool', 'Expected calibration error', 'Brier score'],
    rows: tools.map(({ label, aggregate }) => [
      label,
      figure(aggregate.expectedCalibrationError),
      figure(aggregate.brierScore),
    ]),
  };
  const legend = tools.map(
    ({ label }, series) => `<span>${legendMarker(series)}${markupText(label)}</span>`,
  );
  const title = `Bug finders on ${suiteId}`;
  const styleHash = createHash('sha256').update(STYLE).digest('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
${tagged('title', [title])}
<style>${STYLE}</style>
</head>
<body>
${tagged('h1', [title])}
${warning ? `<p class="warning">${markupText(warning)}</p>` : ''}
<p class="legend">${legend.join('')}</p>
<div class="plots">${plots.map(figureOf).join('\n')}</div>
${tables.toSpliced(2, 0, errors).map(tableOf).join('\n')}
<h2>Method</h2>
<ul>${tagged('li', notes)}</ul>
</body>
</html>
`;
}
