import { ts } from 'ts-morph';
import { exportPathOf, withoutDefault } from './modules.js';
import type { Program } from './program.js';
import { bare, sourceOf, type Source } from './source-file.js';
import {
  below,
  calledName,
  fieldOf,
  hasOperator,
  isAccess,
  isCall,
  isThis,
  keyOf,
} from './syntax.js';
import { ownerOfThis, receiverOf, takenBy, type Call, type Fields } from './syntax.js';

const MOST_STEPS = 40;
const MODULE_NAMES = /^(__dirname|__filename|require|module|exports|undefined)$/;

/** A part of an expression or a declaration of the repository. */
export interface Part {
  node: ts.Node;
  fields: Fields;
}

/** A part of a package or a global, such as `pg` and `['Pool', '()', 'query']`. */
export interface Foreign {
  library: string;
  fields: Fields;
}

export const RESULT = '()';

/** What an import, or a name that nothing declares, stands for. Undefined for any other node. */
export function outsideMeaning(
  program: Program,
  { node, fields }: Part,
): (Part | Foreign)[] | undefined {
  const source = sourceOf(node);
  const taken = program.linksOf(source).imports.find((one) => one.node === node);
  if (taken) return inModule(program, source, taken.specifier, [...taken.path, ...fields], []);
  if (exportPathOf(node)?.length === 0) return exported(program, source, fields, []);
  if (!ts.isIdentifier(node) || source.declarationOf(node)) return undefined;
  const isGlobal = node.text in globalThis || MODULE_NAMES.test(node.text);
  return isGlobal ? [{ library: node.text, fields }] : [];
}

function inModule(
  program: Program,
  from: Source,
  specifier: string,
  fields: Fields,
  seen: readonly Source[],
): (Part | Foreign)[] {
  const target = program.imported(from, specifier);
  if (target) return seen.includes(target) ? [] : exported(program, target, fields, seen);
  const isOurs = /^(\.|[@~]\/|#)/.test(specifier) && !specifier.endsWith('.json');
  return isOurs
    ? []
    : [{ library: specifier.replace(/^node:/, ''), fields: withoutDefault(fields) }];
}

function exported(
  program: Program,
  source: Source,
  wanted: Fields,
  seen: readonly Source[],
): (Part | Foreign)[] {
  const fields = withoutDefault(wanted);
  const { exports, imports } = program.linksOf(source);
  const find = (named: boolean): (Part | Foreign)[] => [
    ...exports.flatMap(({ node, path }) => {
      const rest = path.length > 0 === named && below(path, fields);
      return rest ? [{ node, fields: rest }] : [];
    }),
    ...imports.flatMap(({ as, path, specifier }) => {
      const rest = as && as.length > 0 === named && below(as, fields);
      return rest
        ? inModule(program, source, specifier, [...path, ...rest], [...seen, source])
        : [];
    }),
  ];
  const named = find(true);
  return named.length > 0 ? named : find(false);
}

/** What a class or an object gives to the field `name`. */
export function membersOf(
  owner: ts.ClassLikeDeclaration | ts.ObjectLiteralExpression,
  name: string,
): ts.Node[] {
  const members: readonly ts.NamedDeclaration[] = ts.isClassLike(owner)
    ? [
        ...owner.members,
        ...(owner.members
          .find(ts.isConstructorDeclaration)
          ?.parameters.filter((one) => ts.getModifiers(one)) ?? []),
      ]
    : owner.properties;
  const declared = members
    .filter((member) => member.name && below([keyOf(member.name)], [name]))
    .flatMap((member): ts.Node | [] => {
      if (ts.isShorthandPropertyAssignment(member)) return member.name;
      const holds = ts.isPropertyAssignment(member) || ts.isPropertyDeclaration(member);
      return holds ? (member.initializer ?? []) : member;
    });
  const assigned = sourceOf(owner)
    .all(isThis, owner)
    .flatMap((self) => {
      const { parent: field } = self;
      const isOwn =
        isAccess(field) && below([fieldOf(field)], [name]) && ownerOfThis(self) === owner;
      return isOwn && hasOperator(field.parent, /^(\+|\|\||\?\?)?=$/) && field.parent.left === field
        ? field.parent.right
        : [];
    });
  return [...declared, ...assigned];
}

/** The one function, class or library value that an expression is, where no caller decides that. */
export function definitionOf(program: Program, expression: ts.Node): ts.Node | Foreign | undefined {
  return program.remember('definition', expression, () => findDefinition(program, expression));
}

function findDefinition(program: Program, expression: ts.Node): ts.Node | Foreign | undefined {
  let part: Part | Foreign | undefined = { node: expression, fields: [] };
  for (let steps = 0; part && steps < MOST_STEPS; steps++) {
    if ('library' in part) return part;
    const node = bare(part.node);
    if (part.fields.length === 0 && (ts.isFunctionLike(node) || ts.isClassLike(node))) return node;
    const next: (Part | Foreign)[] = stepBack(program, { node, fields: part.fields });
    part = next.length === 1 ? next[0] : undefined;
  }
  return undefined;
}

function stepBack(program: Program, { node, fields }: Part): (Part | Foreign)[] {
  const to = (next: ts.Node | undefined, way: Fields = fields): Part[] =>
    next ? [{ node: next, fields: way }] : [];
  const outside = outsideMeaning(program, { node, fields });
  const [name = '', ...rest] = fields;
  if (outside) return outside;
  if (ts.isIdentifier(node)) return to(sourceOf(node).declarationOf(node));
  if (ts.isVariableDeclaration(node)) {
    return !ts.isIdentifier(node.name) || sourceOf(node).constantOf(node.name)
      ? to(node.initializer)
      : [];
  }
  if (ts.isBindingElement(node)) return to(node.parent.parent, [...takenBy(node), ...fields]);
  if (ts.isAwaitExpression(node)) return to(node.expression);
  if (isAccess(node)) return to(node.expression, [fieldOf(node), ...fields]);
  if (isCall(node)) return to(node.expression, [RESULT, ...fields]);
  if (isThis(node)) return to(ownerOfThis(node));
  if (hasOperator(node, /^=$/)) return to(node.right);
  if (ts.isClassLike(node) && name === RESULT) return rest.length > 0 ? to(node, rest) : [];
  if (ts.isClassLike(node) || ts.isObjectLiteralExpression(node)) {
    return membersOf(node, name).flatMap((member) => to(member, rest));
  }
  const isBuiltIn =
    ts.isLiteralExpression(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isTemplateExpression(node);
  return isBuiltIn ? [{ library: 'Object', fields }] : [];
}

/** The functions of the repository that a call may run. A method on an unknown object goes by its name. */
export function targetsOf(program: Program, call: Call): ts.SignatureDeclaration[] {
  const found = definitionOf(program, call.expression);
  if (found && 'library' in found) return [];
  if (found && ts.isClassLike(found)) return found.members.filter(ts.isConstructorDeclaration);
  if (found) return ts.isFunctionLike(found) ? [found] : [];
  const name = calledName(call);
  if (receiverOf(call) === undefined || isBuiltInCall(call)) return [];
  return program.remember('methods', name, () =>
    program
      .mentioning(name)
      .flatMap((source) => source.named(name))
      .flatMap((id) =>
        ts.isMethodDeclaration(id.parent) && id.parent.name === id ? id.parent : [],
      ),
  );
}

/** Such as `list.find(() => …)` or `res.send(…)`, which share their names with methods of ours. */
export function isBuiltInCall(call: Call): boolean {
  const [first] = call.arguments ?? [];
  const iterates = calledName(call) in Array.prototype && first && ts.isFunctionLike(first);
  return (
    iterates || /^(req|res|request|response|reply|ctx)\.\w+(\(|$)/.test(call.expression.getText())
  );
}
