import { setImmediate } from 'node:timers/promises';
import { NONE } from '@bug-hunter/code-index/internal';
import type { AccessPolicy } from '@bug-hunter/contracts';
import type { Claim, EntryPoint, Gap, Hypothesis, TraceStep } from '@bug-hunter/contracts';
import { groupBy } from '@bug-hunter/contracts/internal';
import { Siblings } from './access/siblings.js';
import { Guards } from './checks/guards.js';
import { blindGaps } from './evidence/blind-gaps.js';
import { Confidence, evidenceOf } from './evidence/confidence.js';
import { describeEntrance, entrancesOf, refOf } from './evidence/entry-points.js';
import { retellings } from './evidence/every-source.js';
import { tellFlow, type FlowStory } from './evidence/flow-story.js';
import type { Lead } from './evidence/lead.js';
import type { Locator } from './evidence/locator.js';
import { outlineOf, type Outline } from './evidence/outline.js';
import { evidenceText } from './evidence/wording.js';
import { mostExposed, severityAt } from './evidence/reach-of-flow.js';
import { withRepeats } from './evidence/repeats.js';
import { tellStored } from './evidence/stored-story.js';
import type { Patterns } from './regex/patterns.js';
import type { OtherFiles } from './map/framework.js';
import { MultiMap } from './program/multi-map.js';
import { Liveness } from './reach/liveness.js';
import { Reach } from './reach/reach.js';
import type { PackageInfo } from './resolve/conventions.js';
import type { Entrance } from './resolve/entrances.js';
import type { Sink } from './resolve/library-uses.js';
import type { Resolution } from './resolve/resolution.js';
import type { RowMistake } from './row-mistakes.js';
import type { RuleDescription } from './rule-description.js';
import { Stores } from './stores/stores.js';
import { ForeignFiles } from './taint/foreign-files.js';
import { ExchangeWrites } from './taint/moved-input.js';
import type { Policy } from './taint/policy.js';
import { STEP_BUDGET, Search } from './taint/search.js';
import { StoredInput } from './taint/stored-input.js';
import type { Flow } from './taint/tracer.js';
import { Schemas } from './validation/parses.js';

const CALLS_BETWEEN_PAUSES = 64;
/** After this many searches of a rule have run out in one file, it is a tangle, such as a widget library. */
const FULL_SEARCHES = 3;
const SHORT_BUDGET = 1_000;
/** A bug in middleware has every route. */
const MAX_ENTRY_POINTS = 20;

export interface Analysis {
  claims: Claim[];
  /** By `bugId`: a claim told from each of its `sources`, in their order. Empty for too many. */
  bySource: ReadonlyMap<string, readonly Claim[]>;
  hypotheses: Hypothesis[];
  gaps: Gap[];
  /** Where input is lost, one for each cause. Unlike `gaps`, they leave no file limited. */
  blindGaps: Gap[];
  /** Those whose handler is in scope, in the order in which the application adds them. */
  entryPoints: EntryPoint[];
  /** One for each language, when they were asked for. */
  outlines: Outline[];
  /** The members that the rows of `models` seek in the repository's code, and that it lacks. */
  rowMistakes: RowMistake[];
  /** The patterns of the access policy that match an entry point. */
  matchedPatterns: string[];
  /** By path: the text to quote from, for each file that gives a library a secret. */
  concealed: ReadonlyMap<string, string>;
}

/** A store for results that depend only on their key. It may forget any of them. */
export interface Memo {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

export interface HuntOptions {
  language: string;
  files: OtherFiles;
  outline?: boolean | undefined;
  packages?: readonly PackageInfo[] | undefined;
  scope?: ((path: string) => boolean) | undefined;
  rules?: Readonly<Record<string, boolean>> | undefined;
  accepted?: readonly { ruleId?: string | undefined; file: string }[] | undefined;
  access?: AccessPolicy | undefined;
  everySource?: boolean | undefined;
  memo?: Memo | undefined;
  signal?: AbortSignal | undefined;
}

/** The fields `steps` of a value, at a sink of this variety. */
interface Target {
  node: number;
  steps?: readonly number[];
  variety?: string | undefined;
}

const reference = ({ location }: TraceStep): string => `${location.file}:${location.startLine}`;

const idOf = (rule: RuleDescription, step: TraceStep): string =>
  `${rule.id}:${reference(step)}:${step.location.startColumn}`;

/** A victim's browser sends the request with the victim's rights, but the attacker stores input. */
const reachOf = (rule: RuleDescription, { reach, saved }: Lead): Claim['reach'] =>
  rule.throughVictim && !saved ? undefined : reach;

/** What rules search with and report to. */
export class Hunt {
  readonly files: OtherFiles;
  readonly inScope: (path: string) => boolean;
  readonly memo: Memo;
  readonly access: AccessPolicy;
  readonly guards: Guards;
  readonly patterns: Patterns;
  readonly liveness: Liveness;
  readonly siblings: Siblings;

  private readonly claims: Map<string, Claim> = new Map();
  private readonly bySource: Map<string, Claim[]> = new Map();
  private readonly hypotheses: Map<string, Hypothesis> = new Map();
  private readonly gaps: Map<string, Gap> = new Map();
  /** The values that a claim shows an entry point's input to reach. */
  private readonly proven: MultiMap<Entrance, number> = new MultiMap();
  /** By rule and file. */
  private readonly exhausted: Map<string, number> = new Map();
  private readonly confidence: Confidence = new Confidence();
  private readonly schemas: Schemas;
  private readonly writes: ExchangeWrites;
  private readonly foreign: ForeignFiles;
  private knownStores: Stores | undefined;
  private running: RuleDescription | undefined;
  private calls: number = 0;

  constructor(
    readonly r: Resolution,
    readonly locator: Locator,
    private readonly options: HuntOptions,
  ) {
    this.files = options.files;
    this.inScope = options.scope ?? ((): boolean => true);
    this.memo = options.memo ?? new Map();
    this.access = options.access ?? {};
    this.schemas = new Schemas(r);
    this.guards = new Guards(r, this.schemas.parses.all);
    this.writes = new ExchangeWrites(r);
    this.foreign = new ForeignFiles(r, (policy) => this.search(policy));
    this.patterns = r.patterns;
    this.siblings = new Siblings(r);
    this.liveness = new Liveness(r, options.files);
  }

  async run(rule: RuleDescription & { hunt(hunt: Hunt): Promise<void> | void }): Promise<void> {
    this.running = rule;
    await rule.hunt(this);
  }

  search(policy: Policy): Search {
    const giveUp = (node: number): void => this.giveUpSearch(node);
    return new Search(
      this.r,
      this.guards,
      this.patterns,
      this.liveness.narrow(this.foreign.narrow(policy)),
      this.schemas,
      this.writes,
      giveUp,
    );
  }

  /** Ask once the entry points are known. */
  get stores(): Stores {
    return (this.knownStores ??= new Stores(this.r, this.files));
  }

  /** Follows a request through each entry point, for `siblings`. Ask once they are known. */
  async learnSiblings(): Promise<void> {
    await this.siblings.learn(
      () => this.stores.operations,
      this.schemas.parses,
      () => this.pause(),
    );
  }

  /** What stores hold under a policy. Its `extended` policy finds that too. */
  storedInput(policy: Policy): StoredInput {
    return new StoredInput(this.r, this.stores, policy, (plain) => this.search(plain));
  }

  /** A flow into a value, certain or not. A search that runs out of steps is recorded as a gap. */
  flowInto(search: Search, { node, steps, variety }: Target): Flow | undefined {
    if (this.r.program.isDead(node)) return undefined;
    const place = `${this.running?.id} ${this.locator.file(node)}`;
    const failures = this.exhausted.get(place) ?? 0;
    const budget = failures < FULL_SEARCHES ? STEP_BUDGET : SHORT_BUDGET;
    const { flow, exhausted } = search.any(node, steps, variety, budget);
    if (exhausted) {
      this.exhausted.set(place, failures + 1);
      this.giveUpSearch(node, budget);
    }
    return flow;
  }

  private giveUpSearch(node: number, budget: number = STEP_BUDGET): void {
    const why = `no source was found within ${budget} steps`;
    if (this.running) this.giveUp(this.running, node, why);
  }

  /** Lets signals in now and then, and throws when the analysis is to stop. */
  async pause(): Promise<void> {
    if (this.calls++ % CALLS_BETWEEN_PAUSES === 0) await setImmediate();
    this.options.signal?.throwIfAborted();
  }

  /** The lead for a flow into `node`. `reaches` completes "A query parameter …". */
  leadOf(
    flow: Flow,
    node: number,
    words: {
      reaches: string;
      note: string;
      payload: string;
    },
  ): Lead {
    const sink = this.locator.step('sink', node, words.note);
    const tell = (one: Flow): FlowStory => tellFlow(this.r, this.locator, one, sink, words.payload);
    let others: FlowStory[] | undefined;
    const siblings = (): FlowStory[] | undefined => (others ??= flow.siblings?.()?.map(tell));
    const first = tell(flow);
    const { saved } = flow.origin;
    const direct = this.running?.throughVictim || saved ? first : mostExposed(first, siblings);
    const story = saved ? tellStored(this.r, this.locator, saved, direct, words.payload) : direct;
    const told = saved ? undefined : { story, siblings };
    const checked = ['no guard or sanitizer on this path stops the trigger'];
    const questions = [...this.liveness.questionsOn(flow.origin), ...story.questions];
    return {
      ...story,
      questions,
      node,
      claim: `${story.subject} ${words.reaches}.`,
      checked,
      told,
      saved,
    };
  }

  /** The lead for a fault that lies in one expression. */
  leadAt(node: number, note: string, lead: Pick<Lead, 'claim' | 'trigger' | 'tier'>): Lead {
    return { ...lead, node, trace: [this.locator.step('sink', node, note)] };
  }

  /** Records a lead, once for each rule and place. */
  report(rule: RuleDescription, lead: Lead): void {
    const { trace } = lead;
    const steps = lead.anchor ? [lead.anchor] : trace;
    const anchor = steps.findLast(({ location }) => this.inScope(location.file));
    if (!anchor || (this.r.program.isDead(lead.node) && !rule.needsNoRun)) return;
    const ofPlace = this.liveness.questionsAt(lead.node, rule, lead.tier);
    const questions = [...new Set([...(lead.questions ?? []), ...ofPlace])];
    const { location } = anchor;
    const id = idOf(rule, anchor);
    const isOwn = this.locator.file(lead.node) === location.file;
    const symbol = isOwn ? this.locator.symbol(lead.node) : undefined;
    const severity = lead.severity ?? rule.severity;
    const further = lead.alsoReaches?.flatMap((other) => other.trace.slice(-1)) ?? [];
    const common = {
      ruleId: rule.id,
      file: location.file,
      lines: `${location.startLine}`,
      claim: lead.claim,
      crossReferences: [...new Set([...trace, ...further].map(reference))],
      trace,
    };
    const [question = this.doubtAboutKind(rule, lead, location.file)] = questions;
    if (question !== undefined) {
      const priority = Math.max(5, (severity === 'Critical' ? 90 : 75) - 15 * questions.length);
      const symbols = symbol === undefined ? [] : [symbol];
      if (!this.hypotheses.has(id))
        this.hypotheses.set(id, { ...common, id, question, priority, symbols });
      return;
    }
    if (this.claims.has(id)) return;
    const claimOf = (
      told: Pick<Lead, 'claim' | 'trace' | 'trigger' | 'tier' | 'entrances' | 'reach'>,
    ): Claim => {
      const entrances = told.entrances ?? entrancesOf(this.r, [lead.node]);
      if (entrances.length <= MAX_ENTRY_POINTS)
        for (const entrance of entrances) this.proven.add(entrance, lead.node);
      const reach = reachOf(rule, { ...lead, reach: told.reach });
      return {
        ...common,
        claim: told.claim,
        crossReferences: [...new Set([...told.trace, ...further].map(reference))],
        trace: told.trace,
        bugId: id,
        severity: severityAt(reach, severity),
        category: rule.category,
        stride: rule.stride,
        cwe: rule.cwe,
        location,
        symbol,
        evidence: evidenceText(told.trace, anchor),
        runtimeTrigger: told.trigger,
        ...(entrances.length > 0 && {
          entryPoints: entrances.slice(0, MAX_ENTRY_POINTS).map(refOf),
        }),
        ...(reach && { reach }),
        basis: told.tier,
        ...(lead.cause && { cause: `${rule.id}:${lead.cause}` }),
        confidenceScore: this.confidence.score(rule.id, evidenceOf({ basis: told.tier, reach })),
        checked: lead.checked && [...lead.checked],
        suggestedFix: rule.alsoFor?.[this.options.language]?.help ?? rule.help,
      };
    };
    const all = this.options.everySource ? retellings(lead, this.locator, this.inScope) : undefined;
    const sources = all && { sources: all.map(({ source }) => source) };
    this.claims.set(id, { ...claimOf(lead), ...sources });
    if (all) {
      const each = all.map((told) => ({ ...claimOf(told), ...sources }));
      this.bySource.set(id, each);
    } else if (this.options.everySource && lead.told) this.bySource.set(id, []);
  }

  /** Whether a rule has a finding at the step. */
  hasReported(rule: RuleDescription, step: TraceStep): boolean {
    return this.claims.has(idOf(rule, step));
  }

  /** A weak kind stays a finding for whoever has named its rule, or has one in a baseline. */
  private doubtAboutKind(rule: RuleDescription, lead: Lead, path: string): string | undefined {
    const { rules = {}, accepted = [] } = this.options;
    const kind = { basis: lead.tier, reach: reachOf(rule, lead) };
    const doubt = rule.unproven
      ? `Can a caller who is not meant to get through here? To report all such routes, set the rule "${rule.id}" to true in the config.`
      : this.confidence.doubt(rule.id, evidenceOf(kind));
    if (doubt === undefined || rules[rule.id]) return undefined;
    const isAccepted = accepted.some(({ ruleId, file }) => ruleId === rule.id && file === path);
    return isAccepted ? undefined : doubt;
  }

  /** Reports the first lead of each group in a file, with the others as further places of its bug. */
  reportGroups(rule: RuleDescription, leads: readonly (Lead & { group: string })[]): void {
    // A lead that is in doubt, or that cannot run, must not stand for the others.
    const groups = groupBy(leads, ({ node, group, questions = [] }) =>
      [this.locator.file(node), group, questions.length > 0, this.r.program.isDead(node)].join(),
    );
    for (const [first, ...alsoReaches] of groups.values()) {
      if (first) this.report(rule, { ...first, alsoReaches });
    }
  }

  /** Records that a rule could not finish its work at `node`. */
  giveUp(rule: RuleDescription, node: number, why: string): void {
    const { file, startLine: line, startColumn } = this.locator.locate(node);
    if (!this.inScope(file)) return;
    this.gaps.set(`${rule.id}:${file}:${line}:${startColumn}`, {
      file,
      line,
      symbol: this.locator.symbol(node),
      reason: 'over-budget',
      detail: `${rule.id}: ${why}`,
    });
  }

  /** Records, once for each reason, that a file that is no module was read only in part. */
  giveUpOn(
    file: string,
    line: number,
    reason: Gap['reason'],
    detail: string,
    more: Pick<Gap, 'cutsMap'> = {},
  ): void {
    const id = `${reason}:${file}`;
    if (this.inScope(file) && !this.gaps.has(id))
      this.gaps.set(id, { file, line, reason, detail, ...more });
  }

  /** `sinks` are the dangerous calls to list for each entry point. */
  results(sinks: readonly Sink[]): Omit<Analysis, 'rowMistakes' | 'matchedPatterns'> {
    const { r, locator, options } = this;
    const known = {
      parses: this.schemas.parses,
      exchanges: this.writes,
      operations: this.stores.operations,
    };
    const reach = new Reach(r, { ...known, packages: options.packages ?? [] }, sinks);
    if (reach.spread.unfinished) {
      const { file, startLine } = locator.locate(reach.spread.unfinished.node);
      this.giveUpOn(file, startLine, 'over-budget', 'Input spreads too far to list all its gaps.');
    }
    const listed = r.entrances.all
      .filter(({ handler, site }) => this.inScope(locator.file(handler === NONE ? site : handler)))
      .map((entrance) => ({ entrance, reached: reach.of(entrance, this.proven.get(entrance)) }));
    const described = listed.map(({ entrance, reached }) => ({
      entrance,
      entryPoint: describeEntrance(r, locator, entrance, reached, this.siblings.of(entrance)),
    }));
    const unclaimed = <T>(all: Map<string, T>): T[] =>
      [...all].filter(([id]) => !this.claims.has(id)).map(([, value]) => value);
    return {
      claims: withRepeats([...this.claims.values()]),
      bySource: this.bySource,
      hypotheses: unclaimed(this.hypotheses),
      gaps: unclaimed(this.gaps),
      blindGaps: blindGaps(
        reach.blindSpots.filter(({ node }) => this.inScope(locator.file(node))),
        listed.map(({ reached }) => reached.blindSpots),
        { locator, language: options.language },
      ),
      entryPoints: described.map(({ entryPoint }) => entryPoint),
      outlines: options.outline ? [outlineOf(r, locator, described, sinks)] : [],
      concealed: this.locator.concealed,
    };
  }
}
