import { matchAt } from '@bug-hunter/contracts/internal';
import { MappedText } from './mapped-text.js';

/** What the translation of a shell line calls. */
export const PRELUDE = 'import os as _shell\n';

const CELL_MAGIC = /^\s*%%(\S*)(.*)/;
const PYTHON_BODY =
  /^(?:time|timeit|capture|prun|debug|python[23]?|pypy|(?:writefile|file) .*\.py\s*)$/;
const PROSE_BODY = /^(?:markdown|latex|svg)$/;
const LINE = /[^\r\n]*(?:\r\n?|\n|$)/y;
const PROMPT = /^(?:>>>|\.\.\.(?= )|In \[\d+\]:) ?/;
/** The indentation, the targets of an assignment, and then a shell line or a line magic. */
const ESCAPED =
  /^([ \t]*(?:[\w.,()[\] ]{1,200}= *)?)(!!?|%(?:sx|system) |%time(?:it)? (?!-)|%)(?![=])/;
/** Help, the escapes that quote arguments, and the usual magics written without their `%`. */
const COMMAND =
  /^([ \t]*)(?:[?,;/]|[\w.*%]+\?\??\s*$|(?:pip|conda|ls|cd|cat|mkdir|rm) +(?:[\w~]|-\w|\.{0,2}\/))/;
const EXPANSION =
  /(?<![{$])\{([A-Za-z_][\w.]*(?:\[[^\]]{0,80}\]|\([^)]{0,80}\))*)\}|(?<!\$)\$([a-z_][\w.]*)/g;
const MOST_EXPANSIONS = 50;
const TOKEN = /\\[^]|"""|'''|["'#()[\]{}]/g;

/** Where Python's own lexer would stand at the end of a line. */
class Nesting {
  private depth: number = 0;
  private quote: string = '';
  private continued: boolean = false;

  get isOpen(): boolean {
    return this.depth > 0 || this.quote !== '' || this.continued;
  }

  read(line: string): void {
    this.continued = false;
    for (const [token] of line.matchAll(TOKEN)) {
      if (token.startsWith('\\')) this.continued = /[\r\n]/.test(token);
      else if (this.quote !== '') this.quote = token.startsWith(this.quote) ? '' : this.quote;
      else if (token === '#') break;
      else if (/["']/.test(token)) this.quote = token;
      else this.depth = Math.max(0, this.depth + ('([{'.includes(token) ? 1 : -1));
    }
    if (this.quote.length === 1 && !this.continued) this.quote = '';
  }
}

/** A cell of IPython as plain Python, or why it is not analysed. */
export function toPython(cell: MappedText): MappedText | string {
  const { text } = cell;
  const python = new MappedText();
  const [header = '', magic, words = ''] = CELL_MAGIC.exec(text) ?? [];
  if (magic !== undefined && !PYTHON_BODY.test(magic) && !PYTHON_BODY.test(magic + words)) {
    return PROSE_BODY.test(magic) ? python : `A %%${magic.slice(0, 40)} cell is not analysed.`;
  }

  const lineAt = (offset: number): string => matchAt(LINE, text, offset)?.[0] ?? '';
  const margin = /^[ \t]{0,200}(?=[^\s#])/m.exec(text.slice(header.length))?.[0] ?? '';
  const nesting = new Nesting();
  for (let at = header.length; at < text.length;) {
    if (text.startsWith(margin, at)) at += margin.length;
    if (!nesting.isOpen) at += PROMPT.exec(lineAt(at))?.[0].length ?? 0;
    let line = lineAt(at);
    const [mark = '', before, escape] = nesting.isOpen
      ? []
      : (ESCAPED.exec(line) ?? COMMAND.exec(line) ?? []);
    if (before !== undefined && !isInBrackets(before)) {
      python.append(cell, at, at + before.length);
      if (escape?.startsWith('%time')) {
        at += mark.length;
        line = lineAt(at);
      } else {
        const from = at + mark.length;
        for (at += line.length; /\\\r?\n$/.test(line); at += line.length) line = lineAt(at);
        if (escape === undefined || escape === '%') python.insert('_magic()\n', cell.startOf(from));
        else addShellLine(python, cell, from, at);
        continue;
      }
    }
    nesting.read(line);
    python.append(cell, at, (at += line.length));
  }
  // It would swallow the cells after it.
  return nesting.isOpen ? 'A bracket or a string of this cell is never closed.' : python;
}

function isInBrackets(before: string): boolean {
  const nesting = new Nesting();
  nesting.read(before);
  return nesting.isOpen;
}

/** IPython puts the values of `{expression}` and `$name` into the command as they are. */
function addShellLine(python: MappedText, cell: MappedText, from: number, to: number): void {
  const command = cell.text.slice(from, to).trimEnd();
  const expansions = [...command.matchAll(EXPANSION)].slice(0, MOST_EXPANSIONS);
  let done = 0;
  const addText = (end: number): void =>
    python.add(
      JSON.stringify(command.slice(done, end)),
      cell.startOf(from + done),
      Math.max(cell.startOf(from + done), cell.endOf(from + end)),
    );
  python.insert('_shell.system(', cell.startOf(from));
  for (const { 0: whole, 1: braced, 2: named, index } of expansions) {
    addText(index);
    python.insert(' + ');
    python.append(cell, from + index + 1, from + index + 1 + (braced ?? named ?? '').length);
    python.insert(' + ');
    done = index + whole.length;
  }
  addText(command.length);
  python.insert(')\n');
}
