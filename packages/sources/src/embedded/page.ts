import { Tokenizer } from 'htmlparser2';
import { isMinified } from '../packed-code.js';
import { addBlock, noCode, type EmbeddedCode } from './embedded-code.js';
import { MappedText, type Span } from './mapped-text.js';
import { findServerTags, maskServerTags } from './template-tags.js';

/** HTML's own types, those that compilers in the browser run, and one that a template fills in. */
const SCRIPT_TYPE =
  /^(?:|module|_+|(?:text|application)\/(?:x-)?(?:(?:java|ecma|j|live|type)script[\d.]*|babel|jsx|partytown))$/;
const OTHER_CODE = /^(?:m?py|(?:text|application)\/(?:x-)?(?:python\d?|coffeescript|vbscript))$/;
const HANDLER = /^on(?!(?:ce|ly|line)$)[a-z]{3,}$/;
const URL_ATTRIBUTE = /^(?:href|src|action|formaction)$/;
const SCRIPT_URL = /^\s*javascript:/i;
/** What hid a script from old browsers and from XML parsers. */
const WRAPPER = /^\s*(?:<!--.*|<!\[CDATA\[)|(?:-->|\]\]>)(?=\s{0,200}$)/g;
const PUG_SCRIPT = /^([ \t]*)script(?:\((.{0,500})\))?\.[ \t]*$/gm;
const PUG_CODE = /^[ \t]{0,200}-|[#!]\{|\S!?= /gm;
/** A line that is longer holds the data of an exported chart or report. */
const LONGEST_LINE = 200_000;

export const PACKED = 'This script is minified or holds packed data, so it is not analysed.';

/** The scripts, event handlers and `javascript:` URLs of a page or a template. */
export function readPage(text: string, isTemplate: boolean): EmbeddedCode {
  const found = noCode('javascript');
  const tags = findServerTags(text, isTemplate);
  const page = maskServerTags(text, tags);
  if (isTemplate) found.places = tags.filter(({ kind }) => kind !== 'comment');

  let [element, attribute] = ['', ''];
  let attributes = new Map<string, string>();
  let value = new MappedText();
  let valueEnd = 0;
  let script: Span | undefined;
  const endScript = (): void => {
    if (script && !attributes.has('src')) addScript(found, text, script, attributes.get('type'));
    script = undefined;
  };
  const ignore = (): void => undefined;
  const tokenizer = new Tokenizer(
    { recognizeSelfClosing: true },
    {
      onopentagname(start, end): void {
        element = page.slice(start, end).toLowerCase();
        attributes = new Map();
      },
      onattribname(start, end): void {
        attribute = page.slice(start, end).toLowerCase();
        [value, valueEnd] = [new MappedText(), end];
      },
      onattribdata(start, end): void {
        value.add(text.slice(start, end), start);
        valueEnd = end;
      },
      onattribentity: (codePoint) => value.insert(String.fromCodePoint(codePoint), valueEnd),
      onattribend(): void {
        const isOutput = attribute === 'type' && findServerTags(value.text).length > 0;
        attributes.set(attribute, isOutput ? '_' : value.text);
        if (HANDLER.test(attribute)) addHandler(found, value, 0);
        const scheme = URL_ATTRIBUTE.test(attribute) ? SCRIPT_URL.exec(value.text) : null;
        if (scheme) addHandler(found, value, scheme[0].length);
      },
      onopentagend(end): void {
        if (element === 'script') script = { start: end + 1, end: end + 1 };
      },
      ontext(_, end): void {
        if (script) script.end = end;
      },
      onclosetag: endScript,
      onend: endScript,
      ...{ oncdata: ignore, oncomment: ignore, ondeclaration: ignore, ontextentity: ignore },
      ...{ onprocessinginstruction: ignore, onselfclosingtag: ignore },
    },
  );
  tokenizer.write(page);
  tokenizer.end();
  return found;
}

/** The `script.` blocks of a Pug template, each of which ends with its indentation. */
export function readPug(text: string): EmbeddedCode {
  const found = noCode('javascript');
  for (const { index } of text.matchAll(PUG_CODE)) found.places.push({ start: index, end: index });
  let end = 0;
  for (const { 0: head, 1: indent = '', 2: attributes = '', index } of text.matchAll(PUG_SCRIPT)) {
    if (index < end) continue;
    const outdented = new RegExp(String.raw`^[ \t]{0,${indent.length}}\S`, 'gm');
    const start = (outdented.lastIndex = index + head.length);
    end = outdented.exec(text)?.index ?? text.length;
    addScript(found, text, { start, end }, /\btype=["']([^"']*)/.exec(attributes)?.[1]);
  }
  return found;
}

function addScript(found: EmbeddedCode, text: string, place: Span, type: string = ''): void {
  const { start, end } = place;
  const code = text.slice(start, end);
  const essence = type.replace(/;.*/s, '').trim().toLowerCase();
  if (code.trim() === '') return;
  if (OTHER_CODE.test(essence)) {
    found.places.push(place);
    found.unread.push({ start, detail: `A script of the type ${essence} is not analysed.` });
  }
  if (!SCRIPT_TYPE.test(essence)) return;
  if (isMinified(code) || code.split(/[\r\n]/).some((line) => line.length > LONGEST_LINE)) {
    found.unread.push({ start, detail: PACKED });
    return;
  }
  const block = new MappedText();
  block.add(
    code.replace(WRAPPER, (mark) => ' '.repeat(mark.length)),
    start,
  );
  found.places.push(place);
  addBlock(found, block);
}

function addHandler(found: EmbeddedCode, value: MappedText, from: number): void {
  if (/^[\s;]*(?:void\W*0\W*)?$/.test(value.text.slice(from))) return;
  const place = { start: value.startOf(from), end: value.endOf(value.text.length) };
  const block = new MappedText();
  block.insert('(function (event) {', place.start);
  block.append(value, from);
  block.insert('\n})');
  found.places.push(place);
  addBlock(found, block);
}
