import { SYNTAX_RULES } from '../../syntax-rules/index.js';
import { Kind, ts } from '../typescript.js';
import { CALL_FLAGS } from './call-flags.js';
import { isDeferred } from './shapes.js';
import { Walk, type Visitor } from './walk.js';

const BY_KIND = Array.from(
  { length: Kind.Count },
  (): { id: string; check: Required<Visitor>['Block'] }[] => [],
);
for (const { id, javascript = {} } of [
  ...SYNTAX_RULES,
  ...CALL_FLAGS.map((javascript) => ({ id: '', javascript })),
]) {
  for (const [name, check] of Object.entries(javascript))
    BY_KIND[Kind[name as keyof Visitor]]?.push({ id, check });
}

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
    for (const { id, check } of BY_KIND[kind] ?? []) {
      walk.rule = id;
      check(node as never, walk);
    }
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
