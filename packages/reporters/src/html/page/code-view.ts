import type { SourceExcerpt } from '@bug-hunter/contracts/internal';
import type { Step } from '../page-data.js';
import { element } from './dom.js';
import { tokenKinds } from './highlight.js';

const AROUND: number = 3;
const MAX_MARKED_LINES: number = 12;
/** The most that a step holds of a long line. */
const WINDOW: number = 240;

interface Line {
  number: number;
  text: string;
  /** The column at which `text` starts. */
  column: number;
}

/** Shows steps in the lines around them. */
export class CodeView {
  private readonly files: Map<string, Map<number, string>> = new Map();

  constructor(excerpts: readonly SourceExcerpt[]) {
    for (const { file, startLine, lines } of excerpts) {
      const known = this.files.get(file) ?? new Map<number, string>();
      lines.forEach((text, index) => known.set(startLine + index, text));
      this.files.set(file, known);
    }
  }

  /** Lines outside the step's first have the class `context`. Nothing when no line is known. */
  render(step: Step): HTMLElement | undefined {
    const lines = this.linesAround(step);
    if (lines.length === 0) return undefined;
    const kinds = tokenKinds(lines.map(({ text }) => text).join('\n'), step.location.file);
    const indent = Math.min(
      ...lines.map(({ text }) => text.search(/[^ \t]/)).filter((at) => at >= 0),
    );
    let offset = 0;
    const rows = lines.map((line) => {
      const own = kinds.slice(offset, (offset += line.text.length + 1));
      return rowOf(line, own, indent, step);
    });
    const goesOn = step.location.endLine > (lines.at(-1)?.number ?? 0);
    const rest = element('div', 'line context', element('span', 'number', '…'));
    return element('div', 'code', ...rows, goesOn && rest);
  }

  private linesAround({ location, code, codeColumn }: Step): Line[] {
    // A window that starts the line, or that is full, leaves the line's end out.
    const isCut = codeColumn === 1 || (codeColumn !== undefined && code?.length === WINDOW);
    const { file, startLine, endLine } = location;
    const last = Math.min(Math.max(startLine, endLine), startLine + MAX_MARKED_LINES) + AROUND;
    const lines: Line[] = [];
    for (let number = startLine - AROUND; number <= last; number++) {
      const isOwn = number === startLine && code !== undefined;
      const text = isOwn ? code + (isCut ? '…' : '') : this.files.get(file)?.get(number);
      if (text !== undefined) lines.push({ number, text, column: (isOwn && codeColumn) || 1 });
    }
    const isWorthShowing = ({ number, text }: Line): boolean =>
      number === startLine || /\S/.test(text);
    return lines.slice(lines.findIndex(isWorthShowing), lines.findLastIndex(isWorthShowing) + 1);
  }
}

function rowOf(
  { number, text, column }: Line,
  kinds: readonly string[],
  indent: number,
  { location }: Step,
): HTMLElement {
  const { startLine, startColumn, endLine, endColumn } = location;
  const isHit = number >= startLine && number <= Math.max(startLine, endLine);
  const within = (at: number): number => Math.min(text.length, Math.max(indent, at));
  const from = within(number === startLine ? startColumn - column : text.search(/\S|$/));
  const to = Math.max(from, within(number === endLine ? endColumn - column : text.length));

  const spans = (start: number, end: number): HTMLElement[] => {
    const parts: HTMLElement[] = [];
    for (let at = start, next = start + 1; at < end; next++) {
      if (next < end && kinds[next] === kinds[at]) continue;
      const part = text.slice(at, next).replace(/\t/g, '  ');
      parts.push(element('span', { 'data-token': kinds[at] ?? '' }, part));
      at = next;
    }
    return parts;
  };
  const parts =
    isHit && to > from
      ? [...spans(indent, from), element('mark', '', ...spans(from, to)), ...spans(to, text.length)]
      : spans(indent, text.length);
  return element(
    'div',
    `line${isHit ? ' hit' : ''}${number === startLine ? '' : ' context'}`,
    element('span', 'number', String(number)),
    element('code', '', column > 1 && '…', ...parts),
  );
}
