import { NONE, Op } from '@bug-hunter/code-index/internal';
import { groupBy } from '@bug-hunter/contracts/internal';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { Words } from '../../map/access/words.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { requestTo } from './telling.js';

/** These give a route the middleware that they have when it is added. */
const IN_ORDER = ['GinRouter', 'EchoGroup', 'FiberRouter'];
const SERVES = /^(?:Run\w*|Listen\w*|Start\w*)$/;

/** Whether a middleware, or the function that makes it, names a denial. */
function denies({ program, heap, bodies, calls }: Resolution, node: number): boolean {
  const functions = [...heap.functionsAt(node), ...calls.targets.get(node).map(({ fn }) => fn)];
  const isDenial = (at: number): boolean =>
    [Op.Member, Op.Number].includes(program.op(at)) && Words.denial.test(program.text(at));
  return functions.some((fn) => bodies.within(fn).some(isDenial));
}

/** The calls of `Use` that put a check on a router after its last route, and so guard nothing. */
export function lateUses({ r, locator }: RuleContext): Lead[] {
  const { program, entrances } = r;
  const routerOf = (site: number): number => program.origin(program.operand(site, 1));
  const routes = groupBy(entrances.all, ({ site }) => routerOf(site));
  const used = new Set(entrances.all.flatMap(({ chain }) => chain.map(({ site }) => site)));
  const reads = groupBy(
    program.nodes(Op.Read).filter((read) => routes.has(program.origin(read))),
    (read) => program.origin(read),
  );
  return program.named(Op.Member, program.intern('Use')).flatMap((member): Lead[] => {
    const site = r.uses.of(member).find((at) => program.isCall(at)) ?? NONE;
    const router = routerOf(site);
    const isOwn = program.isCall(router) && program.owner(router) === program.owner(site);
    if (!isOwn || used.has(site) || !IN_ORDER.some((type) => r.isA(router, type))) return [];
    const given = program.arguments(site);
    const node = given.find((at) => denies(r, at));
    const open = (routes.get(router) ?? []).filter(({ access }) => access === 'public');
    const [first] = open;
    // Whatever is handed the router later may add routes to it.
    const isLast = (reads.get(router) ?? []).every(
      (read) => read < site || r.uses.of(read).every((at) => SERVES.test(program.spelling(at))),
    );
    if (node === undefined || !first || !isLast) return [];
    const anchor = locator.step('sink', node, 'this comes after the last route of its router');
    return [
      {
        node,
        anchor,
        trace: [anchor],
        claim: `The access check \`${locator.quote(node)}\` is added after the routes, so ${titleOf(first)} runs without it.`,
        trigger: requestTo(first),
        tier: 'shown',
        entrances: open,
      },
    ];
  });
}
