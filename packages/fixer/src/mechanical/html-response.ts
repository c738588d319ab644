import { ts } from 'ts-morph';
import { destinationsOf } from '../program/destinations.js';
import { sourceOf, wrapped, type Source } from '../program/source-file.js';
import { callTaking, calledName, functionAround, hasOperator, isCall } from '../program/syntax.js';
import { decline, lastWord, quoted, replace, type Repair, type Site } from './site.js';
import { Style, type Binding } from './style.js';
import { assertRaw, holesOf, isSum, partsOf, type Part } from './text-parts.js';

const MOST_JOINS = 8;
const MARKUP_NAME = /^(html|markup|body|content|template|svg|markdown)$/;
/** Escaping is all that these need: they hold neither a URL, nor script, nor a style. */
const TEXT_ATTRIBUTE = /\s(value|title|alt|placeholder|label|aria-[\w-]+)\s*=\s*("[^"]*|'[^']*)$/i;
/** Whether such a call does make the input safe, the rescan decides. */
const MAKES_SAFE = /escap|encod|saniti|purify|^(esc|xss|h)$|\.replace(All)?$/i;
const SENDS_PAGE =
  /^(res|response|reply|c)\.(status\(\w+\)\.|type\([^)]*html.\)\.)*(send|end|write|html)$/;

/** Request input is escaped where it is first joined with other text. */
export function fixHtmlResponse(site: Site): Repair {
  const { finding, source, node, program } = site;
  const steps = (finding.trace ?? [])
    .filter(({ role }) => role !== 'sink')
    .map(
      ({ location }) =>
        program.open(location.file)?.nodeAt(location) ??
        decline('the flow passes through a file that is no script'),
    );
  const whole = steps.map(joinAround).find((one) => one !== undefined) ?? source.valueOf(node);
  if (sourceOf(whole) !== source) decline('the input is joined with text in another file');
  const parts = partsOf(whole);
  const inputs = parts.length === 1 ? [] : holesOf(parts).filter((hole) => needsEscape(site, hole));
  if (inputs.length === 0)
    decline('the value is not plain request input inside other text, and may be meant as markup');

  const pages = textsBefore(site, whole, 0);
  if (pages.length === 0) decline('it is not certain where in the page the text ends up');
  const places = pages.flatMap((before) => inputs.map((hole) => before + textBefore(parts, hole)));
  places.forEach(assertTextContext);

  const inAttribute = places.some((before) => /<[^>]*$/.test(before));
  const own = inAttribute ? undefined : existingEscaper(source, whole);
  const escaper: Binding = own ?? new Style(source).helper('escapeHtml', whole, escapeHtml);
  const call = (hole: ts.Node): string =>
    `${escaper.name}(${own ? `String(${hole.getText()})` : hole.getText()})`;
  return {
    edits: [...inputs.map((hole) => replace(hole, call(hole))), ...escaper.edits],
    summary: 'Escapes the input for HTML.',
  };
}

/** Declines input that can be neither escaped nor left as it is. */
function needsEscape(site: Site, hole: ts.Node): boolean {
  const inputs = site.originsOf(hole).filter(({ kind }) => kind === 'input');
  if (inputs.every(({ alteredBy }) => alteredBy && MAKES_SAFE.test(alteredBy.expression.getText())))
    return false;
  const isMarkup = [hole, site.source.valueOf(hole)].some((one) => MARKUP_NAME.test(lastWord(one)));
  if (isMarkup || site.originsOf(hole).some(({ kind }) => kind === 'data')) {
    decline(`${quoted(hole)} holds input, but may be meant as markup`);
  }
  assertRaw(site, hole, /[<>&]/);
  return true;
}

/** What stands before `text` in each page that it goes into. Any other use of it declines the fix. */
function textsBefore(site: Site, text: ts.Node, depth: number): string[] {
  const { ends, lost } = destinationsOf(site.program, text);
  if (lost || depth > MOST_JOINS) decline('it is not certain where in the page the text ends up');
  return ends.flatMap((end) => {
    const { parent } = end;
    const call = callTaking(end);
    const isSent =
      end === wrapped(site.node) || (call && SENDS_PAGE.test(call.expression.getText()));
    if (isSent) return [call ? writtenBefore(call) : ''];
    if (hasOperator(parent, /^\+=$/) && ts.isIdentifier(parent.left)) {
      const variable = sourceOf(parent).declarationOf(parent.left);
      if (variable && ts.isVariableDeclaration(variable)) {
        return textsBefore(site, variable, depth + 1).map(
          (before) => before + addedBefore(variable, parent),
        );
      }
    }
    const whole = joinAround(end) ?? decline('the text is used for more than the page');
    const parts = partsOf(whole);
    const hole = holesOf(parts).find((one) => one.pos <= end.pos && end.end <= one.end) ?? end;
    return textsBefore(site, whole, depth + 1).map((before) => before + textBefore(parts, hole));
  });
}

/** The fixed text of an expression, with `\0` for each piece that is not fixed. */
function fixedText(part: Part, depth: number = 0): string {
  if (typeof part === 'string') return part;
  const parts = partsOf(sourceOf(part).valueOf(part));
  const isBuilt = parts.length !== 1 || typeof parts[0] === 'string';
  return isBuilt && depth < MOST_JOINS
    ? parts.map((one) => fixedText(one, depth + 1)).join('')
    : '\0';
}

function textBefore(parts: readonly Part[], hole: ts.Node): string {
  return parts
    .slice(0, parts.indexOf(hole))
    .map((part) => fixedText(part))
    .join('');
}

function addedBefore(variable: ts.VariableDeclaration, at: ts.Node): string {
  const added = sourceOf(at)
    .usesOf(variable)
    .flatMap((use) =>
      use.end <= at.pos && hasOperator(use.parent, /^\+?=$/) && use.parent.left === use
        ? use.parent.right
        : [],
    );
  return [variable.initializer ?? '', ...added].map((part) => fixedText(part)).join('');
}

function writtenBefore(call: ts.Node): string {
  const source = sourceOf(call);
  const handler = ts.findAncestor(call, (node) => ts.isFunctionLike(node) && !functionAround(node));
  return source
    .all(isCall, handler)
    .filter((one) => one.end <= call.pos && calledName(one) === 'write')
    .map((one) => fixedText(one.arguments?.[0] ?? ''))
    .join('');
}

function escapeHtml(name: string): string {
  return `function ${name}(value«: unknown»)«: string» {
  return String(value)
    .replace(/&/g, '&amp;')
    .replace(/</g, '&lt;')
    .replace(/>/g, '&gt;')
    .replace(/\\x22/g, '&quot;')
    .replace(/\\x27/g, '&#39;');
}`;
}

function existingEscaper(source: Source, at: ts.Node): Binding | undefined {
  const name = ['escapeHtml', 'escapeHTML'].find((one) => {
    const found = source.lookUp(one, at);
    return (
      found &&
      (ts.findAncestor(found, ts.isImportDeclaration) ||
        /= require\(/.test(ts.findAncestor(found, ts.isVariableDeclaration)?.getText() ?? ''))
    );
  });
  return name === undefined ? undefined : { name, edits: [] };
}

/** The whole template or concatenation in which `node` is a hole. */
function joinAround(node: ts.Node): ts.Node | undefined {
  const { parent } = wrapped(node);
  const whole = ts.isTemplateSpan(parent) ? parent.parent : isSum(parent) ? parent : undefined;
  if (whole && ts.isTaggedTemplateExpression(whole.parent)) decline('a tag reads the template');
  return whole && ((isSum(wrapped(whole).parent) && joinAround(whole)) || whole);
}

function assertTextContext(before: string): void {
  const inScript = /<(script|style)\b(?![^]*<\/\1)/i.test(before) || /<!--(?![^]*-->)/.test(before);
  const outsideValues = before.replace(/=\s*("[^"]*"|'[^']*')/g, '');
  const inTag = /<[^>]*$|<[^>]*=\s*("[^"]*|'[^']*)$/.test(outsideValues);
  const inOtherTag = /=\s*["']?$/.test(before) && !inTag && !/>/.test(before);
  if (inScript || inOtherTag || (inTag && !TEXT_ATTRIBUTE.test(before))) {
    decline('the input stands in a script, a tag or a URL, where escaping is not enough');
  }
}
