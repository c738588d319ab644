import { NONE, Op } from '@bug-hunter/code-index/internal';
import { branchesTo } from '../../program/structure.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_DEPTH = 3;

/**
 * Whether a look at a token's claims, as to choose a key, is followed by one of the calls `checks`:
 * in the same function, in a helper that is given the token, or in every caller.
 */
export function isVerifiedLater(r: Resolution, peek: Sink, checks: ReadonlySet<number>): boolean {
  const { program, bodies, calls, places } = r;
  const callsAfter = (site: number): number[] =>
    bodies
      .within(program.owner(site))
      .filter((at) => at > site && program.isCall(at) && !areAlternatives(r, site, at));
  const isSame = (one: number, other: number): boolean =>
    one !== NONE && program.candidates(one).some((at) => places.of(at) === places.of(other));
  const verifies = (call: number, token: number, depth: number): boolean => {
    const keywords = program.operands(program.keywords(call)).map((at) => program.operand(at, 1));
    if (![...program.arguments(call), ...keywords].some((at) => isSame(at, token))) return false;
    if (checks.has(call)) return true;
    const targets = depth < MAX_DEPTH ? calls.targets.get(call) : [];
    return targets.some(({ fn }) =>
      program
        .arguments(fn)
        .filter((parameter) => isSame(calls.argumentFor(call, parameter), token))
        .some((parameter) =>
          bodies.within(fn).some((at) => program.isCall(at) && verifies(at, parameter, depth + 1)),
        ),
    );
  };
  const isFollowed = (site: number, token: number, depth: number): boolean => {
    if (callsAfter(site).some((call) => verifies(call, token, 0))) return true;
    const parameter = program.origin(token);
    if (program.op(parameter) !== Op.Parameter || depth >= MAX_DEPTH) return false;
    const callers = calls.callers.get(program.owner(parameter));
    return (
      callers.length > 0 &&
      callers.every((call) =>
        isFollowed(call.site, calls.argumentFor(call.site, parameter), depth + 1),
      )
    );
  };
  return (
    callsAfter(peek.site).some((call) => checks.has(call)) || isFollowed(peek.site, peek.node, 0)
  );
}

/** Whether two nodes lie on different sides of one condition. */
function areAlternatives({ program }: Resolution, one: number, other: number): boolean {
  const own = branchesTo(program, one).filter((branch) => program.isUnder(one, branch));
  return branchesTo(program, other).some(
    (branch) =>
      program.isUnder(other, branch) &&
      own.some((at) => at !== branch && program.operand(at, 0) === program.operand(branch, 0)),
  );
}
