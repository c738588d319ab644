import { ts } from 'ts-morph';
import { definitionOf, membersOf, outsideMeaning, targetsOf } from './definitions.js';
import { callersOf } from './destinations.js';
import { effectOf } from './effects.js';
import type { Program } from './program.js';
import { bare, isWritten, sourceOf } from './source-file.js';
import {
  ANY,
  ASSIGNMENT,
  ITERATORS,
  callTaking,
  calledName,
  fieldOf,
  hasOperator,
  isAccess,
  isCall,
  isThis,
} from './syntax.js';
import { ownerOfThis, receiverOf, resultsOf, takenBy, type Call, type Fields } from './syntax.js';
import { requestWrites, writesThrough, type Write } from './writes.js';

const MOST_STEPS = 3000;
const MOST_FIELDS = 8;
const REQUEST_NAME = /^_?(req|request|ctx)$/;
const ROUTE = /^(get|post|put|patch|delete|all|use|createServer)$/;
const SENT_BY_CLIENT =
  /^(query|params|body|headers|cookies|url|originalUrl|path|hostname|files?|payload|request|req|nextUrl|\*)$/;

/** What happens to a value between its origin and its use. */
interface Way {
  /** The last call that may have changed its text, as an escape does. */
  alteredBy?: Call | undefined;
  /** Whether other text is put before it. */
  behind?: boolean;
  /** The way on from the finding's source. What lies before that is input, whatever it looks like. */
  traced?: Way | undefined;
}

export interface Origin extends Omit<Way, 'traced'> {
  /** `text` is a literal, `scalar` a number, a boolean or null, and `data` what the server has or makes. */
  kind: 'input' | 'text' | 'scalar' | 'data' | 'unknown';
  node: ts.Node;
  text?: string;
  /** The package or global that data comes from. */
  library?: string | undefined;
}

/** Everything that an expression may be made of, through every caller. `input` is known to be input. */
export function originsOf(program: Program, node: ts.Node, input?: ts.Node): Origin[] {
  const walk = new Walk(program, input);
  walk.follow(node, [], {});
  return walk.isCut ? [...walk.origins, { kind: 'unknown', node }] : walk.origins;
}

/** The packages whose objects an expression may hold. */
export function librariesOf(program: Program, node: ts.Node): string[] {
  return [...new Set(originsOf(program, node).flatMap(({ library }) => library ?? []))];
}

/** In each step, the value is the part `fields` of `node`. */
class Walk {
  readonly origins: Origin[] = [];
  private readonly seen = new Map<ts.Node, Set<string>>();
  private steps = 0;
  /** Whether a limit ended some way before its origin. */
  isCut = false;

  constructor(
    private readonly program: Program,
    private readonly input: ts.Node | undefined,
  ) {}

  follow(start: ts.Node, fields: Fields, outer: Way): void {
    const node = bare(start);
    if (this.steps > MOST_STEPS) return;
    const isInput =
      this.input && (node === this.input || (ts.isParameter(node) && node.name === this.input));
    const way = isInput ? { ...outer, traced: outer } : outer;
    const key = [way.alteredBy?.pos, way.behind, !way.traced, ...fields].join();
    const seen = this.seen.get(node) ?? new Set();
    if (seen.has(key)) return;
    this.seen.set(node, seen.add(key));
    if (++this.steps > MOST_STEPS || fields.length > MOST_FIELDS) this.isCut = true;
    else if (fields.at(-1) === 'length') this.end('scalar', node, way);
    else if (!this.outside(node, fields, way)) {
      if (ts.isExpression(node)) this.expression(node, fields, way);
      else this.declaration(node, fields, way);
    }
  }

  private end(
    kind: Origin['kind'],
    node: ts.Node,
    { traced, ...way }: Way,
    more?: Partial<Origin>,
  ): void {
    const isInput = traced && (kind === 'unknown' || kind === 'data');
    this.origins.push(
      isInput ? { ...traced, kind: 'input', node } : { ...way, ...more, kind, node },
    );
  }

  private outside(node: ts.Node, fields: Fields, way: Way): boolean {
    const meanings = outsideMeaning(this.program, { node, fields });
    if (meanings?.length === 0) this.end('unknown', node, way);
    for (const one of meanings ?? []) {
      if (!('library' in one)) this.follow(one.node, one.fields, way);
      else if (one.library === 'undefined') this.end('scalar', node, way);
      else this.end('data', node, way, { library: one.library });
    }
    return meanings !== undefined;
  }

  private expression(node: ts.Node, fields: Fields, way: Way): void {
    const follow = (next: ts.Node | undefined, at: Fields = fields, on: Way = way): void =>
      next ? this.follow(next, at, on) : this.end('unknown', node, way);
    const behind = { ...way, behind: true };
    if (ts.isStringLiteralLike(node)) this.end('text', node, way, { text: node.text });
    else if (ts.isTemplateExpression(node)) {
      const texts = [node.head, ...node.templateSpans.map(({ literal }) => literal)];
      for (const { text } of texts.filter((one) => one.text)) this.end('text', node, way, { text });
      node.templateSpans.forEach(({ expression }, at) =>
        follow(expression, [], at > 0 || node.head.text ? behind : way),
      );
    } else if (hasOperator(node, /^\+$/)) {
      follow(node.left, []);
      follow(node.right, [], behind);
    } else if (hasOperator(node, /^(\|\||\?\?)$/))
      [node.left, node.right].forEach((one) => follow(one));
    else if (hasOperator(node, /^(&&|,|=)$/)) follow(node.right);
    else if (ts.isConditionalExpression(node))
      [node.whenTrue, node.whenFalse].forEach((one) => follow(one));
    else if (ts.isAwaitExpression(node)) follow(node.expression);
    else if (ts.isSpreadElement(node)) follow(node.expression, [ANY, ...fields]);
    else if (isAccess(node)) follow(node.expression, [fieldOf(node), ...fields]);
    else if (ts.isIdentifier(node)) follow(sourceOf(node).declarationOf(node));
    else if (isThis(node)) follow(ownerOfThis(node));
    else if (isCall(node)) this.call(node, fields, way);
    else if (ts.isArrayLiteralExpression(node))
      node.elements.forEach((one) => follow(one, fields.slice(1)));
    else if (ts.isObjectLiteralExpression(node)) {
      for (const member of membersOf(node, fields[0] ?? ANY)) follow(member, fields.slice(1));
      for (const { expression } of node.properties.filter(ts.isSpreadAssignment))
        follow(expression);
    } else if (isScalar(node)) this.end('scalar', node, way);
    else if (ts.isMetaProperty(node) || ts.isRegularExpressionLiteral(node))
      this.end('data', node, way);
    else this.declaration(node, fields, way);
  }

  private declaration(node: ts.Node, fields: Fields, way: Way): void {
    if (ts.isClassLike(node) && fields[0] !== undefined) {
      const members = membersOf(node, fields[0]);
      for (const member of members) this.follow(member, fields.slice(1), way);
      if (members.length > 0) return;
      // What a model inherits, such as `User.findOne`, is its library's.
      const base = node.heritageClauses?.[0]?.types[0]?.expression;
      return base ? this.follow(base, fields, way) : this.end('unknown', node, way);
    }
    if (ts.isGetAccessor(node))
      return resultsOf(node).forEach((one) => this.follow(one, fields, way));
    if (ts.isFunctionLike(node) || ts.isClassLike(node)) return this.end('data', node, way);
    if (!ts.isVariableDeclaration(node) && !ts.isParameter(node) && !ts.isBindingElement(node)) {
      return this.end('unknown', node, way);
    }
    if (node.initializer) this.follow(node.initializer, fields, way);
    const loop = node.parent.parent;
    if (ts.isParameter(node)) this.parameter(node, fields, way);
    else if (ts.isBindingElement(node)) this.follow(loop, [...takenBy(node), ...fields], way);
    else if (ts.isForOfStatement(loop) || ts.isForInStatement(loop))
      this.follow(loop.expression, [ANY, ...fields], way);
    else if (ts.isCatchClause(node.parent)) this.end('unknown', node, way);

    const source = sourceOf(node);
    for (const use of source.usesOf(node).filter(isWritten)) {
      const { parent } = use;
      if (hasOperator(parent, ASSIGNMENT)) {
        this.follow(
          parent.right,
          fields,
          hasOperator(parent, /^\+=$/) ? { ...way, behind: true } : way,
        );
      } else this.end(isScalar(parent) ? 'scalar' : 'unknown', use, way);
    }
    for (const { parent } of source.named(node.name.getText())) {
      const isTwin =
        parent !== node && ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
      if (isTwin && source.declarationOf(parent.name) === node) this.follow(parent, fields, way);
    }
    if (fields.length > 0) this.written(writesThrough(this.program, node, fields), way);
  }

  private written(writes: readonly Write[], way: Way): void {
    for (const { node, fields, by } of writes) {
      if (by) this.end('data', by, { ...way, traced: undefined, alteredBy: by });
      else this.follow(node, fields, { ...way, traced: undefined });
    }
  }

  private parameter(node: ts.ParameterDeclaration, fields: Fields, way: Way): void {
    const fn = node.parent;
    const at = fn.parameters.indexOf(node);
    const name = node.name.getText();
    if (REQUEST_NAME.test(name)) return this.request(node, fields, way);
    if (/^(res|response)$/.test(name) && fields[0] === 'locals')
      return this.request(node, fields, way);
    const { calls, handed, complete } = callersOf(this.program, fn);
    if (!complete || node.dotDotDotToken) {
      const type =
        node.type &&
        ts.isTypeReferenceNode(node.type) &&
        definitionOf(this.program, node.type.typeName);
      if (type && 'library' in type) this.end('unknown', node, way, { library: type.library });
      else this.end('unknown', node, way);
    }
    for (const { arguments: given = [] } of calls) {
      const argument = given.find((one, place) => place === at || ts.isSpreadElement(one));
      if (argument) this.follow(argument, fields, way);
    }
    for (const call of handed.flatMap((argument) => callTaking(argument) ?? [])) {
      const [method, receiver] = [calledName(call), receiverOf(call)];
      if (receiver && ITERATORS.test(method)) {
        if (at === 0) this.follow(receiver, [ANY, ...fields], way);
        else this.end('scalar', node, way);
      } else if (receiver && method === 'then') this.follow(receiver, fields, way);
      else if (at === 0 && ROUTE.test(method) && !/^e(rr(or)?)?$/.test(name))
        this.request(node, fields, way);
      else this.call(call, fields, way);
    }
  }

  /** Middleware may have put anything into a request, in any file. */
  private request(node: ts.Node, fields: Fields, way: Way): void {
    this.end(SENT_BY_CLIENT.test(fields[0] ?? ANY) ? 'input' : 'data', node, way);
    this.written(requestWrites(this.program, fields), way);
  }

  private call(call: Call, fields: Fields, way: Way): void {
    const made = ts.isNewExpression(call) && definitionOf(this.program, call.expression);
    if (made && !('library' in made)) return this.follow(made, fields, way);
    const effect = effectOf(this.program, call);
    const isGuess =
      effect !== undefined && definitionOf(this.program, call.expression) === undefined;
    const targets = isGuess && effect !== 'makes' ? [] : targetsOf(this.program, call);
    for (const result of targets.flatMap(resultsOf)) this.follow(result, fields, way);
    if (targets.length > 0) return;

    const receiver = receiverOf(call);
    const given = (call.arguments ?? []).filter((one) => !ts.isFunctionLike(one));
    const [first] = given;
    if (effect === 'counts') return this.end('scalar', call, way);
    if (effect === 'keeps-receiver' && receiver) return this.follow(receiver, fields, way);
    if (effect === 'keeps-argument') return first && this.follow(first, fields, way);
    if (effect === 'reads-field' && receiver) {
      const field = /^(get|header)$/.test(calledName(call)) ? 'headers' : ANY;
      return this.follow(receiver, [field, ...fields], way);
    }
    if (effect === 'joins') {
      return given.forEach((one, at) =>
        this.follow(one, [], at > 0 ? { ...way, behind: true } : way),
      );
    }
    const on = { ...way, alteredBy: way.alteredBy ?? call };
    const own = this.aside(receiver ?? call.expression, on);
    const libraries = own.flatMap(({ library }) => library ?? []);
    for (const library of libraries.length > 0 ? libraries : [undefined]) {
      this.end('data', call, effect === 'makes' ? way : on, { library });
    }
    if (effect === 'makes') return;
    // Whatever goes into a call may come out of it, in any order.
    const name = calledName(call);
    const inserted = /^replace(All)?$/.test(name) ? (call.arguments ?? []).slice(1) : given;
    const variable = inserted.filter(
      (one) => given.includes(one) && !ts.isLiteralExpression(one),
    ).length;
    const isMixed =
      name === 'join' || variable > (/^(concat|format|replace|reduce)/.test(name) ? 0 : 1);
    const passed = (call.arguments ?? [])
      .flatMap((one) => (ts.isFunctionLike(one) ? resultsOf(one) : one))
      .flatMap((one) => this.aside(one, on));
    for (const origin of [...own, ...passed]) {
      if (origin.kind === 'input' || origin.kind === 'unknown')
        this.origins.push({ ...origin, behind: origin.behind || isMixed });
    }
  }

  /** The origins of `node`, which are not recorded. */
  private aside(node: ts.Node, way: Way): Origin[] {
    const start = this.origins.length;
    this.follow(node, [], way);
    return this.origins.splice(start);
  }
}

function isScalar(node: ts.Node): boolean {
  const { TrueKeyword, FalseKeyword, NullKeyword } = ts.SyntaxKind;
  return (
    ts.isNumericLiteral(node) ||
    ts.isPrefixUnaryExpression(node) ||
    ts.isPostfixUnaryExpression(node) ||
    hasOperator(node, /^([-*/%<>]=?|[!=]==?|\*\*)$/) ||
    [TrueKeyword, FalseKeyword, NullKeyword].includes(node.kind)
  );
}
