import { NONE } from '@bug-hunter/code-index/internal';
import { BY_EXPOSURE, remember } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Slot, SlotWrite } from '../stores/slot.js';
import type { Stores } from '../stores/stores.js';
import { Rank, rankOf } from './channels.js';
import type { Fact } from './facts.js';
import { Path } from './paths.js';
import { Bit, isAlive } from './bits.js';
import { compile, type CompiledPolicy } from './compile.js';
import type { Origin, Policy, Saved } from './policy.js';
import type { Search } from './search.js';
import { unwind, type Flow } from './tracer.js';

/** What a store gives back ranks below a request, so that a direct flow is preferred. */
const READ_BACK = { type: 'source', route: '', channel: 'stored' } as const;
const BODY = { type: 'source', route: '', channel: 'body', record: true } as const;
const PACKS = /^(?:stringify|dumps)$/;

/** Joins two flows: from a request into a store, and from a read of that store to a sink. */
export class StoredInput {
  private readonly known: Map<string, Saved | undefined> = new Map();
  private readonly compiled: CompiledPolicy;
  private search: Search | undefined;

  constructor(
    private readonly r: Resolution,
    private readonly stores: Stores,
    private readonly policy: Policy,
    private readonly makeSearch: (policy: Policy) => Search,
  ) {
    this.compiled = compile(policy);
  }

  /** The policy, with each read of a store that holds input as a further source. */
  extended(): Policy {
    const { policy } = this;
    return {
      ...policy,
      sourceAt: (fact) => policy.sourceAt?.(fact) ?? this.readAt(fact),
      fromRemote: (state, origin) =>
        origin.saved ? state : (policy.fromRemote?.(state, origin) ?? state),
    };
  }

  /** The input in one of the slots that still does harm in this state; by default, at a sink. */
  inSlots(
    slots: readonly Slot[],
    state: number = this.compiled.initial(undefined),
  ): Saved | undefined {
    const before = (this.compiled.beforeStore?.(state) ?? state) | Bit.Unvetted;
    for (const slot of slots) {
      const saved = remember(this.known, `${slot.id} ${before}`, () => this.inSlot(slot, before));
      if (saved) return saved;
    }
    return undefined;
  }

  private readAt({ node, path, state }: Fact): Origin | undefined {
    for (const slot of path.isCut ? [] : this.stores.at(node, path.steps())) {
      const saved = this.inSlots([slot], state);
      if (saved) return { node: slot.readBy ?? node, row: READ_BACK, fields: [saved.name], saved };
    }
    return undefined;
  }

  /** Of several writers, the one that needs the fewest rights. */
  private inSlot(
    { record, name, writes, isText, isShared = false }: Slot,
    state: number,
  ): Saved | undefined {
    const { program, entrances } = this.r;
    const exposure = ({ origin }: Flow): number => {
      const starts = origin.entrance ? [origin.entrance] : [...entrances.reaching(origin.node)];
      const ranks = starts.map(({ access }) => BY_EXPOSURE.indexOf(access));
      return Math.min(...(ranks.length > 0 ? ranks : [BY_EXPOSURE.indexOf('unknown')]));
    };
    const found = writes().flatMap((write): Saved[] => {
      const flow = this.flowInto(write, state);
      if (!flow || rankOf(flow.origin) !== Rank.Remote) return [];
      const isPacked =
        isText === true &&
        unwind(flow.witness).some(({ site = NONE }) => PACKS.test(program.spelling(site)));
      return [{ record, name, node: write.node, flow, isShared: isShared || isPacked }];
    });
    return found.sort(
      (a, b) => Number(a.isShared) - Number(b.isShared) || exposure(a.flow) - exposure(b.flow),
    )[0];
  }

  private flowInto({ node, steps, entrance }: SlotWrite, state: number): Flow | undefined {
    if (this.r.program.isDead(node)) return undefined;
    if (!entrance)
      return (this.search ??= this.makeSearch(this.policy)).resumed(node, steps, state);
    const fields = steps.map((step) => this.r.program.string(step));
    const origin = { node, row: BODY, fields, entrance };
    const witness = { node, path: Path.empty(), state, previous: undefined, through: undefined };
    return isAlive(this.compiled.fromRemote?.(state, origin) ?? state)
      ? { origin, witness }
      : undefined;
  }
}
