import { markupText } from './plain-text.js';

/** Both from 0 to 1. */
export type Point = readonly [x: number, y: number];

export const SERIES_COLOURS: number = 6;

const SIDE: number = 320;
const LEFT: number = 52;
const TOP: number = 14;
const TICKS: readonly number[] = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** Series differ in shape too, so that a plot reads without colour. Each has a radius of 1. */
const SHAPES: readonly string[] = [
  'M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0',
  'M-.9-.9h1.8v1.8h-1.8z',
  'M0-1.2l1.1 2h-2.2z',
  'M0-1.2l1.2 1.2l-1.2 1.2l-1.2-1.2z',
  'M0 1.2l1.1-2h-2.2z',
];

function xOf(value: number): number {
  return Number((LEFT + value * SIDE).toFixed(1));
}

function yOf(value: number): number {
  return Number((TOP + (1 - value) * SIDE).toFixed(1));
}

function shape(series: number, transform: string, title: string = ''): string {
  const path = SHAPES[series % SHAPES.length];
  return `<path class="mark s${series % SERIES_COLOURS}" d="${path}" transform="${transform}">${title}</path>`;
}

export function marker(series: number, [x, y]: Point, radius: number, title: string): string {
  const transform = `translate(${xOf(x)} ${yOf(y)}) scale(${radius.toFixed(1)})`;
  return shape(series, transform, `<title>${markupText(title)}</title>`);
}

export function legendMarker(series: number): string {
  return `<svg class="key" viewBox="-7 -7 14 14" aria-hidden="true">${shape(series, 'scale(5)')}</svg>`;
}

export function line(kind: string, points: readonly Point[]): string {
  const places = points.map(([x, y]) => `${xOf(x)},${yOf(y)}`);
  return `<polyline class="${kind}" points="${places.join(' ')}"/>`;
}

/** A square plot with a grid. With no `yTitle` it has only the horizontal scale. */
export function unitPlot(
  name: string,
  xTitle: string,
  yTitle: string | undefined,
  marks: readonly string[],
): string {
  const across = TICKS.flatMap((tick) => [
    line('grid', [
      [tick, 0],
      [tick, 1],
    ]),
    `<text x="${xOf(tick)}" y="${yOf(0) + 20}" text-anchor="middle">${tick}</text>`,
  ]);
  const up = TICKS.flatMap((tick) => [
    line('grid', [
      [0, tick],
      [1, tick],
    ]),
    `<text x="${LEFT - 10}" y="${yOf(tick) + 4}" text-anchor="end">${tick}</text>`,
  ]);
  const upTitle = `<text transform="translate(14 ${yOf(0.5)}) rotate(-90)" text-anchor="middle">${yTitle}</text>`;
  return [
    `<svg viewBox="0 0 ${LEFT + SIDE + 16} ${TOP + SIDE + 46}" role="img" aria-label="${name}">`,
    ...across,
    `<text x="${xOf(0.5)}" y="${yOf(0) + 40}" text-anchor="middle">${xTitle}</text>`,
    ...(yTitle === undefined ? [] : [...up, upTitle]),
    ...marks,
    '</svg>',
  ].join('\n');
}
