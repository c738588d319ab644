import { isBuiltin } from 'node:module';
import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import type { Source } from '../program/source-file.js';
import { encloses, functionAround } from '../program/syntax.js';
import { decline, insert } from './site.js';
import type { Part } from './text-parts.js';

/** A name that new code can use, and the edits that bring it into the file. */
export interface Binding {
  name: string;
  edits: Edit[];
}

const GIVEN = new WeakMap<ts.Node, Map<ts.Node, string>>();

/** Writes code as a file does: with its quotes, semicolons, indentation, line endings and imports. */
export class Style {
  readonly newline: string;
  readonly indent: string;
  private readonly quote: string;
  private readonly semicolon: string;

  constructor(private readonly source: Source) {
    const most = (nodes: readonly ts.Node[], test: (text: string) => boolean): boolean =>
      nodes.filter((node) => test(node.getText())).length * 2 > nodes.length;
    const statements = [
      ...source.all(ts.isVariableStatement),
      ...source.all(ts.isExpressionStatement),
      ...source.all(ts.isReturnStatement),
      ...source.all(ts.isImportDeclaration),
    ];
    this.newline = /\r?\n/.exec(source.text)?.[0] ?? '\n';
    this.indent = /[{(]\r?\n(\t| {2,4})/.exec(source.text)?.[1] ?? '  ';
    this.quote = most(source.all(ts.isStringLiteral), (text) => text.startsWith('"')) ? '"' : "'";
    this.semicolon = most(statements, (text) => !text.endsWith(';')) ? '' : ';';
  }

  string(text: string): string {
    const other = this.quote === '"' ? "'" : '"';
    const quote = text.includes(this.quote) && !text.includes(other) ? other : this.quote;
    const inner = JSON.stringify(text)
      .slice(1, -1)
      .replace(/\\.|'/g, (found) => {
        if (found === '\\"') return quote === '"' ? found : '"';
        return found === quote ? `\\${found}` : found;
      });
    return quote + inner + quote;
  }

  /** An expression that gives these parts as one string. */
  text(parts: readonly Part[], code: (hole: ts.Node) => string = (hole) => hole.getText()): string {
    const [only = ''] = parts;
    if (parts.length <= 1 && typeof only === 'string' && !only.includes('\n'))
      return this.string(only);
    if (parts.length === 1 && typeof only !== 'string') return `String(${code(only)})`;
    const escape = (text: string): string =>
      text
        .replace(/[\\`]|\$(?=\{)/g, '\\$&')
        .replaceAll('\r', '\\r')
        .replaceAll('\n', this.newline);
    return `\`${parts.map((part) => (typeof part === 'string' ? escape(part) : `\${${code(part)}}`)).join('')}\``;
  }

  /**
   * Restyles our own code, which has single quotes, semicolons and two spaces. Its type annotations
   * stand in «», and are kept for TypeScript only.
   */
  code(text: string): string {
    return text
      .replace(/«(.*?)»/g, this.source.typed ? '$1' : '')
      .replace(/'([^'"\n]*)'/g, (_, inner: string) => this.quote + inner + this.quote)
      .replace(/;$/gm, this.semicolon)
      .replace(/^( {2})+/gm, (spaces) => this.indent.repeat(spaces.length / 2))
      .replaceAll('\n', this.newline);
  }

  /** The indentation of the line on which a node starts. */
  indentOf(node: ts.Node): string {
    const { text } = this.source;
    return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', node.getStart()) + 1))?.[0] ?? '';
  }

  /** A function at the end of the file. `write` gives it for a name; an equal one is used again. */
  helper(wanted: string, at: ts.Node, write: (name: string) => string): Binding {
    const { source, newline } = this;
    for (const name of this.namesLike(wanted)) {
      const text = this.code(write(name));
      if (source.lookUp(name, at)?.getText() === text) return { name, edits: [] };
      if (this.isTaken(name)) continue;
      const last = source.tree.statements.at(-1)?.end ?? 0;
      return { name, edits: [insert(this.lineEnd(last), newline + newline + text)] };
    }
    return decline(`the name ${wanted} is taken`);
  }

  /** A module, or one of its exports, as it can be named at the node `at`. */
  builtIn(at: ts.Node, module: string, member?: string): Binding {
    const { source } = this;
    const declarations = [
      ...source.all(ts.isImportClause),
      ...source.all(ts.isNamespaceImport),
      ...source.all(ts.isImportEqualsDeclaration),
      ...source.all(ts.isImportSpecifier),
      ...source.all(ts.isVariableDeclaration),
      ...source.all(ts.isBindingElement),
    ];
    const visible = declarations.flatMap((one) => {
      const { name } = one;
      const usable =
        name &&
        ts.isIdentifier(name) &&
        source.lookUp(name.text, at) === one &&
        !ts.isTypeOnlyImportDeclaration(one);
      return usable ? [{ one, name: name.text, origin: source.originOf(name) }] : [];
    });
    const named = member && visible.find(({ origin }) => origin === `${module}.${member}`);
    if (named) return { name: named.name, edits: [] };
    const whole = visible.find(({ origin }) => origin === module);
    if (whole) return { name: member ? `${whole.name}.${member}` : whole.name, edits: [] };

    const wanted = member ?? module;
    const name =
      this.namesLike(wanted).find((one) => !this.isTaken(one)) ??
      decline(`the name ${wanted} is taken`);
    const sibling = visible.find(
      ({ one, origin }) =>
        origin?.startsWith(`${module}.`) && (ts.isImportSpecifier(one) || ts.isBindingElement(one)),
    );
    if (member && sibling && name === member) {
      const ownLine = /\n/.test(
        sibling.one.getFullText().slice(0, sibling.one.getLeadingTriviaWidth()),
      );
      const gap = ownLine ? this.newline + this.indentOf(sibling.one) : ' ';
      return { name, edits: [insert(sibling.one.end, `,${gap}${name}`)] };
    }
    return { name, edits: [this.importEdit(module, name, member)] };
  }

  private importEdit(module: string, name: string, member: string | undefined): Edit {
    const { tree, typed, text, path } = this.source;
    const isModule = ts.isExternalModule(tree) || /\.m[jt]s$/.test(path);
    const prefixed =
      isBuiltin(module) &&
      (/['"]node:/.test(text) || !/['"](fs|path|child_process|util|http|os)['"]/.test(text));
    const from = `'${prefixed && (isModule || text.includes('node:')) ? 'node:' : ''}${module}'`;
    const one =
      member && `{ ${member === name ? name : `${member}${isModule ? ' as' : ':'} ${name}`} }`;
    const keyword = /\b(const|let)\s/.test(text) ? 'const' : 'var';
    const statement = isModule
      ? `import ${one ?? (typed ? `* as ${name}` : name)} from ${from};`
      : keyword === 'var' && member
        ? `var ${name} = require(${from}).${member};`
        : `${keyword} ${one ?? name} = require(${from});`;
    const isHead = (node: ts.Statement): boolean =>
      ts.isImportDeclaration(node) ||
      (ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression)) ||
      (ts.isVariableStatement(node) && /= require\([^()]*\)[\w.]*;?$/.test(node.getText()));
    const count = tree.statements.findIndex((node) => !isHead(node));
    const last = tree.statements[count - 1];
    return last
      ? insert(this.lineEnd(last.end), this.newline + this.code(statement))
      : insert(/^#!.*\r?\n/.exec(text)?.[0].length ?? 0, this.code(statement) + this.newline);
  }

  /** Past a line comment that follows `offset`, so that the comment stays with its code. */
  lineEnd(offset: number): number {
    return (
      offset + (/^[ \t]*(\/\/.*)?(?=\r?\n|$)/.exec(this.source.text.slice(offset))?.[0].length ?? 0)
    );
  }

  /** A name for a new constant at `at`, which no other fix of this text gets in the same function. */
  freshName(wanted: string, at: ts.Node): string {
    const scope = functionAround(at) ?? this.source.tree;
    const given = GIVEN.get(scope) ?? new Map<ts.Node, string>();
    const isFree = (name: string): boolean =>
      ![...given.values()].includes(name) &&
      !this.source.lookUp(name, at) &&
      this.source.named(name).every((id) => isField(id) || !encloses(scope, id));
    const name =
      given.get(at) ??
      this.namesLike(wanted).find(isFree) ??
      decline(`the name ${wanted} is taken`);
    GIVEN.set(scope, given.set(at, name));
    return name;
  }

  private namesLike(wanted: string): string[] {
    return [wanted, ...[2, 3, 4, 5].map((number) => `${wanted}${number}`)];
  }

  private isTaken(name: string): boolean {
    return this.source.named(name).some((id) => !isField(id));
  }
}

function isField(id: ts.Node): boolean {
  return ts.isPropertyAccessExpression(id.parent) && id.parent.name === id;
}
