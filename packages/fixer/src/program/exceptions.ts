import { ts } from 'ts-morph';
import { callersOf } from './destinations.js';
import { frameworkTaking, mayBeAnswered, responseAt, skipsRelease } from './handlers.js';
import type { Program } from './program.js';
import { bare, sourceOf, wrapped } from './source-file.js';
import {
  ITERATORS,
  callTaking,
  calledName,
  functionAround,
  hasModifier,
  methodCallOn,
  resultsOf,
  returnerOf,
  type Call,
} from './syntax.js';

const MOST_FUNCTIONS = 200;
const AWAITS_ITS_CALLBACK = /handler|tool|resolve|query|mutation|action/i;
const REJECTS = /^(Promise\.reject\(|new Promise\(\(\w+, (\w+)\) => \2\()/;
const ANSWER =
  /^(return\s+)?(await\s+|void\s+)?((res|resp|response|reply|c)\s*\.([^]*\.)?(send|sendStatus|json|text|end|render|redirect)\(|next\(\w|ctx\.(throw\(|(body|status)\s*=))/;

/** Tells whether an error, by every way that it can rise, ends in an answer to the request. */
export class Exceptions {
  private readonly seen = { thrown: new Set<ts.Node>(), rejected: new Set<ts.Node>() };

  /**
   * With `isFamiliar`, bad input can raise an error by the same way already. A caller out of sight
   * is then no reason for doubt, but one that is seen to leave the error unanswered still is.
   */
  constructor(
    private readonly program: Program,
    private readonly isFamiliar: boolean = false,
  ) {}

  /** For an exception that is thrown at `at`. */
  isAnswered(at: ts.Node): boolean {
    if (mayBeAnswered(at)) return false;
    const owner = ts.findAncestor(
      at,
      (node) => node !== at && (ts.isFunctionLike(node) || ts.isClassLike(node) || isTried(node)),
    );
    if (owner === undefined || ts.isClassLike(owner)) return false;
    if (ts.isFunctionLike(owner))
      return !skipsRelease(at) && this.leaves(owner, hasModifier(owner, ts.ModifierFlags.Async));
    const { block } = (owner.parent as ts.TryStatement).catchClause as ts.CatchClause;
    return this.handles(block) || givesFallback(block) || (this.isFamiliar && goesOn(block));
  }

  /** For a rejection of the promise `value`. */
  isRejectionAnswered(value: ts.Node): boolean {
    const node = wrapped(value);
    const { parent } = node;
    if (ts.isAwaitExpression(parent)) return this.isAnswered(parent);
    const returner = returnerOf(node);
    if (returner) return !mayBeAnswered(node) && this.leaves(returner, true);
    const taker = callTaking(ts.isArrayLiteralExpression(parent) ? parent : node);
    if (taker)
      return (
        /^Promise\.(resolve|all)$/.test(taker.expression.getText()) &&
        this.isRejectionAnswered(taker)
      );
    const call = methodCallOn(node);
    if (call === undefined || !/^(then|catch|finally)$/.test(calledName(call))) return false;
    const handler = call.arguments?.[{ then: 1, catch: 0 }[calledName(call)] ?? Infinity];
    if (handler === undefined) return this.isRejectionAnswered(call);
    if (mayBeAnswered(node)) return false;
    const fn = sourceOf(handler).valueOf(handler);
    if (ts.isArrowFunction(fn) || ts.isFunctionExpression(fn)) return this.handles(fn.body);
    return handler.getText() === 'next';
  }

  /** For the error that a callback in Node's style is given. */
  isPassedErrorAnswered(error: ts.ParameterDeclaration): boolean {
    const [first] = sourceOf(error).usesOf(error);
    const test = first?.parent;
    return test !== undefined && ts.isIfStatement(test) && this.handles(test.thenStatement);
  }

  private leaves(fn: ts.SignatureDeclaration, asRejection: boolean): boolean {
    const seen = asRejection ? this.seen.rejected : this.seen.thrown;
    if (seen.has(fn)) return true;
    if (seen.add(fn).size > MOST_FUNCTIONS || ('asteriskToken' in fn && fn.asteriskToken))
      return false;
    const { calls, handed, complete, isUnread } = callersOf(this.program, fn);
    const mayBeOfExpress4 = asRejection && responseAt(fn.parameters[0] ?? fn)?.parent === fn;
    return (
      (complete || (this.isFamiliar && !isUnread && !callsBack(fn) && !mayBeOfExpress4)) &&
      calls.every((call) =>
        asRejection ? this.isRejectionAnswered(call) : this.isAnswered(call),
      ) &&
      handed.every((argument) => this.leavesCallback(argument, asRejection))
    );
  }

  private leavesCallback(argument: ts.Node, asRejection: boolean): boolean {
    const call = callTaking(argument);
    if (call === undefined) return false;
    const name = calledName(call);
    if (name === 'then' || name === 'catch') return this.isRejectionAnswered(call);
    if (name === 'Promise') return !asRejection && this.isRejectionAnswered(call);
    if (ITERATORS.test(name) || name === 'reduce') {
      if (asRejection)
        return (
          name === 'map' &&
          callTaking(call)?.expression.getText() === 'Promise.all' &&
          this.isRejectionAnswered(call)
        );
      // An earlier round may have begun to answer.
      return !/\b(res|response|reply|next)\b/.test(argument.getText()) && this.isAnswered(call);
    }
    const catches = frameworkTaking(this.program, argument)?.catches;
    if (catches === undefined)
      return this.isFamiliar && asRejection && AWAITS_ITS_CALLBACK.test(name);
    return catches === 'rejections-too' || (catches === 'exceptions' && !asRejection);
  }

  /** Whether code that gets an error answers the request on each of its paths. */
  private handles(node: ts.Node): boolean {
    if (/\bprocess\.(exit|abort|kill)\b/.test(node.getText())) return false;
    if (ts.isThrowStatement(node)) return this.isAnswered(node);
    const result = ts.isReturnStatement(node) ? node.expression : ts.isExpression(node) && node;
    if (result && REJECTS.test(result.getText())) return this.isRejectionAnswered(result);
    if (ts.isIfStatement(node))
      return (
        node.elseStatement !== undefined &&
        this.handles(node.thenStatement) &&
        this.handles(node.elseStatement)
      );
    if (!ts.isBlock(node)) return ANSWER.test(bare(node).getText());
    const leaves = (one: ts.Node): one is ts.Node =>
      ts.isReturnStatement(one) || ts.isThrowStatement(one);
    for (const statement of node.statements) {
      if (this.handles(statement)) return true;
      if (sourceOf(node).all(leaves, statement).length === 0) continue;
      if (
        !ts.isIfStatement(statement) ||
        statement.elseStatement ||
        !this.handles(statement.thenStatement)
      )
        return false;
    }
    return false;
  }
}

function isTried(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isBlock(node) &&
    ts.isTryStatement(parent) &&
    parent.tryBlock === node &&
    parent.catchClause !== undefined
  );
}

/** A helper that has a result for its failures too, and no other way to report. */
function givesFallback(block: ts.Block): boolean {
  const fn = functionAround(block);
  const last = block.statements.at(-1);
  if (!fn || !last || !ts.isReturnStatement(last) || !last.expression) return false;
  return resultsOf(fn).length > 1 && goesOn(block);
}

/** Whether a helper that has no request to answer and nobody to call back goes on after an error. */
function goesOn(block: ts.Block): boolean {
  const fn = functionAround(block);
  if (!fn || responseAt(block) || callsBack(fn)) return false;
  return !/\bthrow\b|\bprocess\.|reject/.test(block.getText());
}

function callsBack({ parameters }: ts.SignatureDeclaration): boolean {
  return parameters.some(({ name }) => /^(cb|callback|done|next|resolve)$/.test(name.getText()));
}

/** Whether an error can leave the place `at` already: by a `throw`, or from a call that takes one of `uses`. */
export function failsAlready(at: ts.Node, uses: readonly ts.Node[]): boolean {
  const ownerOf = (node: ts.Node): ts.Node | undefined =>
    ts.findAncestor(node.parent, (one) => ts.isFunctionLike(one) || isTried(one));
  const owner = ownerOf(at);
  const raises = (call: Call): boolean => {
    const name = calledName(call);
    const returner = returnerOf(call);
    const isAwaited =
      ts.isAwaitExpression(wrapped(call).parent) ||
      (returner !== undefined && hasModifier(returner, ts.ModifierFlags.Async));
    return !/exists/i.test(name) && (isAwaited || /Sync$|^require$/.test(name));
  };
  const failing = uses.flatMap((use) => callTaking(use) ?? []).filter(raises);
  const thrown = owner && uses.length > 0 ? sourceOf(at).all(ts.isThrowStatement, owner) : [];
  return [...failing, ...thrown].some((one) => ownerOf(one) === owner);
}
