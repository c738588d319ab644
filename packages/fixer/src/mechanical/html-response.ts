import { ts } from 'ts-morph';
import { decline, lastWord, replace, type Repair, type Site } from './site.js';
import { bare, wrapped, type Source } from './source-file.js';
import { Style, type Binding } from './style.js';
import { holesOf, isSum, partsOf, textBefore, type Part } from './text-parts.js';

const REQUEST_FIELD =
  /^(req|request|ctx|ctx\.request)\??\.(query|params|body|headers|cookies|url|originalUrl|path)\b/;
const MARKUP_NAME = /^(html|markup|body|content|template|svg|markdown)$/;
/** Escaping is all that these need: they hold neither a URL, nor script, nor a style. */
const TEXT_ATTRIBUTE = /\s(value|title|alt|placeholder|label|aria-[\w-]+)\s*=\s*("[^"]*|'[^']*)$/i;

/** Request input is escaped where it is first joined with other text. */
export function fixHtmlResponse(site: Site): Repair {
  const { finding, source, node } = site;
  const steps = (finding.trace ?? [])
    .filter(({ role }) => role !== 'sink')
    .map(({ location }) => {
      const file = site.open(location.file);
      return {
        file,
        node: file?.nodeAt(location) ?? decline('the flow passes through a file that is no script'),
      };
    });
  const joins = steps.flatMap((step) => {
    const whole = joinAround(step.node);
    return whole ? [{ ...step, parts: partsOf(whole) }] : [];
  });
  const [first, ...later] = joins;
  const parts = first?.parts ?? partsOf(source.valueOf(node));
  if (first && first.file !== source) decline('the input is joined with text in another file');
  const inputs = holesOf(parts).filter((hole) => isRequestText(source, hole));
  if (inputs.length === 0 || parts.length === 1) {
    decline('the value is not plain request input inside other text, and may be meant as markup');
  }

  const sent = partsOf(source.valueOf(node));
  const direct = inputs.every((hole) => sent.includes(hole));
  const places = [
    ...inputs.map((hole) => textBefore(parts, hole)),
    ...later.map((join) => textBefore(join.parts, holeAt(join.parts, join.node))),
    // A trace leaves out the steps on the line of its sink, so any hole there may be the one.
    ...(direct ? [] : holesOf(sent).map((hole) => textBefore(sent, hole))),
  ];
  places.forEach(assertTextContext);
  if (!direct && !places.some((before) => /<[a-z!]/i.test(before))) {
    decline('it is not certain where in the page the text ends up');
  }

  const inAttribute = places.some((before) => /<[^>]*$/.test(before));
  const own = inAttribute ? undefined : existingEscaper(source, node);
  const escaper: Binding = own ?? new Style(source).helper('escapeHtml', node, escapeHtml);
  const call = (hole: ts.Node): string =>
    `${escaper.name}(${own ? `String(${hole.getText()})` : hole.getText()})`;
  return {
    edits: [...inputs.map((hole) => replace(hole, call(hole))), ...escaper.edits],
    summary: 'Escapes the input for HTML.',
  };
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

function holeAt(parts: readonly Part[], node: ts.Node): ts.Node {
  return holesOf(parts).find((hole) => hole.pos <= node.pos && node.end <= hole.end) ?? node;
}

/** A field of the request, perhaps by another name or with a default. */
export function isRequestText(source: Source, hole: ts.Node): boolean {
  const value = source.valueOf(hole);
  if (MARKUP_NAME.test(lastWord(hole)) || MARKUP_NAME.test(lastWord(value))) return false;
  if (ts.isBinaryExpression(value) && /^(\?\?|\|\|)$/.test(value.operatorToken.getText())) {
    const fallback = bare(value.right);
    return (
      ts.isStringLiteralLike(fallback) &&
      !/[<&]/.test(fallback.text) &&
      isRequestText(source, value.left)
    );
  }
  const found = ts.isIdentifier(value) ? source.declarationOf(value) : undefined;
  const owner = found && ts.isBindingElement(found) ? found.parent.parent : undefined;
  const read = owner && ts.isVariableDeclaration(owner) ? owner.initializer : value;
  return read !== undefined && REQUEST_FIELD.test(read.getText()) && !read.getText().includes('(');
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
