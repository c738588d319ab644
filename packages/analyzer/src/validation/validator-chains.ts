import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { all, type Knowledge } from '../checks/knowledge.js';
import { followsVerdict } from '../checks/verdicts.js';
import { branchesTo, nodesIn } from '../program/structure.js';
import type { Resolution } from '../resolve/resolution.js';
import { UNREAD, cappedAt, matching, ruleNamed } from './rules-of-fields.js';

const MAX_FUNCTIONS = 30;

/** Whether a branch is the one that `errors.isEmpty()` sends a bad request down. */
function isFailure({ program }: Resolution, branch: number): boolean {
  let holds = program.flag(branch) === Branch.True;
  let test = program.origin(program.operand(branch, 0));
  for (; program.text(test) === 'not'; holds = !holds)
    test = program.origin(program.operand(test, 0));
  return program.spelling(test) === 'isEmpty' && !holds;
}

/** Whether a function goes on, or returns, only as the errors that it reads allow. */
function heedsErrors(r: Resolution, nodes: readonly number[]): boolean {
  const { program, constants } = r;
  const isReader = (callee: number): boolean => {
    const made = constants.definition(callee);
    const reader = program.isCall(made) ? constants.definition(program.operand(made, 1)) : made;
    return program.text(reader) === 'validationResult';
  };
  const calls = nodes.filter((node) => program.op(node) === Op.Call);
  return calls
    .filter((call) => isReader(program.operand(call, 0)))
    .some((read) =>
      nodes.some((node) => {
        if (program.op(node) === Op.Return) return followsValue(r, node, read);
        if (program.op(node) !== Op.Call) return false;
        if (program.spelling(node) === 'throw') return true;
        return (
          followsVerdict(program, node, read, true) &&
          !branchesTo(program, node).some((at) => isFailure(r, at))
        );
      }),
    );
}

/** A helper that hands the errors, or a verdict on them, to its caller. */
function followsValue({ program }: Resolution, exit: number, read: number): boolean {
  let value = program.origin(program.operand(exit, 0));
  while (value > read) value = program.origin(program.operand(value, 0));
  return value === read;
}

/** Whether something among the later parts of a route, or what they call, stops a bad request. */
function verdictOf(r: Resolution, later: readonly number[]): 'heeded' | 'unknown' | 'ignored' {
  const { program, heap, calls } = r;
  const functionsOf = (value: number): number[] => {
    const made = program.origin(value);
    const given = program.isCall(made) ? program.arguments(made) : [];
    return [value, ...given].flatMap((at) => heap.functionsAt(at));
  };
  const functions = new Set(later.flatMap(functionsOf));
  for (const fn of functions) {
    const nodes = nodesIn(program, fn);
    if (heedsErrors(r, nodes)) return 'heeded';
    if (functions.size > MAX_FUNCTIONS) continue;
    for (const node of nodes) for (const call of calls.targets.get(node)) functions.add(call.fn);
  }
  const isUnknown = later.some(
    (at) => !program.isCall(program.origin(at)) && functionsOf(at).length === 0,
  );
  return isUnknown ? 'unknown' : 'ignored';
}

/**
 * What a chain of express-validator shows. Its sanitizers change the value, but its validators only
 * note errors, which one of the `later` parts of the route must act on.
 */
export function shownByChain(
  r: Resolution,
  chain: readonly number[],
  later: readonly number[],
): Knowledge | undefined {
  const { program, constants } = r;
  const verdict = verdictOf(
    r,
    later.filter((at) => at !== NONE),
  );
  return all(
    chain.map((link, at) => {
      const rule = program.spelling(link);
      if (rule === 'escape') return matching({ source: String.raw`^[^<>"'\x60/\\]*$`, flags: '' });
      if (rule === 'customSanitizer') return UNREAD;
      if (rule.startsWith('to')) return ruleNamed(rule);
      if (program.spelling(chain[at + 1] ?? NONE) === 'not') return undefined;
      if (rule === 'isLength' && verdict === 'heeded') {
        const [max = NONE] = constants.field(program.argument(link, 0), 'max');
        return cappedAt(r, max);
      }
      const shown =
        rule === 'matches'
          ? matching(constants.regex(program.argument(link, 0)))
          : rule === 'custom' || (rule.startsWith('isAlpha') && program.argument(link, 1) !== NONE)
            ? UNREAD
            : ruleNamed(rule);
      if (verdict === 'heeded') return shown;
      return verdict === 'unknown' && shown ? UNREAD : undefined;
    }),
  );
}
