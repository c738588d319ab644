import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { attemptAt } from '../../program/attempts.js';
import type { Program } from '../../program/program.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { ingredientsOf } from './ingredients.js';
import { isRendered } from './rendered.js';
import { sinksOf } from './sinks.js';

const ERROR = /^_?(?:e|ex|exc|err|error|exception)$/;
const NO_TEXT: readonly Op[] = [Op.Object, Op.Array, Op.Unknown, Op.Parameter];
const MAX_FUNCTIONS = 60;

/** The caught error whose text is a part of a reply. An object, or an error by itself, is sent as JSON. */
function errorIn(r: Resolution, reply: number): number | undefined {
  const { program } = r;
  const isTuple = program.op(reply) === Op.Array && program.flag(reply) === Flag.Tuple;
  const body = program.origin(isTuple ? program.operand(reply, 0) : reply);
  return (NO_TEXT.includes(program.op(body)) ? [] : ingredientsOf(r, body))
    .map((at) => (program.is(at, Op.Member, 'message') ? program.operand(at, 0) : at))
    .filter((at) => ERROR.test(program.text(at)))
    .map((at) => program.origin(at))
    .find((at) => program.op(at) === Op.Unknown || program.op(at) === Op.Parameter);
}

/** The value that a node throws, rejects with or hands to Express's `next`, or `NONE`. */
function raisedBy(program: Program, node: number): number {
  if (program.op(node) === Op.Throw) return program.operand(node, 0);
  const isPassed = program.is(node, Op.Call, /^(?:next|reject)$/);
  return isPassed ? program.argument(node, 0) : NONE;
}

/** These nodes, and those of the functions that they call, but for what another `try` holds. */
function runBy({ program, calls, bodies }: Resolution, nodes: readonly number[]): number[] {
  const all = [...nodes];
  const seen = new Set<number>();
  for (const node of all) {
    for (const { fn, kind } of calls.targets.get(node)) {
      if (kind === 'guessed' || seen.has(fn) || seen.size > MAX_FUNCTIONS) continue;
      seen.add(fn);
      for (const at of bodies.within(fn))
        if (program.isCall(at) || program.op(at) === Op.Throw)
          if (attemptAt(program, at) === NONE) all.push(at);
    }
  }
  return all;
}

/** Whether a route runs the node, or it is in a function that takes a request like a handler. */
function isInRequest(r: Resolution, node: number): boolean {
  const request = r.program.argument(r.program.owner(node), 0);
  return r.entrances.reaching(node).size > 0 || (request !== NONE && r.isA(request, 'NodeRequest'));
}

/** Middleware for errors is handed the request too, and hears of all that nothing else catches. */
function isOfMiddleware(r: Resolution, error: number): boolean {
  const [first, request = NONE, response] = r.program.arguments(r.program.owner(error));
  return first === error && response !== undefined && r.isA(request, 'ExpressRequest');
}

/** The code whose errors may be caught as `error`. */
function codeBefore(r: Resolution, error: number): readonly number[] {
  const { program, bodies, packages } = r;
  const fn = program.owner(error);
  if (program.op(error) === Op.Unknown) {
    const attempt = attemptAt(program, error);
    return runBy(
      r,
      bodies.within(fn).filter((at) => at > attempt && at < error && attempt !== NONE),
    );
  }
  if (program.argument(fn, 0) !== error) return [];
  const user = r.uses.of(fn).find((at) => program.spelling(at) === 'catch');
  if (user !== undefined) {
    const isInChain = (at: number): boolean => at < fn && program.start(at) >= program.start(user);
    return runBy(r, bodies.within(program.owner(fn)).filter(isInChain));
  }
  if (!isOfMiddleware(r, error)) return [];
  return program
    .nodes(Op.Throw, Op.Call)
    .filter((at) => raisedBy(program, at) !== NONE && packages.canImport(fn, at))
    .filter((at) => attemptAt(program, at) === NONE && isInRequest(r, at));
}

function repliesWithErrors(r: Resolution): { reply: Sink; error: number }[] {
  return sinksOf(r, 'html').flatMap((reply) => {
    const error = reply.row.variety?.endsWith('response') ? errorIn(r, reply.node) : undefined;
    return error !== undefined && isRendered(r, reply) ? { reply, error } : [];
  });
}

/** Drivers and parsers quote what they refuse, so a page for all errors needs no `throw` in sight. */
export async function reportErrorPages(cx: RuleContext): Promise<void> {
  for (const { reply, error } of repliesWithErrors(cx.r)) {
    await cx.pause();
    if (!isOfMiddleware(cx.r, error)) continue;
    cx.reportAt(reply.node, 'the browser reads the message as markup', {
      claim: 'The message of any error, which may repeat a part of the request, is sent as HTML.',
      trigger:
        'A link with <img src=x onerror=alert(1)> in a value that a driver or a parser refuses, such as an id',
    });
  }
}

/** The message of each error that a reply may repeat. Its finding stands at the reply. */
export function echoedErrors(r: Resolution): Sink[] {
  const { program } = r;
  return repliesWithErrors(r).flatMap(({ reply, error }) => {
    return codeBefore(r, error)
      .map((at) => program.origin(raisedBy(program, at)))
      .flatMap((made) => (program.isCall(made) ? program.arguments(made) : []))
      .filter((message) => program.op(program.origin(message)) === Op.Concat)
      .map((node) => ({ ...reply, node, steps: [], within: reply }));
  });
}
