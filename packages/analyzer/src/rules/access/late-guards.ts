import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { requestTo } from './telling.js';

type Level = 'user' | 'role';

/** What each function of the repository is seen to refuse, where it stands before a handler. */
function findGuards({ program, entrances }: Resolution): Map<number, Level> {
  const guards = new Map<number, Level>();
  for (const { access, check, chain } of entrances.all) {
    if (!check || (access !== 'user' && access !== 'role')) continue;
    const stage = chain.find(({ functions }) =>
      functions.some((fn) => program.isInside(check.node, fn)),
    );
    // A decorator, and its factory, are the functions around its wrapper.
    for (let fn = stage?.functions[0] ?? NONE; program.owner(fn) !== NONE; fn = program.owner(fn))
      if (guards.get(fn) !== 'user') guards.set(fn, access);
  }
  return guards;
}

function levelOf(
  r: Resolution,
  guards: ReadonlyMap<number, Level>,
  node: number,
): Level | undefined {
  const { program, pointsTo, api } = r;
  const callee = program.isCall(program.origin(node))
    ? program.operand(program.origin(node), 0)
    : NONE;
  const levels = [node, callee]
    .flatMap((at) => (at === NONE ? [] : pointsTo.tokens(at)))
    .map((token) => (token < 0 ? api.node(token).access : guards.get(token)));
  return levels.find((level) => level === 'user' || level === 'role');
}

/** The decorators above the one that adds the route. */
function decoratorsAbove({ program, uses }: Resolution, { handler, site }: Entrance): number[] {
  const all = uses
    .of(handler)
    .filter((at) => program.op(at) === Op.Call && program.hasFlag(at, Flag.Decorates));
  const route = all.findIndex((at) => at === site || program.operand(at, 0) === site);
  return all.slice(0, Math.max(route, 0)).map((at) => program.operand(at, 0));
}

/** The guards that never run before their handler: a decorator above the route's, or a middleware after the handler. */
export function lateGuards({ r, locator }: RuleContext): Lead[] {
  const { program, language } = r;
  const guards = findGuards(r);
  return r.entrances.all.flatMap((entrance): Lead[] => {
    const { access, site, handler, chain, check, kind } = entrance;
    if (kind !== 'http' || access === 'role' || access === 'unknown') return [];
    const last = program.isCall(site) ? (program.arguments(site).at(-1) ?? NONE) : NONE;
    const stage = chain.at(-1);
    const readsNext = (fn: number): boolean =>
      r.bodies.within(fn).some((at) => program.op(at) === Op.Read && program.text(at) === 'next');
    // The map takes the last function for the handler, so the one that answers is in the chain.
    const answers =
      stage?.site === site && stage.functions.length > 0 && !stage.functions.some(readsNext);
    const late = language.hasPythonObjects
      ? decoratorsAbove(r, entrance)
      : answers && (guards.has(handler) || (handler === NONE && check))
        ? [last]
        : [];
    const node = late.find((at) => {
      const level = levelOf(r, guards, at);
      return (
        level === 'role' ||
        (level === 'user' && (access === 'public' || !language.hasPythonObjects))
      );
    });
    if (node === undefined) return [];
    const title = titleOf(entrance);
    const place = language.hasPythonObjects
      ? 'stands above the decorator that adds the route'
      : 'comes after the function that answers';
    const anchor = locator.step('sink', node, `this ${place}`);
    return [
      {
        node,
        anchor,
        trace: [anchor],
        claim: `The access check \`${locator.quote(node)}\` ${place}, so ${title} runs without it.`,
        trigger: requestTo(
          language.hasPythonObjects ? entrance : { ...entrance, access: 'public' },
        ),
        tier: 'shown',
        entrances: [entrance],
      },
    ];
  });
}
