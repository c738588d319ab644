import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../../evaluate/machine.js';
import { isThing, stepsBehind, type Thing, type Value } from '../../evaluate/values.js';
import type { ApiNode } from '../../models/api-graph.js';
import type { RowOf } from '../../models/schema.js';
import type { Resolution } from '../../resolve/resolution.js';
import { withCallers } from '../relevance.js';
import { Words } from './words.js';

export type Meaning = RowOf<'access'>['means'];

const MAX_DISTANCE = 5;

export function meaningAmong(selectors: readonly ApiNode[]): Meaning | undefined {
  return selectors.findLast(({ access }) => access)?.access;
}

/** What the models say of a library's value, or of the call that has made it. */
export function meaningOf(m: Machine, value: Value | undefined): Meaning | undefined {
  for (let at = value; isThing(at) && at.library; at = at.library.call?.callee) {
    const { selectors, call } = at.library;
    const meaning = (call && meaningAmong(m.libraries.called(call))) ?? meaningAmong(selectors);
    if (meaning) return meaning;
  }
  return undefined;
}

/** `LocalProxy(get_user)`, which stands for the user of whichever request is running. */
export function isProxyOfUser({ program }: Machine, { library }: Thing): boolean {
  const getter = library?.name === 'LocalProxy' ? library.call?.values[0] : undefined;
  if (getter?.is !== 'function') return false;
  const names = [getter.label, ...program.returns(getter.node).map((at) => program.spelling(at))];
  return names.some((name) => /user$/i.test(name));
}

/** Whether a middleware that cannot be read looks like one that turns callers away. */
export function mayGuard(thing: Thing, name: string = ''): boolean {
  const names = [name, thing.label, ...stepsBehind(thing).map((step) => step.name)];
  // A package such as `express-jwt` is its own middleware.
  if (!/[A-Z]\w+Middleware$/.test(thing.label)) names.push(thing.library?.package ?? '');
  const text = names.join(' ');
  return !Words.noGuard.test(text) && (Words.mayGuard.test(text) || !thing.library);
}

/** The functions that can learn who calls without being given the request. */
export function ambientFunctions(r: Resolution): Set<number> {
  const { program, pointsTo, api } = r;
  const knows = (node: number): boolean =>
    pointsTo.tokens(node).some((token) => token < 0 && api.node(token).access !== undefined);
  // The call graph loses a function in a wrapper such as `cache`.
  const asks = (node: number): boolean =>
    program.op(node) === Op.Call &&
    program.arity(node) === 2 &&
    Words.asksCaller.test(program.spelling(node));
  const users = program
    .nodes(Op.Member, Op.Call)
    .filter(
      (node) =>
        program.owner(program.owner(node)) !== NONE &&
        (knows(node) || knows(program.operand(node, 0)) || asks(node)),
    );
  return withCallers(
    r,
    users.map((node) => program.owner(node)),
    MAX_DISTANCE,
  );
}
