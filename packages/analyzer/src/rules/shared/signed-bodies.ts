import { Op } from '@bug-hunter/code-index/internal';
import { entrancesOf } from '../../evidence/entry-points.js';
import type { FlowStory } from '../../evidence/flow-story.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { Resolution } from '../../resolve/resolution.js';
import { unwind } from '../../taint/tracer.js';
import { AS_SENT } from './as-sent.js';
import { givenAs } from './sinks.js';

const VERIFIES = /^(?:verify|timingSafeEqual|compare_digest|constant_time_compare)$/;
const DIGEST = /^(?:hex)?digest$/;
const MAX_STEPS = 2000;

const signedRoutes: WeakMap<Hunt, ReadonlySet<Entrance>> = new WeakMap();

/** Whether a function compares a signature, as one that only signs does not. */
function compares({ program, bodies, calls }: Resolution, fn: number): boolean {
  const isDigest = (value: number): boolean => {
    const made = program.origin(value);
    const parts = program.op(made) === Op.Concat ? program.operands(made) : [made];
    const results = parts.flatMap((part) =>
      calls.targets.get(program.origin(part)).flatMap(({ fn: callee }) => program.returns(callee)),
    );
    return [...parts, ...results].some((at) => DIGEST.test(program.spelling(program.origin(at))));
  };
  return bodies
    .of(fn)
    .some((node) =>
      program.op(node) === Op.Operator
        ? /^[!=]=$/.test(program.text(node)) && program.operands(node).some(isDigest)
        : program.isCall(node) && VERIFIES.test(program.spelling(node)),
    );
}

/** The routes that compute a signature of their whole body, and compare it. */
function findSigned(hunt: Hunt): Set<Entrance> {
  const { r } = hunt;
  const search = hunt.search({
    ...AS_SENT,
    fromRemote: (state, { row, fields }) =>
      row.channel === 'body' && fields.every((field) => !/\w/.test(field)) ? state : 0,
  });
  const flows = givenAs(r, 'signed').flatMap(({ node }) => {
    const { flow } = search.within(MAX_STEPS, node);
    return flow ? (flow.siblings?.() ?? [flow]) : [];
  });
  return new Set(
    flows.flatMap(({ origin, witness }) => {
      const nodes = [origin.node, ...unwind(witness).map(({ node }) => node)];
      const functions = new Set(nodes.map((node) => r.program.owner(node)));
      return [...functions].some((fn) => compares(r, fn)) ? entrancesOf(r, nodes) : [];
    }),
  );
}

/** The question for a lead whose every source is a body that its sender has signed, as a webhook's is. */
export function ofSignedBody(hunt: Hunt, { told }: Lead): string | undefined {
  const isSigned = ({ source, entrances }: FlowStory): boolean => {
    if (!source.input.startsWith('body') || entrances.length === 0) return false;
    const signed = signedRoutes.get(hunt) ?? findSigned(hunt);
    signedRoutes.set(hunt, signed);
    return entrances.every((entrance) => signed.has(entrance));
  };
  return told && isSigned(told.story) && (told.siblings() ?? []).every(isSigned)
    ? "The body's signature is verified. Is an unsigned request let through, or can an attacker choose this value at the sender?"
    : undefined;
}
