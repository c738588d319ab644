import { NONE } from '@bug-hunter/code-index/internal';
import type { Claim, FindingSource, TraceStep, Basis } from '@bug-hunter/contracts/internal';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { CHANNELS, Rank, rankOf } from '../taint/channels.js';
import type { Doubt } from '../taint/facts.js';
import { unwind, type Flow } from '../taint/tracer.js';
import { isApproximate } from './approximation.js';
import { joinsOf, keeperOf } from './causes.js';
import { companionsOf } from './companions.js';
import { entrancesOf, titleOf } from './entry-points.js';
import type { Locator } from './locator.js';
import { asSent } from './sent-names.js';
import { middleSteps, readOfSource } from './trace.js';
import { describeCall, describeTrigger } from './trigger.js';

const QUESTIONS: Readonly<Record<Doubt, (code: string, payload: string) => string>> = {
  'unknown-call': (code, payload) => `Does \`${code}\` pass an input such as ${payload} on?`,
  'shared-state': (code) => `Can an attacker make \`${code}\` write the field that is read here?`,
  'trusted-source': (code) => `Can an attacker choose what \`${code}\` holds, unescaped?`,
  'guessed-call': (code) => `Does \`${code}\` really call the function in this trace?`,
  'unread-check': (code, payload) =>
    `Does what guards \`${code}\` stop an input such as ${payload}?`,
  'set-up': (code) => `Does an application pass outside input as \`${code}\`?`,
};

/** A flow in words. */
export interface FlowStory {
  /** "A query parameter". */
  subject: string;
  source: FindingSource;
  trace: TraceStep[];
  trigger: string;
  tier: Basis;
  isRemote: boolean;
  reach: Claim['reach'];
  /** The function that reads the input. */
  readIn: number;
  /** Where the input first stands by itself, which may be in a helper that is given the request. */
  readAt: number;
  joins: readonly number[];
  /** The write that keeps the input in an object. */
  keptAt: number | undefined;
  /** A call on its way may run any of several functions. */
  isDispatched: boolean;
  entrances: readonly Entrance[];
  /** The first call that the input is passed to. */
  firstCall: number | undefined;
  /** One for each step that is in doubt. */
  questions: string[];
}

export function tellFlow(
  r: Resolution,
  locator: Locator,
  { origin, witness }: Flow,
  sink: TraceStep,
  payload: string,
): FlowStory {
  const facts = unwind(witness);
  const read = readOfSource(r, origin, facts);
  const isRemote = rankOf(origin) === Rank.Remote;
  const nodes = [origin.node, ...facts.map(({ node }) => node)];
  const entrances = origin.entrance
    ? [origin.entrance]
    : isRemote || origin.saved
      ? entrancesOf(r, nodes)
      : [];
  // One handler may serve routes with different parameters.
  const hasInput = ({ path }: Entrance): boolean =>
    origin.row.channel === 'params' &&
    path.placeholders.some(({ name }) => name === read.fields[0]);
  const entrance = (r.language.isTyped ? entrances.find(hasInput) : undefined) ?? entrances[0];
  const { row, fields } = asSent(r, origin, facts, entrance) ?? { ...origin, ...read };
  const channel = CHANNELS[row.channel];
  const passed = facts.flatMap(({ node, site = node }) => [node, site]);
  const owner = r.program.owner(origin.node);
  const isCalled = origin.row.channel === 'parameter';
  const api = isCalled
    ? (r.exported.get(owner) ?? (r.program.text(owner) || 'the function'))
    : undefined;
  const title = entrance && titleOf(entrance);
  const called = api ?? (entrance?.kind === 'http' ? title : undefined);
  const via = (called ?? title ?? r.program.text(owner).split('.').at(-1))?.trim();
  const sender = channel.sender ?? (called === undefined ? 'sends it' : `calls ${called}`);
  const source = locator.step('source', read.node, `set by whoever ${sender}`);
  const doubts = new Map(facts.flatMap(({ doubt }) => (doubt ? [[doubt.site, doubt.reason]] : [])));
  const questions = [...doubts].map(([site, reason]) =>
    QUESTIONS[reason](locator.quote(site), payload),
  );
  const ofRemote = isApproximate(r, facts) ? 'inferred' : 'traced';
  const ofOthers = origin.row.channel === 'response' ? 'served' : 'stored';
  const isLocal = entrance && entrances.every((one) => r.localTools.isLocal(one));
  const access = entrance && entrances.every((one) => one.isForPeers) ? 'role' : entrance?.access;
  return {
    subject: channel.name,
    source: { input: [row.channel, ...fields].join('.'), ...(via && { via }) },
    trace: [source, ...middleSteps(r, locator, facts, source, sink), sink],
    trigger:
      api === undefined
        ? describeTrigger(
            { ...origin, row },
            fields,
            entrance,
            payload,
            companionsOf(r.program, read, passed),
          )
        : describeCall(r, origin, api, payload),
    entrances,
    tier:
      isRemote || origin.saved ? ofRemote : channel.rank === Rank.Library ? 'parameter' : ofOthers,
    isRemote,
    reach: isLocal ? 'local' : access,
    readIn: r.program.owner(read.node),
    readAt: facts.find(({ path }) => path.length === 0)?.node ?? read.node,
    isDispatched: facts.some(
      ({ move, site = NONE }) => move === 'argument' && r.calls.targets.get(site).length > 1,
    ),
    joins: joinsOf(r.program, facts),
    keptAt: keeperOf(r.program, facts),
    firstCall: facts.find(({ move }) => move === 'argument')?.site,
    questions,
  };
}
