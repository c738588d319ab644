import { ts } from 'ts-morph';
import type { Finding } from '@bug-hunter/contracts';
import type { Edit } from '../edits.js';
import { effectOf } from '../program/effects.js';
import type { Origin } from '../program/origins.js';
import type { Program } from '../program/program.js';
import { bare, isWritten, sourceOf, type Source } from '../program/source-file.js';
import { callTaking, calledName, isCall, type Call } from '../program/syntax.js';

/** A finding in its parsed file. */
export interface Site {
  finding: Finding;
  source: Source;
  /** What the finding's location spans. */
  node: ts.Node;
  program: Program;
  /** What an expression may be made of, through every caller. */
  originsOf(node: ts.Node): Origin[];
}

export interface Repair {
  /** The file to edit, where it is not the finding's own but one on the input's way. */
  file?: string;
  edits: Edit[];
  /** One sentence on what the edits do. */
  summary: string;
}

export class Declined extends Error {}

/** Ends a fix that cannot be shown to be safe. `reason` completes "No safe mechanical fix: …". */
export function decline(reason: string): never {
  throw new Declined(reason);
}

export function replace(node: ts.Node, text: string): Edit {
  return { start: node.getStart(), end: node.end, text };
}

export function insert(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

/** The call of which `node` is an argument. */
export function callAround(node: ts.Node): Call {
  return callTaking(node) ?? decline('the value is not the argument of a call');
}

/** The expressions of the finding's trace, from its source to its own place. */
export function tracedNodes({ finding, program, node }: Site): ts.Node[] {
  const all = (finding.trace ?? []).flatMap(
    ({ location }) => program.open(location.file)?.nodeAt(location) ?? [],
  );
  return [...all.slice(0, all.includes(node) ? all.indexOf(node) : undefined), node];
}

/** The last word of what an expression is called, such as `name` for `job.fileName`. */
export function lastWord(node: ts.Node): string {
  const value = bare(node);
  const name = ts.isPropertyAccessExpression(value) ? value.name : value;
  if (!ts.isIdentifier(name)) return '';
  return (
    name.text
      .split(/_|(?<=[a-z])(?=[A-Z])/)
      .at(-1)
      ?.toLowerCase() ?? ''
  );
}

/** A name, or a chain of fields from one. Reading it twice or later changes nothing. */
export function isPlainRead(node: ts.Node): boolean {
  const value = bare(node);
  if (ts.isPropertyAccessExpression(value)) return isPlainRead(value.expression);
  if (ts.isElementAccessExpression(value)) {
    return ts.isLiteralExpression(value.argumentExpression) && isPlainRead(value.expression);
  }
  return ts.isIdentifier(value) || value.kind === ts.SyntaxKind.ThisKeyword;
}

/** Whether a plain read means at `at` what it does where it stands: its file assigns to no part of it. */
export function isSteady(read: ts.Node, at: ts.Node): boolean {
  const source = sourceOf(read);
  const [root] = source.all(ts.isIdentifier, read);
  const declaration = root && source.declarationOf(root);
  if (!declaration || !isPlainRead(read) || source.lookUp(root.text, at) !== declaration)
    return false;
  const changes = (use: ts.Node): boolean =>
    read.getText().startsWith(use.getText()) && (isWritten(use) || changes(use.parent));
  return !source.usesOf(declaration).some(changes);
}

/** Whether running an expression once more, or a little earlier, changes nothing. */
export function isRepeatable({ source, program }: Site, node: ts.Node): boolean {
  const acts = (one: ts.Node): one is ts.Node =>
    ts.isAwaitExpression(one) ||
    ts.isYieldExpression(one) ||
    ts.isTaggedTemplateExpression(one) ||
    isWritten(one) ||
    (isCall(one) &&
      !/^(process\.cwd|os\.(tmp|home)dir|n?conf(ig)?\.get)$/.test(one.expression.getText()) &&
      !isQuiet(one));
  const isQuiet = (call: Call): boolean =>
    !/^(Date|Math\.random)/.test(call.expression.getText()) &&
    (/^(replace(All)?|split)$/.test(calledName(call)) ||
      (effectOf(program, call) ?? 'makes') !== 'makes');
  return source.all(acts, node).length === 0;
}

/** An expression, as a reason names it. It ends before any string: no mask knows half a secret. */
export function quoted(node: ts.Node): string {
  const text = node.getText().replace(/\s+/g, ' ');
  const start = /^[^'"`]{0,40}/.exec(text)?.[0];
  return `\`${start}${start === text ? '' : '…'}\``;
}
