import stringWidth from 'string-width';
import { harmlessLogLine, harmlessText } from './harmless-text.js';
import type { RenderOptions } from './options.js';

const TONES = {
  bold: '1',
  dim: '2',
  red: '1;31',
  green: '32',
  yellow: '1;33',
  magenta: '1;35',
  cyan: '36',
} as const;
export type Tone = keyof typeof TONES;

const DEFAULT_WIDTH: number = 100;
const MIN_WIDTH: number = 40;
const MAX_WIDTH: number = 160;
export const LABEL_WIDTH: number = 12;

const MAX_MEASURED: number = 1000;

/** Measuring is quadratic in V8, so text that is far too long for any line counts by its length. */
export function columnsOf(text: string): number {
  return text.length > MAX_MEASURED ? text.length : stringWidth(text);
}

/** Colour and line breaking for one rendering. */
export class Terminal {
  readonly width: number;
  readonly graphemes: Intl.Segmenter = new Intl.Segmenter('en');
  private readonly color: boolean;

  constructor({ color = false, width }: RenderOptions) {
    this.color = color;
    // A pseudo-terminal with no size reports 0 columns.
    this.width = Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, Math.floor(width || DEFAULT_WIDTH)));
  }

  /** `text` must be harmless already. */
  paint(tone: Tone, text: string): string {
    return this.color && text !== '' ? `\u001b[${TONES[tone]}m${text}\u001b[0m` : text;
  }

  /** Harmless lines that start at column `indent`. A word is never split, so it can be copied. */
  wrap(text: string, indent: number): string[] {
    const [first = '', ...rest] = harmlessText(text).split(' ');
    const lines: string[] = [];
    let line = first;
    let used = columnsOf(first);
    for (const word of rest) {
      const width = columnsOf(word);
      if (used > 0 && width > 0 && indent + used + 1 + width > this.width) {
        lines.push(line);
        [line, used] = [word, width];
      } else {
        line += ` ${word}`;
        used += 1 + width;
      }
    }
    return [...lines, line];
  }

  /** A label with its text beside it. Each line of the text starts a new, indented line. */
  field(label: string, text: string | undefined): string[] {
    if (!text) return [];
    const lines = text
      .trimEnd()
      .split(/\r?\n/)
      .flatMap((line) => this.wrap(line.replaceAll('\t', '  '), LABEL_WIDTH));
    return this.labelled(label, lines);
  }

  /** `lines` must be harmless already. */
  labelled(label: string, lines: readonly string[]): string[] {
    const head = this.paint('bold', `  ${label}`.padEnd(LABEL_WIDTH));
    return lines.map((line, index) => (index === 0 ? head : ' '.repeat(LABEL_WIDTH)) + line);
  }
}

/** The blocks that hold anything, with an empty line between them. */
export function paragraphs(blocks: readonly string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

export function printed(blocks: readonly string[][]): string {
  return paragraphs(blocks)
    .map((line) => `${harmlessLogLine(line.trimEnd())}\n`)
    .join('');
}
