import type { Project } from '../examine.js';

/** A kind of hostile input, which can be made in any size. */
export interface Shape {
  name: string;
  /** The largest size that must be read. Above it, the file may be refused as too deep. */
  limit: number;
  make(size: number): Project;
}

/** Just under the parsers' limits for a chain of links, and for levels of up to three nodes. */
export const CHAIN = 1400;
export const NEST = 90;
/** Nobody writes it, so it may be refused at any size. */
export const BROKEN = 0;

export type Rows = Record<string, string | [text: string, limit: number]>;

/**
 * Writes what stands in `«»` `size` times. `#i` counts, `#j` is the next number, `#n` the size, and
 * `#_` an indent that grows.
 */
export function expand(template: string, size: number): string {
  const copies = (_: string, part: string): string =>
    Array.from({ length: size }, (_, i) =>
      part
        .replaceAll('#i', `${i}`)
        .replaceAll('#j', `${i + 1}`)
        .replaceAll('#_', () => ' '.repeat(i)),
    ).join('');
  return template.replace(/«([^»]*)»/g, copies).replaceAll('#n', `${size}`);
}

/** One shape for each row. `place` puts a row's text into a project. */
export function shapesOf(family: string, place: (text: string) => Project, rows: Rows): Shape[] {
  return Object.entries(rows).map(([name, row]) => {
    const [template, limit] = typeof row === 'string' ? [row, Infinity] : row;
    return { name: `${family}/${name}`, limit, make: (size) => place(expand(template, size)) };
  });
}
