import {
  memoized,
  type Claim,
  type Gap,
  type Hypothesis,
  type TraceStep,
} from '@bug-hunter/contracts/internal';
import type { Analysis } from './analysis.js';
import { Confidence, evidenceOf } from './evidence/confidence.js';
import { entrancesOf, refOf } from './evidence/entry-points.js';
import { retellings } from './evidence/every-source.js';
import { placeOf, type Lead } from './evidence/lead.js';
import { severityAt } from './evidence/reach-of-flow.js';
import { withRepeats } from './evidence/repeats.js';
import { evidenceText } from './evidence/wording.js';
import { MultiMap } from './program/multi-map.js';
import type { Entrance } from './resolve/entrances.js';
import type { RuleContext } from './rule-context.js';
import type { RuleDescription } from './rule-description.js';

/** A bug in middleware has every route. */
const MAX_ENTRY_POINTS = 20;

const reference = ({ location }: TraceStep): string => `${location.file}:${location.startLine}`;

const idOf = (rule: RuleDescription, step: TraceStep): string => `${rule.id}:${placeOf(step)}`;

/** A victim's browser sends the request with the victim's rights, but the attacker stores input. */
const reachOf = (rule: RuleDescription, { reach, saved }: Lead): Claim['reach'] =>
  rule.throughVictim && !saved ? undefined : reach;

/** Turns leads into claims or hypotheses, and keeps the gaps. */
export class Findings {
  /** The values that a claim shows an entry point's input to reach. */
  readonly proven: MultiMap<Entrance, number> = new MultiMap();
  private readonly claims: Map<string, Claim> = new Map();
  private readonly bySource: Map<string, Claim[]> = new Map();
  private readonly hypotheses: Map<string, Hypothesis> = new Map();
  private readonly gaps: Map<string, Gap> = new Map();
  private readonly confidence = memoized(
    (): Confidence => new Confidence(this.cx.options.language),
  );

  constructor(
    private readonly cx: Pick<RuleContext, 'r' | 'locator' | 'options' | 'inScope' | 'liveness'>,
  ) {}

  /** Records a lead, once for each rule and place. */
  add(rule: RuleDescription, lead: Lead): void {
    const { r, locator, options, inScope, liveness } = this.cx;
    const { trace } = lead;
    const steps = lead.anchor ? [lead.anchor] : trace;
    const anchor = steps.findLast(({ location }) => inScope(location.file));
    if (!anchor || (r.program.isDead(lead.node) && !rule.needsNoRun)) return;
    const ofPlace = liveness.questionsAt(lead.node, rule, lead.tier);
    const questions = [...new Set([...(lead.questions ?? []), ...ofPlace])];
    const { location } = anchor;
    const id = idOf(rule, anchor);
    const isOwn = locator.file(lead.node) === location.file;
    const symbol = isOwn ? locator.symbol(lead.node) : undefined;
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
      const entrances = told.entrances ?? entrancesOf(r, [lead.node]);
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
        confidenceScore: this.confidence().score(rule.id, evidenceOf({ basis: told.tier, reach })),
        checked: lead.checked && [...lead.checked],
        suggestedFix: rule.alsoFor?.[options.language]?.help ?? rule.help,
      };
    };
    const all = options.everySource ? retellings(lead, locator, inScope) : undefined;
    const sources = all && { sources: all.map(({ source }) => source) };
    this.claims.set(id, { ...claimOf(lead), ...sources });
    if (all) {
      const each = all.map((told) => ({ ...claimOf(told), ...sources }));
      this.bySource.set(id, each);
    } else if (options.everySource && lead.told) this.bySource.set(id, []);
  }

  /** Whether a rule has a finding at the step. */
  has(rule: RuleDescription, step: TraceStep): boolean {
    return this.claims.has(idOf(rule, step));
  }

  /** A weak kind stays a finding for whoever has named its rule, or has one in a baseline. */
  private doubtAboutKind(rule: RuleDescription, lead: Lead, path: string): string | undefined {
    const { rules = {}, accepted = [] } = this.cx.options;
    const kind = { basis: lead.tier, reach: reachOf(rule, lead) };
    const doubt = rule.unproven
      ? `Can a caller who is not meant to get through here? To report all such routes, set the rule "${rule.id}" to true in the config.`
      : this.confidence().doubt(rule.id, evidenceOf(kind));
    if (doubt === undefined || rules[rule.id]) return undefined;
    const isAccepted = accepted.some(({ ruleId, file }) => ruleId === rule.id && file === path);
    return isAccepted ? undefined : doubt;
  }

  /** Records that a rule could not finish its work at `node`. */
  giveUp(rule: RuleDescription, node: number, why: string): void {
    const { file, startLine: line, startColumn } = this.cx.locator.locate(node);
    if (!this.cx.inScope(file)) return;
    this.gaps.set(`${rule.id}:${file}:${line}:${startColumn}`, {
      file,
      line,
      symbol: this.cx.locator.symbol(node),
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
    if (this.cx.inScope(file) && !this.gaps.has(id))
      this.gaps.set(id, { file, line, reason, detail, ...more });
  }

  /** The same for the file of `node`, where some work has run out of steps. */
  cutShort(node: number, detail: string, more?: Pick<Gap, 'cutsMap'>): void {
    const { file, startLine } = this.cx.locator.locate(node);
    this.giveUpOn(file, startLine, 'over-budget', detail, more);
  }

  all(): Pick<Analysis, 'claims' | 'bySource' | 'hypotheses' | 'gaps'> {
    const unclaimed = <T>(all: Map<string, T>): T[] =>
      [...all].filter(([id]) => !this.claims.has(id)).map(([, value]) => value);
    return {
      claims: withRepeats([...this.claims.values()]),
      bySource: this.bySource,
      hypotheses: unclaimed(this.hypotheses),
      gaps: unclaimed(this.gaps),
    };
  }
}
