import { NONE } from '@bug-hunter/code-index/internal';
import { clipCode, groupBy, maskSecrets, LineMap, memoized } from '@bug-hunter/contracts/internal';
import type { Location, TraceStep } from '@bug-hunter/contracts/internal';
import type { Program } from '../program/program.js';

const MAX_LINE = 240;
const LEAD = 40;

interface Span {
  file: string;
  start: number;
  end: number;
}

interface File {
  text: string;
  lines: LineMap;
  /** Without its secrets. It is masked whole, since a cut may lose a secret's name. */
  shown?: { text: string; lines: LineMap };
}

/** A string literal with asterisks between its quotes, which a notebook's JSON escapes. */
function starred(written: string): string | undefined {
  const [opening, quote] = /^[a-z]{0,2}((?:\\?"){3}|'''|\\?"|['`])/i.exec(written) ?? [];
  if (!opening || !quote || written.length < opening.length + quote.length) return undefined;
  const closing = written.endsWith(quote) ? quote.length : 1;
  const stars = written.slice(opening.length, -closing).replace(/\S/g, '*');
  return opening + stars + written.slice(-closing);
}

/** Turns nodes into places in files. */
export class Locator {
  /** The text of each file in which a literal was concealed. */
  readonly concealed: Map<string, string> = new Map();

  constructor(
    private readonly program: Program,
    private readonly readText: (path: string) => string,
  ) {}

  file(node: number): string {
    return this.program.moduleOf(node).path;
  }

  locate(node: number): Location {
    return this.locateSpan(this.span(node));
  }

  /** Shows string literals as asterisks from now on. Every other character keeps its place. */
  conceal(literals: readonly number[]): void {
    const spans = literals.map((literal) => this.span(literal));
    for (const [file, inFile] of groupBy(spans, (span) => span.file)) {
      const { text } = this.read(file);
      let masked = '';
      for (const { start, end } of inFile.sort((a, b) => a.start - b.start)) {
        const stars = start < masked.length ? undefined : starred(text.slice(start, end));
        if (stars) masked += text.slice(masked.length, start) + stars;
      }
      if (masked === '') continue;
      masked += text.slice(masked.length);
      this.concealed.set(file, masked);
      this.read(file).shown = undefined;
    }
  }

  private span(node: number): Span {
    return { file: this.file(node), start: this.program.start(node), end: this.program.end(node) };
  }

  private locateSpan({ file, ...span }: Span): Location {
    const { lines } = this.read(file);
    const start = lines.position(span.start);
    const end = lines.position(span.end);
    return {
      file,
      startLine: start.line,
      startColumn: start.column,
      endLine: end.line,
      endColumn: end.column,
    };
  }

  step(role: TraceStep['role'], node: number, note: string): TraceStep {
    return this.stepIn(role, this.span(node), note);
  }

  /** A step in any file, also one that is no module. */
  stepIn(role: TraceStep['role'], span: Span, note: string): TraceStep {
    const location = this.locateSpan(span);
    const line = this.shown(location.file).lines.line(location.startLine);
    if (line.length <= MAX_LINE) return { role, location, code: line, note };
    const from = Math.max(0, location.startColumn - 1 - LEAD);
    return { role, location, code: line.slice(from, from + MAX_LINE), codeColumn: from + 1, note };
  }

  /** The node as it is written, on one line and cut short. */
  quote(node: number): string {
    const { text } = this.shown(this.file(node));
    const start = this.program.start(node);
    const written = text.slice(start, Math.min(this.program.end(node), start + 200));
    const line = written.replace(/\s+/g, ' ');
    return clipCode(line, 60);
  }

  /** The name of the nearest named function around a node. */
  symbol(node: number): string | undefined {
    for (let fn = this.program.owner(node); fn !== NONE; fn = this.program.owner(fn)) {
      if (/\S/.test(this.program.text(fn))) return this.program.text(fn);
    }
    return undefined;
  }

  private readonly read = memoized((path: string): File => {
    const text = this.readText(path);
    return { text, lines: new LineMap(text) };
  });

  private shown(path: string): NonNullable<File['shown']> {
    const file = this.read(path);
    if (file.shown) return file.shown;
    const text = maskSecrets(this.concealed.get(path) ?? file.text, path);
    return (file.shown = { text, lines: text === file.text ? file.lines : new LineMap(text) });
  }
}
