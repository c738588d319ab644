import { ts } from '../typescript.js';
import { constAssignment, earlyUse } from './bindings.js';
import { constantCondition, impossibleComparison, sameOperands } from './comparisons.js';
import { doubleReply } from './double-reply.js';
import { duplicateCase, duplicateCondition, duplicateKey } from './duplicates.js';
import { countingLoop, repeatedCall, spliceInLoop } from './loops.js';
import { nullDereference } from './null-dereference.js';
import { asyncForEach, returnedInTry, testedCall } from './promises.js';
import { isDeferred } from './shapes.js';
import { discardedResult, numericSort } from './typed-calls.js';
import { Walk, type Pattern } from './walk.js';

const Kind = ts.SyntaxKind;

const PATTERNS: readonly Pattern[] = [
  asyncForEach,
  constAssignment,
  constantCondition,
  countingLoop,
  discardedResult,
  doubleReply,
  duplicateCase,
  duplicateCondition,
  duplicateKey,
  earlyUse,
  impossibleComparison,
  nullDereference,
  numericSort,
  repeatedCall,
  returnedInTry,
  sameOperands,
  spliceInLoop,
  testedCall,
];

const BY_KIND: readonly (readonly Pattern[])[] = Array.from(
  { length: Kind.Count },
  (_, kind: ts.SyntaxKind) => PATTERNS.filter(({ kinds }) => kinds.includes(kind)),
);

function holdsNoCode(kind: ts.SyntaxKind): boolean {
  return (
    (kind >= Kind.FirstTypeNode && kind <= Kind.LastTypeNode) ||
    kind === Kind.InterfaceDeclaration ||
    kind === Kind.TypeAliasDeclaration ||
    kind === Kind.ImportDeclaration ||
    kind === Kind.ExportDeclaration ||
    kind === Kind.HeritageClause
  );
}

/** Finds, in one walk, the faults that the syntax and scopes of a file show. */
export function findPatterns(file: ts.SourceFile): Walk {
  const walk = new Walk(file);
  const { ancestors, scopes } = walk;
  const forEachChild = ts.forEachChild;
  const visit = (node: ts.Node): void => {
    const { kind } = node;
    for (const pattern of BY_KIND[kind] ?? []) pattern.check(node, walk);
    if (kind < Kind.FirstNode || holdsNoCode(kind)) return;
    const { owner } = walk;
    if (isDeferred(node)) walk.owner = node;
    const mark = scopes.enter(node, walk.owner);
    ancestors.push(node);
    forEachChild(node, visit);
    ancestors.pop();
    scopes.leave(mark);
    walk.owner = owner;
  };
  if (!file.isDeclarationFile) visit(file);
  return walk;
}
