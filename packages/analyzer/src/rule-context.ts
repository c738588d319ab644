import { setImmediate } from 'node:timers/promises';
import { groupBy, type AccessPolicy } from '@bug-hunter/contracts/internal';
import { Siblings } from './access/siblings.js';
import type { AnalyzeOptions, Memo } from './analyze.js';
import { Guards } from './checks/guards.js';
import { tellFlow, type FlowStory } from './evidence/flow-story.js';
import type { Lead } from './evidence/lead.js';
import { Locator } from './evidence/locator.js';
import { mostExposed } from './evidence/reach-of-flow.js';
import { tellStored } from './evidence/stored-story.js';
import { Findings } from './findings.js';
import type { OtherFiles } from './program/other-files.js';
import { Liveness } from './reach/liveness.js';
import type { Resolution } from './resolve/resolution.js';
import type { RuleDescription } from './rule-description.js';
import type { Rule } from './rules/rule.js';
import { Stores } from './stores/stores.js';
import { ForeignFiles } from './taint/foreign-files.js';
import { ExchangeWrites } from './taint/moved-input.js';
import type { Policy } from './taint/policy.js';
import { STEP_BUDGET, Search } from './taint/search.js';
import { StoredInput } from './taint/stored-input.js';
import type { Flow } from './taint/tracer.js';
import { Parses } from './validation/parses.js';

const CALLS_BETWEEN_PAUSES = 64;
/** After this many searches of a rule have run out in one file, it is a tangle, such as a widget library. */
const FULL_SEARCHES = 3;
const SHORT_BUDGET = 1_000;

/** The options of an analysis, for the modules of one language. */
type Options = AnalyzeOptions & { language: string; files: OtherFiles };

/** `reaches` completes "A query parameter …", and `note` stands at the sink. */
export type Words = Record<'reaches' | 'note' | 'payload', string>;

type Fault = Pick<Lead, 'claim' | 'trigger'> & Partial<Pick<Lead, 'tier' | 'questions'>>;

/** The fields `steps` of a value, at a sink of this variety. */
interface Target {
  node: number;
  steps?: readonly number[];
  variety?: string | undefined;
}

/** What rules search with and report to. */
export class RuleContext {
  readonly files: OtherFiles;
  readonly inScope: (path: string) => boolean;
  readonly memo: Memo;
  readonly access: AccessPolicy;
  readonly guards: Guards;
  readonly liveness: Liveness;
  readonly siblings: Siblings;
  readonly parses: Parses;
  readonly writes: ExchangeWrites;
  readonly locator: Locator;
  readonly findings: Findings = new Findings(this);

  /** By rule and file. */
  private readonly exhausted: Map<string, number> = new Map();
  private readonly foreign: ForeignFiles;
  private knownStores: Stores | undefined;
  private running: RuleDescription | undefined;
  private calls: number = 0;

  constructor(
    readonly r: Resolution,
    readonly options: Options,
  ) {
    this.files = options.files;
    this.locator = new Locator(
      r.program,
      (path) => options.readText(path) || this.files.read(path),
    );
    this.inScope = options.scope ?? ((): boolean => true);
    this.memo = options.memo ?? new Map();
    this.access = options.access ?? {};
    this.parses = new Parses(r);
    this.guards = new Guards(r, this.parses.all);
    this.writes = new ExchangeWrites(r);
    this.foreign = new ForeignFiles(r, (policy) => this.search(policy));
    this.siblings = new Siblings(r);
    this.liveness = new Liveness(r, options.files);
  }

  async run(rule: Rule): Promise<void> {
    this.running = rule;
    await rule.run(this);
  }

  search(policy: Policy): Search {
    const giveUp = (node: number): void => this.giveUpSearch(node);
    return new Search(
      this.r,
      this.guards,
      this.liveness.narrow(this.foreign.narrow(policy)),
      this.parses,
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
      this.parses,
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
    this.giveUp(node, `no source was found within ${budget} steps`);
  }

  /** Lets signals in now and then, and throws when the analysis is to stop. */
  async pause(): Promise<void> {
    if (this.calls++ % CALLS_BETWEEN_PAUSES === 0) await setImmediate();
    this.options.signal?.throwIfAborted();
  }

  /** The lead for a flow into `node`. */
  leadOf(flow: Flow, node: number, words: Words): Lead {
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

  /** Reports a flow into the target, if there is one. */
  async reportFlow(search: Search, target: Target, words: Words): Promise<void> {
    await this.pause();
    const flow = this.flowInto(search, target);
    if (flow) this.report(this.leadOf(flow, target.node, words));
  }

  /** The lead for a fault that lies in one expression. Its tier is `structural` by default. */
  leadAt(node: number, note: string, fault: Fault): Lead {
    return { tier: 'structural', ...fault, node, trace: [this.locator.step('sink', node, note)] };
  }

  reportAt(node: number, note: string, fault: Fault): void {
    this.report(this.leadAt(node, note, fault));
  }

  /** Records a lead of the running rule, or of a variant of it. */
  report(lead: Lead, rule: RuleDescription | undefined = this.running): void {
    if (!rule) throw new Error('Only a running rule can report.');
    this.findings.add(rule, lead);
  }

  /** Reports the first lead of each group in a file, with the others as further places of its bug. */
  reportGroups(leads: readonly (Lead & { group: string })[]): void {
    // A lead that is in doubt, or that cannot run, must not stand for the others.
    const groups = groupBy(leads, ({ node, group, questions = [] }) =>
      [this.locator.file(node), group, questions.length > 0, this.r.program.isDead(node)].join(),
    );
    for (const [first, ...alsoReaches] of groups.values()) {
      if (first) this.report({ ...first, alsoReaches });
    }
  }

  /** Records that the running rule, if any, could not finish its work at `node`. */
  giveUp(node: number, why: string): void {
    if (this.running) this.findings.giveUp(this.running, node, why);
  }
}
