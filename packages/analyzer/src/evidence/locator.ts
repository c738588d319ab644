import { NONE } from '@bug-hunter/code-index/internal';
import { LineMap, maskSecrets, type Location, type TraceStep } from '@bug-hunter/contracts';
import type { Program } from '../program/program.js';

const MAX_LINE = 240;
const LEAD = 40;

interface Span {
  file: string;
  start: number;
  end: number;
}

/** Turns nodes into places in files. */
export class Locator {
  /** The text of each file in which a literal was concealed. */
  readonly concealed: Map<string, string> = new Map();
  private readonly files: Map<string, { text: string; lines: LineMap }> = new Map();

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

  /** Shows a string literal as asterisks from now on. Every other character keeps its place. */
  conceal(literal: number): void {
    const { file, start, end } = this.span(literal);
    const { text } = this.read(file);
    const written = text.slice(start, end);
    const [opening, quote] = /^[a-z]{0,2}("""|'''|["'`])/i.exec(written) ?? [];
    if (!opening || !quote || written.length < opening.length + quote.length) return;
    const closing = written.endsWith(quote) ? quote.length : 1;
    const stars = written.slice(opening.length, -closing).replace(/\S/g, '*');
    const masked = text.slice(0, start + opening.length) + stars + text.slice(end - closing);
    this.concealed.set(file, masked);
    this.files.set(file, { text: masked, lines: new LineMap(masked) });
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
    // Masked before it is cut: half a secret is no longer recognised.
    const line = maskSecrets(this.read(location.file).lines.line(location.startLine));
    if (line.length <= MAX_LINE) return { role, location, code: line, note };
    const from = Math.max(0, location.startColumn - 1 - LEAD);
    return { role, location, code: line.slice(from, from + MAX_LINE), codeColumn: from + 1, note };
  }

  /** The node as it is written, on one line and cut short. */
  quote(node: number): string {
    const { text } = this.read(this.file(node));
    const start = this.program.start(node);
    const written = text.slice(start, Math.min(this.program.end(node), start + 200));
    const line = maskSecrets(written).replace(/\s+/g, ' ');
    return line.length > 60 ? `${line.slice(0, 59)}…` : line;
  }

  /** The name of the nearest named function around a node. */
  symbol(node: number): string | undefined {
    for (let fn = this.program.owner(node); fn !== NONE; fn = this.program.owner(fn)) {
      if (/\S/.test(this.program.text(fn))) return this.program.text(fn);
    }
    return undefined;
  }

  private read(path: string): { text: string; lines: LineMap } {
    let file = this.files.get(path);
    if (!file) {
      const text = this.readText(path);
      this.files.set(path, (file = { text, lines: new LineMap(text) }));
    }
    return file;
  }
}
