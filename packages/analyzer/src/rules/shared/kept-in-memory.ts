import { NONE } from '@bug-hunter/code-index/internal';
import type { Lead } from '../../evidence/lead.js';
import type { Resolution } from '../../resolve/resolution.js';
import { Rank, rankOf } from '../../taint/channels.js';
import { unwind, type Flow } from '../../taint/tracer.js';

/** A list or a dictionary at the top of a module is a store too, when a page shows what is in it. */
export function keptInMemory({ program, places }: Resolution, flow: Flow, lead: Lead): Lead {
  const doubt = unwind(flow.witness).find((fact) => fact.doubt)?.doubt;
  if (doubt?.reason !== 'shared-state' || lead.questions?.length !== 1) return lead;
  const holder = program.operand(doubt.site, program.isCall(doubt.site) ? 1 : 0);
  const root = holder === NONE ? NONE : places.root(places.of(holder));
  const isGlobal = root !== NONE && program.isAtTop(root);
  return isGlobal && rankOf(flow.origin) === Rank.Remote
    ? { ...lead, tier: 'stored', questions: [] }
    : lead;
}
