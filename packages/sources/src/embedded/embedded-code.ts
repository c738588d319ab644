import { MappedText, type Span } from './mapped-text.js';

/** The code inside a page, a template or a notebook. */
export interface EmbeddedCode {
  /** The catalog's name for the code's language, or else the name that a notebook gives it. */
  language: string;
  /** All scripts or cells, as one program. */
  code: MappedText;
  /** Each script or cell, as offsets into `code`. */
  blocks: Span[];
  /** The parts of the file that hold code of any kind. The rest is markup, prose or output. */
  places: Span[];
  /** Code that is not in `code`, by its offset in the file. */
  unread: { start: number; detail: string }[];
  /** Why the file cannot be read at all. */
  problem?: string;
}

export function noCode(language: string): EmbeddedCode {
  return { language, code: new MappedText(), blocks: [], places: [], unread: [] };
}

export function addBlock(found: EmbeddedCode, block: MappedText): void {
  const start = found.code.text.length;
  found.code.append(block);
  found.blocks.push({ start, end: found.code.text.length });
  // The semicolon keeps a script's last statement from running into the next script.
  found.code.insert(found.language === 'python' ? '\n' : '\n;\n');
}
