// Shortens a report of API Extractor, and loses nothing that a caller could notice.
import ts from 'typescript';

/** @typedef {Map<string, string>} Known The package of each declaration, by its text. */

const WIDTH = 120;
/** A shorter type is clearer repeated than referred to. */
const WORTH_A_REFERENCE = 60;
/** Users only pass the IR on, from `parseSource` to `analyze`. */
const OPAQUE = ['ModuleIr'];

/** @param {string} text */
const parse = (text) => ts.createSourceFile('api.d.ts', text, ts.ScriptTarget.Latest, true);

/**
 * A node's text on one line, with each child as `show` gives it.
 * @param {ts.Node} node @param {(child: ts.Node) => string} show @returns {string}
 */
function withChildren(node, show) {
  const { text } = node.getSourceFile();
  let [result, at] = ['', node.getStart()];
  /** @param {number} end */
  const upTo = (end) => text.slice(at, end).replace(/\s*\n\s*/g, ' ');
  ts.forEachChild(node, (child) => {
    result += upTo(child.getStart()) + show(child);
    at = child.getEnd();
  });
  return result + upTo(node.getEnd());
}

/** @param {ts.Node | undefined} node @returns {[string?, ...ts.TypeNode[]]} */
function zodType(node) {
  if (!node || !ts.isTypeReferenceNode(node)) return [];
  return [
    /^z\.Zod(?!Type$)(\w+)$/.exec(node.typeName.getText())?.[1],
    ...(node.typeArguments ?? []),
  ];
}

/** Writes zod's types as the data that they stand for. @param {ts.Node} node @returns {string} */
function plain(node) {
  if (ts.isPropertySignature(node) && zodType(node.type)[0] === 'Optional') {
    return `${node.name.getText()}?: ${plain(zodType(node.type)[1] ?? node)};`;
  }
  const [kind, ...parts] = zodType(node);
  if (kind === undefined) return withChildren(node, plain);
  const [first = node, second] = parts;
  const list = ts.isTypeOperatorNode(first) ? first.type : first;
  let text = parts.length === 0 ? kind : `${kind}<${parts.map(plain).join(', ')}>`;
  if (/^(String|Number|Boolean|Null|Unknown)$/.test(kind)) text = kind.toLowerCase();
  else if (kind === 'Literal' || second?.getText() === 'z.core.$strip') text = plain(first);
  // What goes into a transform is written out before it, in the pipe.
  else if (kind === 'Transform') text = `Transform<${plain(first)}>`;
  else if (kind === 'Enum' && ts.isTypeLiteralNode(first)) {
    text = first.members.map((member) => member.getChildAt(2).getText()).join(' | ');
  } else if (kind.endsWith('Union') && ts.isTupleTypeNode(list)) {
    text = list.elements.map(plain).join(' | ');
  }
  return ts.isVariableDeclaration(node.parent) ? `Schema<${text}>` : text;
}

/** @param {ts.Node} node @returns {string | undefined} */
function nameOf(node) {
  const named = ts.isVariableStatement(node) ? node.declarationList.declarations[0] : node;
  return ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (named))?.getText();
}

/** API Extractor numbers the names that clash, differently in each report. @param {ts.Node} node */
const identity = (node) => node.getText().replace(/^export |_\d+\b/g, '');

/**
 * The exports and the declarations that they need, except those that another report has.
 * @param {readonly ts.Statement[]} statements @param {Known} known
 */
function needed(statements, known) {
  const kept = new Set(statements.filter((node) => node.getText().startsWith('export ')));
  /** @type {Map<string, Set<string>>} */
  const elsewhere = new Map();
  /** @param {ts.Node} node */
  const visit = (node) => {
    ts.forEachChild(node, visit);
    if (!ts.isIdentifier(node) || OPAQUE.includes(node.text)) return;
    if (nameOf(node.parent) === node.text && !ts.isExportSpecifier(node.parent)) return;
    for (const declaration of statements.filter((one) => nameOf(one) === node.text)) {
      const owner = kept.has(declaration) ? undefined : known.get(identity(declaration));
      if (owner) elsewhere.set(owner, (elsewhere.get(owner) ?? new Set()).add(node.text));
      else kept.add(declaration);
    }
  };
  for (const node of kept) visit(node);
  return { kept: statements.filter((node) => kept.has(node)), elsewhere };
}

/**
 * One line if that fits, or else a line for each member.
 * @param {ts.Node} node @param {string} path @param {string} indent
 * @param {Map<string, string>} seen Where each long type was first written. @returns {string}
 */
function layOut(node, path, indent, seen) {
  const isList =
    ts.isTypeLiteralNode(node) || ts.isInterfaceDeclaration(node) || ts.isClassLike(node);
  const isMember = ts.isTypeElement(node) || ts.isClassElement(node);
  const here = isMember ? `${path}.${nameOf(node) ?? ''}` : path;
  if (ts.isTypeLiteralNode(node) || ts.isUnionTypeNode(node)) {
    const earlier = seen.get(node.getText());
    if (earlier !== undefined && earlier !== here) return `Like<'${earlier}'>`;
    if (node.getWidth() > WORTH_A_REFERENCE) seen.set(node.getText(), here);
  }
  if (!isList) return withChildren(node, (child) => layOut(child, here, indent, seen));
  const head = node.getSourceFile().text.slice(node.getStart(), node.members.pos);
  const members = [...node.members].map((member) => layOut(member, here, `${indent}  `, seen));
  const line = [head, ...members, '}'].join(' ').replace(/; \}$/, ' }');
  if (indent.length + line.length <= WIDTH && !line.includes('\n')) return line;
  return `${[head, ...members].join(`\n${indent}  `)}\n${indent}}`;
}

/**
 * @param {string} declarations The code of a report.
 * @param {Known} known What the reports of the package's dependencies hold.
 * @returns {{ text: string, holds: string[] }}
 */
export function outline(declarations, known) {
  const { statements } = parse(parse(declarations).statements.map(plain).join('\n'));
  const { kept, elsewhere } = needed(statements, known);
  const pointers = [...elsewhere].map(
    ([owner, names]) => `// In ${owner}: ${[...names].sort().join(', ')}`,
  );
  const seen = new Map();
  const lines = kept.map((node) => layOut(node, nameOf(node) ?? '', '', seen));
  return { text: [...pointers.sort(), ...lines].join('\n'), holds: kept.map(identity) };
}
