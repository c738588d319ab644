import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../../program/steps.js';
import type { Resolution } from '../../resolve/resolution.js';
import { onlyText, type Policy } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';

export type KeyVector = 'proto' | 'constructor';

const MAX_NODES = 120;

/** A key is dangerous for as long as it can be `__proto__` or `constructor`. */
export const keyPolicy: Policy<KeyVector, never> = {
  kind: 'key',
  vectors: {
    proto: { samples: ['__proto__'], live: /^__proto__$/, needs: '_' },
    constructor: { samples: ['constructor'], live: /^constructor$/, needs: 'c' },
  },
  initial: (variety) => [variety === 'constructor' ? 'constructor' : 'proto'],
  // What follows may only be the separator of a path.
  concat: (state, before, after) => (before === '' && !/^\w/.test(after) ? state : SAFE),
  check(state, check) {
    // Being a key of some object does not make a key harmless; being in a list of names does.
    if (check.is === 'listed') return check.isKey ? state : undefined;
    if (check.is !== 'different') return undefined;
    if (check.text === '__proto__') return state.without('proto');
    return check.text === 'constructor' || check.text === 'prototype'
      ? state.without('constructor')
      : state;
  },
  fromRemote: onlyText,
  fromLibrary: () => true,
};

export interface KeyOrigin {
  by: 'listing' | 'splitting';
  /** The object whose keys were listed, when it is known. */
  of: number;
}

/** Where a key was made: by listing an object's keys, or by cutting a path into segments. */
export function keyOrigin(r: Resolution, key: number): KeyOrigin | undefined {
  const { program, edges, calls } = r;
  const seen = new Set([key]);
  const add = (node: number): void =>
    void (node !== NONE && seen.size < MAX_NODES && seen.add(node));
  for (const node of seen) {
    const op = program.op(node);
    if (op === Op.Key) return { by: 'listing', of: program.operand(node, 0) };
    if (op === Op.Call && /^(split|toPath|match|exec)$/.test(program.spelling(node)))
      return { by: 'splitting', of: NONE };
    const incoming = edges.into
      .get(node)
      .filter(({ byName, site }) => !(byName && r.isOutranked(site)));
    const listing = incoming.find(({ fromSteps }) => fromSteps.includes(Step.Key));
    if (listing) return { by: 'listing', of: listing.from };
    for (const { from } of incoming) add(from);
    if (op === Op.Index || (op === Op.Member && /^\d$/.test(program.text(node)))) {
      add(program.operand(node, 0));
    } else if (op === Op.Parameter) {
      const callers = calls.callers.get(program.owner(node)).slice(0, 8);
      for (const { site, kind } of callers)
        if (kind !== 'callback') add(calls.input(site, calls.position(node))?.node ?? NONE);
      // An iteration helper that no model knows: `forOwn(object, (value, key) => …)`.
      const isIteration =
        callers.length === 0 &&
        calls.position(node) === 1 &&
        /^(key|k|prop|name)$/.test(program.text(node));
      if (isIteration) return { by: 'listing', of: NONE };
    } else if (op === Op.Call) {
      for (const { fn } of calls.targets.get(node).slice(0, 2)) program.returns(fn).forEach(add);
    } else {
      program.choices(node)?.forEach(add);
    }
  }
  return undefined;
}
