import { LineMap } from '@bug-hunter/contracts';
import { findNodeAtLocation, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { addBlock, noCode, type EmbeddedCode } from './embedded-code.js';
import { PRELUDE, toPython } from './ipython.js';
import { MappedText } from './mapped-text.js';

const ESCAPE = /\\(?:u[\da-f]{4}|.)/gi;
/** Python's JSON writer puts these in outputs, and Jupyter reads them back. */
const NOT_A_NUMBER = /(?:NaN|Infinity)(?=\s{0,200}[,\]}])/g;
const PROSE = /^(?:markdown|raw|heading|html)$/;
const LANGUAGE_FIELDS: readonly (readonly string[])[] = [
  ['metadata', 'kernelspec', 'language'],
  ['metadata', 'language_info', 'name'],
  ['metadata', 'language'],
];

const at = (node: Node | undefined, ...path: string[]): Node | undefined =>
  node && findNodeAtLocation(node, path);

/** The code cells of a Jupyter notebook, in format 4 or 3. */
export function readNotebook(text: string): EmbeddedCode {
  if (text.trim() === '') return noCode('python');
  const errors: ParseError[] = [];
  const json = text.replace(NOT_A_NUMBER, (word) => '0'.padEnd(word.length));
  const root = parseTree(json, errors, { allowTrailingComma: true });
  const sheets = at(root, 'worksheets')?.children ?? [root];
  const lists = sheets.map((sheet) => at(sheet, 'cells'));
  if (errors[0] || lists.some((list) => list?.type !== 'array')) {
    const problem = errors[0]
      ? `It is not JSON from line ${new LineMap(text).position(errors[0].offset).line} on.`
      : 'It is JSON, but has no list of cells.';
    return { ...noCode('python'), problem };
  }

  const found = noCode(kernelLanguage(root));
  if (found.language === 'python') found.code.insert(PRELUDE);
  for (const cell of lists.flatMap((list) => list?.children ?? [])) {
    const source = at(cell, 'source') ?? at(cell, 'input');
    if (PROSE.test(String(at(cell, 'cell_type')?.value)) || source === undefined) continue;
    const written = sourceOf(text, source);
    if (written.text.trim() === '') continue;
    const start = written.startOf(0);
    found.places.push({ start, end: written.endOf(written.text.length) });
    const block = found.language === 'python' ? toPython(written) : written;
    if (typeof block === 'string') found.unread.push({ start, detail: block });
    else addBlock(found, block);
  }
  return found;
}

function kernelLanguage(root: Node | undefined): string {
  const names = LANGUAGE_FIELDS.map((path): unknown => at(root, ...path)?.value);
  const name = names.find((value) => typeof value === 'string' && value !== '') ?? 'python';
  const plain = String(name).toLowerCase().slice(0, 40);
  return /^(?:i?python|pyspark)/.test(plain) ? 'python' : plain;
}

/** A cell's source is one string, or a list of strings to join. */
function sourceOf(text: string, source: Node): MappedText {
  const written = new MappedText();
  for (const { type, offset, length } of source.children ?? [source]) {
    if (type !== 'string') continue;
    const start = offset + 1;
    const raw = text.slice(start, offset + length - 1);
    let done = 0;
    for (const { 0: escape, index } of raw.matchAll(ESCAPE)) {
      written.add(raw.slice(done, index), start + done);
      done = index + escape.length;
      written.add(JSON.parse(`"${escape}"`) as string, start + index, start + done);
    }
    written.add(raw.slice(done), start + done);
  }
  return written;
}
