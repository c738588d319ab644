import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Invocation } from '../resolve/call-graph.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';

/** In some applications all code calls all other code at some remove, which says little of a route. */
export const MAX_CALLEES = 200;

const PASSED_ON: readonly Op[] = [Op.Parameter, Op.Rest, Op.Spread, Op.This];

/** The methods of a view that Django and its REST framework call, by the method of the request. */
const READING =
  /\.(?:dispatch|initial|setup|get_(?:queryset|object|context_data)|filter_queryset)$/;
const hooks = (names: string): RegExp => new RegExp(`${READING.source}|\\.(?:${names})$`);
const HOOKS: Readonly<Record<string, RegExp>> = {
  POST: hooks('perform_create|form_valid|form_invalid'),
  PUT: hooks('perform_update'),
  PATCH: hooks('perform_update'),
  DELETE: hooks('perform_destroy'),
};

/** Which functions an entry point runs. */
export class Callees {
  /** By middleware: the one handler that it stands before, or `NONE` when there are several. */
  private readonly served: Map<number, number> = new Map();

  constructor(private readonly r: Resolution) {
    for (const { handler, chain } of r.entrances.all) {
      for (const fn of chain.flatMap(({ functions }) => functions))
        this.served.set(fn, (this.served.get(fn) ?? handler) === handler ? handler : NONE);
    }
  }

  /** Its handler, the middleware that serves no other or feeds it, and the hooks of its view. */
  startsOf({ handler, helpers, chain, method = '' }: Entrance): number[] {
    const { program, entrances } = this.r;
    const feeders = this.feedersOf(handler);
    const own = chain
      .flatMap(({ functions }) => functions)
      .filter((fn) => this.served.get(fn) !== NONE || feeders.includes(fn));
    const hooks = helpers.filter(
      (fn) => !entrances.runs(fn) && (HOOKS[method] ?? READING).test(program.text(fn)),
    );
    return [handler, ...own, ...hooks].filter((fn) => fn !== NONE);
  }

  /** Those, and all that they call, nearest first. */
  of(entrance: Entrance): Set<number> {
    const reached = new Set(this.startsOf(entrance));
    for (const fn of reached) {
      if (reached.size >= MAX_CALLEES) break;
      for (const callee of this.calledBy(fn)) if (reached.size < MAX_CALLEES) reached.add(callee);
    }
    return reached;
  }

  /** The wrappers that give a handler arguments of their own making, such as a parsed query. */
  private feedersOf(handler: number): number[] {
    const { program, calls } = this.r;
    const isMade = (value: number): boolean =>
      !PASSED_ON.includes(program.op(program.origin(value)));
    return calls.callers
      .get(handler)
      .filter(({ site, kind }) => kind !== 'callback' && program.arguments(site).some(isMade))
      .map(({ site }) => program.owner(site));
  }

  /** Whether a call runs what it was passed, or any of the listeners that were left in a field. */
  private isCallback(site: number): boolean {
    const { program, calls } = this.r;
    const callee = program.origin(program.operand(site, 0));
    if (program.op(callee) !== Op.Member) return program.op(callee) === Op.Parameter;
    const targets = calls.targets.get(site);
    const isOther = ({ fn }: Invocation): boolean =>
      !program.text(fn).endsWith(program.text(callee));
    return targets.filter(isOther).length > 2;
  }

  /** A callback belongs to the code that passes it, and not to the helper that calls them all. */
  readonly calledBy = memoized((fn: number): readonly number[] => {
    const { program, bodies, calls, pointsTo, heap, entrances, ownRows } = this.r;
    const found = new Set<number>();
    for (const node of bodies.of(fn)) {
      if (program.op(node) === Op.Function) found.add(node);
      if (!program.isCall(node)) continue;
      const targets = this.isCallback(node) ? [] : calls.targets.get(node);
      for (const call of targets) {
        const isRival = targets.length > 1 && entrances.runs(call.fn);
        const isStore = ownRows.at(call).some(({ stores }) => stores.length > 0);
        if (call.kind !== 'guessed' && !isRival && !isStore) found.add(call.fn);
      }
      for (const given of program.arguments(node)) {
        const op = program.op(program.origin(given));
        const [token = NONE, ...others] = op === Op.Parameter ? [] : pointsTo.tokens(given);
        const isPlain = others.every((other) => other < 0) && heap.isFunction(token);
        if (
          isPlain &&
          !pointsTo.tokens(program.operand(token, 0)).includes(program.operand(token, 0))
        )
          found.add(token);
      }
    }
    return [...found];
  });
}
