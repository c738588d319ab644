import type { Slice } from '@bug-hunter/review/internal';
import { runsOf, type Code } from './code.js';

const COMMENT = /^\s*(?:$|\/\/|\/\*|\*|#(?![a-z_]))/;
const IMPORT = /^(?:import\b|from \S+ import\b|(?:const|let|var) .*\brequire\()/;
const IMPORT_GOES_ON = /[{(,\\]\s*$|^\s+\w+(?: as \w+)?\s*$/;
const GO_IMPORT_GOES_ON = /^import \([^)]*$|^(?:\s[^)]*)?$/;
/** Longer runs of comments or of imports say little for their tokens. */
const MOST_IDLE_LINES = 8;
/** A longer run is mostly a table of data. */
const MOST_LINES = 120;

/** The code between a file's functions: constants, decorators, a class's fields, and what adds routes. */
export function glueOf(code: Code, file: string): Slice[] {
  const text = code.library.text(file);
  if (!text) return [];
  const whole = { file, start: 1, end: text.count };
  const idle = new Set<number>();
  const goesOn = file.endsWith('.go') ? GO_IMPORT_GOES_ON : IMPORT_GOES_ON;
  let isInImport = false;
  for (let line = 1; line <= text.count; line++) {
    const written = text.line(line);
    const imports: boolean = isInImport || IMPORT.test(written);
    if (imports || COMMENT.test(written)) idle.add(line);
    isInImport = imports && goesOn.test(written);
  }
  const left = [
    ...code.inFile(file).flatMap(({ id }) => code.sliceOf(id)),
    ...runsOf(whole, (line) => idle.has(line)).filter((r) => r.end - r.start >= MOST_IDLE_LINES),
  ];
  const out = new Set<number>();
  for (const { start, end } of left) for (let line = start; line <= end; line++) out.add(line);
  const isCode = (line: number): boolean =>
    !COMMENT.test(text.line(line)) && /\w/.test(text.line(line));
  return runsOf(whole, (line) => !out.has(line))
    .filter((run) => runsOf(run, isCode).length > 0)
    .map((run) => ({ ...run, end: Math.min(run.end, run.start + MOST_LINES) }));
}
