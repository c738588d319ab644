import { ts } from 'ts-morph';
import { groupBy } from '@bug-hunter/contracts/internal';
import { definitionOf, isBuiltInCall, targetsOf } from './definitions.js';
import { exportPathOf } from './modules.js';
import type { Program } from './program.js';
import { isWritten, sourceOf, wrapped, type Source } from './source-file.js';
import {
  ANY,
  below,
  callOf,
  callTaking,
  calledName,
  fieldOf,
  hasOperator,
  isAccess,
  isThis,
  keyOf,
} from './syntax.js';
import {
  methodCallOn,
  ownerOfThis,
  returnerOf,
  takenBy,
  type Call,
  type Fields,
} from './syntax.js';

const MOST_STEPS = 5000;
const MOST_FIELDS = 6;

export interface Destinations {
  /** The expressions that hold the value and do more than pass it on or test it. */
  ends: ts.Node[];
  /** Whether it also goes where it cannot be followed. */
  lost: boolean;
  /** Whether a file that cannot be read imports it. */
  isUnread: boolean;
}

/** Where a value, a function or a class is used, in the whole repository. */
export function destinationsOf(program: Program, node: ts.Node): Destinations {
  const walk = new Walk(program);
  walk.from(node, []);
  return { ends: [...walk.ends], lost: walk.lost, isUnread: walk.isUnread };
}

export interface Callers {
  calls: Call[];
  /** The arguments by which a library gets the function. */
  handed: ts.Node[];
  /** False when it has no caller in sight, or may have one more. */
  complete: boolean;
  /** Whether a file that cannot be read imports it. */
  isUnread: boolean;
}

export function callersOf(program: Program, fn: ts.SignatureDeclaration): Callers {
  // A function may return itself, and so ask for its own callers.
  const unknown: Callers = { calls: [], handed: [], complete: false, isUnread: false };
  return program.remember('callers', fn, () => findCallers(program, fn), unknown);
}

function findCallers(program: Program, fn: ts.SignatureDeclaration): Callers {
  const { ends, lost, isUnread } = destinationsOf(
    program,
    ts.isConstructorDeclaration(fn) ? fn.parent : fn,
  );
  const calls = ends.flatMap((end) => callOf(end) ?? []);
  const handed = ends.filter((end) => callTaking(end));
  // `f.cache` and `Store.open()` do not call it.
  const reads = ends.filter(
    ({ parent }) => isAccess(parent) && !/^(call|apply|bind)$/.test(fieldOf(parent)),
  );
  const known = calls.length + handed.length;
  const complete = !lost && known > 0 && known + reads.length === ends.length;
  return { calls, handed, complete, isUnread };
}

/** In each step, the value is the part `fields` of `node`. */
class Walk {
  readonly ends = new Set<ts.Node>();
  lost = false;
  isUnread = false;
  private readonly seen = new Map<ts.Node, Set<string>>();
  private steps = 0;

  constructor(private readonly program: Program) {}

  from(start: ts.Node, fields: Fields): void {
    const seen = this.seen.get(start) ?? new Set();
    if (seen.has(fields.join())) return;
    this.seen.set(start, seen.add(fields.join()));
    if (++this.steps > MOST_STEPS || fields.length > MOST_FIELDS) return this.lose();

    const source = sourceOf(start);
    const node = ts.isExpression(start) ? wrapped(start) : start;
    const exports = this.program.linksOf(source).exports.filter((one) => one.node === node);
    for (const { path } of exports) this.exported(source, [...path, ...fields]);
    if (ts.isMethodDeclaration(node))
      return this.member(node.parent, keyOf(node.name), fields, node);
    const { name } = start as ts.NamedDeclaration;
    if (name && !isAccess(start)) this.bound(start as ts.NamedDeclaration, name, fields);
    if (ts.isExpression(node) && exports.length === 0) this.used(node, fields);
  }

  private lose(): void {
    this.lost = true;
  }

  private bound(declaration: ts.NamedDeclaration, name: ts.Node, fields: Fields): void {
    if (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)) {
      for (const element of [...name.elements].filter(ts.isBindingElement)) {
        const rest = below(takenBy(element), fields);
        if (rest) this.from(element, rest);
      }
      return;
    }
    if (ts.isParameter(declaration) && ts.getModifiers(declaration))
      this.byName(keyOf(name), fields);
    for (const use of sourceOf(name).usesOf(declaration))
      if (!isWritten(use)) this.from(use, fields);
  }

  private used(node: ts.Node, fields: Fields): void {
    const { parent } = node;
    const returner = returnerOf(node);
    const call = callTaking(node);
    if (call) return this.passed(call, node, fields);
    if (returner) {
      const { calls, handed, complete } = callersOf(this.program, returner);
      for (const one of calls) this.from(one, fields);
      if (fields.length === 0 && handed.length > 0) this.ends.add(node);
      else if (handed.length > 0 || !complete) this.lose();
    } else if (
      ts.isVariableDeclaration(parent) ||
      ts.isParameter(parent) ||
      ts.isBindingElement(parent)
    ) {
      this.from(parent, fields);
    } else if (
      ts.isPropertyAssignment(parent) ||
      ts.isShorthandPropertyAssignment(parent) ||
      ts.isPropertyDeclaration(parent)
    ) {
      this.member(parent.parent, keyOf(parent.name), fields);
    } else if (
      ts.isSpreadAssignment(parent) ||
      (ts.isSpreadElement(parent) && ts.isArrayLiteralExpression(parent.parent))
    ) {
      this.from(parent.parent, fields);
    } else if (ts.isArrayLiteralExpression(parent)) this.from(parent, [ANY, ...fields]);
    else if (hasOperator(parent, /^(\|\||\?\?)?=$/)) {
      if (parent.right === node) this.assigned(parent.left, fields);
      this.from(parent, fields);
    } else if (isTest(node)) return;
    else if (
      ts.isAwaitExpression(parent) ||
      ts.isConditionalExpression(parent) ||
      hasOperator(parent, /^(\|\||&&|\?\?)$/)
    ) {
      this.from(parent, fields);
    } else if (fields.length === 0) {
      const binding = methodCallOn(node);
      const isBound = binding && calledName(binding) === 'bind' && binding.arguments?.length === 1;
      if (isBound) this.from(binding, fields);
      else this.ends.add(node);
    } else if (isAccess(parent) && parent.expression === node) {
      const rest = below([fieldOf(parent)], fields);
      if (rest && !isWritten(parent)) this.from(parent, rest);
    } else if (!callOf(node)) this.lose();
  }

  private passed(call: Call, argument: ts.Node, fields: Fields): void {
    const before = call.arguments?.filter(({ pos }) => pos < argument.pos) ?? [];
    const targets = targetsOf(this.program, call);
    for (const target of targets) {
      const parameter = target.parameters[before.length];
      const isPlain =
        !before.some(ts.isSpreadElement) && !target.parameters.some((one) => one.dotDotDotToken);
      if (!isPlain || /\barguments\b/.test(target.getText())) this.lose();
      else if (parameter) this.from(parameter, fields);
    }
    if (targets.length > 0) return;
    if (call.expression.getText() === 'Object.freeze') this.from(call, fields);
    else if (fields.length === 0) this.ends.add(argument);
    else if (fields.join() === ANY && call.arguments?.[0] !== argument) this.ends.add(argument);
    else this.lose();
  }

  private assigned(target: ts.Node, fields: Fields): void {
    const declaration = ts.isIdentifier(target) && sourceOf(target).declarationOf(target);
    if (declaration) this.from(declaration, fields);
    else if (isAccess(target) && fieldOf(target) !== ANY) this.byName(fieldOf(target), fields);
    else this.lose();
  }

  private member(owner: ts.Node, name: string, fields: Fields, method?: ts.Node): void {
    if (!ts.isObjectLiteralExpression(owner)) return this.byName(name, fields, method);
    this.from(owner, [name, ...fields]);
    for (const self of sourceOf(owner).all(isThis, owner)) {
      if (ownerOfThis(self) === owner) this.from(self, [name, ...fields]);
    }
  }

  /** Instances go everywhere, so each read of the name counts unless it is known to be another. */
  private byName(name: string, fields: Fields, method?: ts.Node): void {
    if (name === ANY) return this.lose();
    for (const source of this.program.mentioning(name)) {
      const accesses = this.program.remember('accesses', source, () =>
        groupBy(source.all(isAccess), fieldOf),
      );
      for (const access of accesses.get(name) ?? []) {
        const call = callOf(access);
        const found = definitionOf(this.program, access);
        const mayOverride =
          method &&
          isDerived(method.parent) &&
          found &&
          !('library' in found) &&
          ts.isMethodDeclaration(found);
        const isOther =
          found && ('library' in found || (method && found !== method && !mayOverride));
        if (!isOther && !isWritten(access) && !(call && isBuiltInCall(call)))
          this.from(access, fields);
      }
      for (const { parent } of source.named(name)) {
        if (ts.isBindingElement(parent) && takenBy(parent)[0] === name) this.from(parent, fields);
      }
    }
  }

  private exported(source: Source, fields: Fields): void {
    for (const id of source.named('exports')) {
      const whole = isAccess(id.parent) && id.parent.expression !== id ? id.parent : id;
      if (exportPathOf(whole)?.length === 0 && !isWritten(whole)) this.from(whole, fields);
    }
    const imports = this.program.importsOf(source);
    this.isUnread ||= imports === undefined;
    if (imports === undefined || ++this.steps > MOST_STEPS) return this.lose();
    for (const { node, path, as } of imports) {
      const rest = below(path, fields);
      if (rest && as) this.exported(sourceOf(node), [...as, ...rest]);
      else if (
        rest &&
        ts.isCallExpression(node) &&
        methodCallOn(node) &&
        node.expression.getText() === 'import'
      )
        this.lose();
      else if (rest) this.from(node, rest);
    }
  }
}

function isDerived(owner: ts.Node): boolean {
  return ts.isClassLike(owner) && owner.heritageClauses !== undefined;
}

/** Whether the value is only tested, named as a type, or dropped. */
function isTest(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (hasOperator(parent, /^&&$/)) return parent.left === node;
  return (
    ts.isExpressionStatement(parent) ||
    ts.isIfStatement(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isTypeReferenceNode(parent) ||
    ts.isTypeQueryNode(parent) ||
    hasOperator(parent, /^instanceof$/) ||
    (ts.isPrefixUnaryExpression(parent) && parent.operator === ts.SyntaxKind.ExclamationToken)
  );
}
