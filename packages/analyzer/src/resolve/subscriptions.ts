import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import { Step } from '../program/steps.js';
import type { Invocation } from './call-graph.js';
import type { Resolution } from './resolution.js';

type Fired = Invocation[] | 'unknown';

/**
 * An event bus keeps its listeners in lists by name. Identities do not show which list one is in,
 * so it seems to be called for every event.
 */
export class Subscriptions {
  private readonly fired: Map<Invocation, Fired> = new Map();

  constructor(private readonly r: Resolution) {}

  /**
   * For the call of a listener: the calls of the function that fires it, for an event that it is
   * registered for. `unknown` when the names cannot be compared, and nothing for any other call.
   */
  callsFor(call: Invocation): Fired | undefined {
    const key = this.keyAt(call.site);
    return key === NONE ? undefined : remember(this.fired, call, () => this.findFired(call, key));
  }

  private findFired({ site, fn }: Invocation, key: number): Fired {
    const { program, calls, constants } = this.r;
    const fires = program.owner(key);
    const names = this.namesOf(fn);
    const callers = calls.callers.get(fires);
    if (program.op(key) !== Op.Parameter || !program.isInside(site, fires) || names.length === 0)
      return 'unknown';
    const events = callers.map((call) => constants.text(calls.argumentFor(call.site, key)));
    if (events.every((event) => event === undefined)) return 'unknown';
    return callers.filter((_, at) => events[at] === undefined || names.includes(events[at]));
  }

  /** The texts that are passed beside a function, as in `on('saved', listener)`. */
  private namesOf(fn: number): string[] {
    const { program, uses, constants, edges } = this.r;
    const values = new Set([fn]);
    const names: string[] = [];
    for (const value of values) {
      for (const user of uses.of(value)) {
        if (program.op(user) === Op.Read) values.add(user);
        const isDefine = program.op(user) === Op.Define && program.operand(user, 1) === value;
        const siblings = isDefine ? edges.fieldsOf(program.operand(user, 0)) : [];
        const beside =
          program.isCall(user) && program.operand(user, 0) !== value
            ? program.arguments(user)
            : siblings.map(({ from }) => from);
        names.push(...beside.flatMap((at) => constants.text(at) ?? []));
      }
    }
    return names;
  }

  /** The computed key by which the list that holds a call's callee is picked, or `NONE`. */
  private readonly keyAt = memoized((call: number): number => {
    const { program, calls, edges, constants, pointsTo } = this.r;
    const callee = program.operand(call, 0);
    // Each value, with whether the callee is in one of its elements.
    const values = new Map([[program.origin(callee), false]]);
    for (const [value, isList] of values) {
      const add = (node: number, list: boolean): void => {
        const origin = program.origin(node);
        if (origin !== NONE && !values.has(origin) && pointsTo.tokens(origin).length > 0)
          values.set(origin, list);
      };
      const op = program.op(value);
      const isLookup =
        op === Op.Call && program.spelling(value) === 'get' && !calls.targets.has(value);
      if (op === Op.Index || isLookup) {
        const key = program.origin(
          isLookup ? program.argument(value, 0) : program.operand(value, 1),
        );
        const holder = program.operand(value, isLookup ? 1 : 0);
        if (
          isList &&
          key !== NONE &&
          constants.text(key) === undefined &&
          this.isFilledByName(holder)
        )
          return key;
        add(holder, true);
      } else if (op === Op.Member) {
        if (!isList && value === program.origin(callee)) add(program.operand(value, 0), false);
      } else if (op === Op.Parameter || op === Op.Call) {
        for (const { from, fromSteps } of edges.into.get(value))
          add(from, isList || fromSteps.includes(Step.Element));
        const callers = op === Op.Parameter ? calls.callers.get(program.owner(value)) : [];
        for (const { site, kind } of callers)
          if (kind === 'direct') add(calls.argumentFor(site, value), isList);
      } else if (op === Op.Array) {
        for (const part of program.operands(value))
          if (program.op(part) === Op.Spread) add(program.operand(part, 0), isList);
      } else program.choices(value)?.forEach((choice) => add(choice, isList));
    }
    return NONE;
  });

  /** Whether lists are put in an object under computed keys, and not written out in it. */
  private isFilledByName(holder: number): boolean {
    const { pointsTo, edges, program } = this.r;
    return pointsTo.tokens(holder).some((token) =>
      edges
        .onToken(token)
        ?.named(Step.Element)
        .some(
          ({ site, from }) =>
            (program.op(site) === Op.StoreIndex || /^set/.test(program.spelling(site))) &&
            pointsTo
              .tokens(from)
              .some((list) => program.op(list) === Op.Array || program.isCall(list)),
        ),
    );
  }
}
