import { ts } from 'ts-morph';
import type { Finding } from '@bug-hunter/contracts';
import type { Edit } from '../edits.js';
import { bare, wrapped, type Source } from './source-file.js';

/** A finding in its parsed file. */
export interface Site {
  finding: Finding;
  source: Source;
  /** What the finding's location spans. */
  node: ts.Node;
  /** Another file of the repository, as text or parsed. */
  read(path: string): string | undefined;
  open(path: string): Source | undefined;
}

export interface Repair {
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
export function callAround(node: ts.Node): ts.CallExpression | ts.NewExpression {
  const argument = wrapped(node);
  const { parent } = argument;
  const isCall = ts.isCallExpression(parent) || ts.isNewExpression(parent);
  if (isCall && parent.arguments?.some((one) => one === argument)) return parent;
  return decline('the value is not the argument of a call');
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

const SYNCHRONOUS = /^(forEach|map|reduce|filter|some|every|find|Promise|then)$/;
const ROUTE = /^(get|post|put|patch|delete|all|use)$/;

/** Declines where a guard's exception would end the process: that would only be another bug. */
export function assertMayThrow({ finding, open }: Site, at: ts.Node): void {
  const { trace = [] } = finding;
  // The places that the input passed are the callers through which the exception would rise.
  const callers = trace
    .filter(({ role }) => role !== 'sink')
    .flatMap(({ location }) => open(location.file)?.nodeAt(location) ?? []);
  for (const node of [at, ...[...callers].reverse()]) {
    const fate = fateOfThrow(node);
    if (fate === 'caught') return;
    if (fate === 'lost') decline('nothing would catch the exception of a guard in a callback');
  }
  // Node's own HTTP server catches nothing.
  if (/^\w+\.url\b/.test(callers[0]?.getText() ?? '')) {
    decline('nothing would catch the exception of a guard in this server');
  }
}

function fateOfThrow(at: ts.Node): 'caught' | 'lost' | 'rises' {
  const isTried = (node: ts.Node): boolean =>
    ts.isBlock(node) &&
    ts.isTryStatement(node.parent) &&
    node.parent.tryBlock === node &&
    node.parent.catchClause !== undefined;
  const owner = ts.findAncestor(at.parent, (node) => ts.isFunctionLike(node) || isTried(node));
  if (owner === undefined) return 'rises';
  if (!ts.isFunctionLike(owner)) return 'caught';
  const call = wrapped(owner).parent;
  if (!ts.isCallExpression(call) && !ts.isNewExpression(call)) return 'rises';
  const callee = call.expression.getText().split('.').at(-1) ?? '';
  if (bare(call.expression) === owner || SYNCHRONOUS.test(callee)) return fateOfThrow(call);
  const takesRequest = /^(req|request|ctx|c)$/.test(owner.parameters[0]?.name.getText() ?? '');
  return ROUTE.test(callee) && takesRequest ? 'rises' : 'lost';
}
