import type { FactCard } from '@bug-hunter/contracts';
import type { Invalid } from '../role.js';
import { FINDINGS, hunterAnswerSchema, invalidShape, type BugReport } from './answers.js';
import { caseId, type Brief, type Docket, type ModelStep, type Round } from './docket.js';
import { section } from './marked-data.js';
import type { Quotations } from './quotations.js';
import type { Lead, PlacedClaim, Setting, Slice } from './setting.js';
import { around, joined, referenceTo, show, wholeFile } from './slices.js';

/** However much a Hunter keeps finding, the same code is not read more often than this. */
export const MOST_ROUNDS = 4;
const LEADS_PER_PART = 12;
const FURTHER_ROUND =
  'This code was hunted before, and the claims of that round are kept. Look for bugs that it missed, above all in functions with no claim. If there are none, answer with an empty list of findings.';

/** What one task of the Hunter reads. */
interface Part {
  slices: Slice[];
  leads: readonly Lead[];
}

/** One round of the Hunter over each part of a chunk that is not settled yet. */
export class HuntRound implements ModelStep {
  readonly name = 'hunter';
  readonly pieces = FINDINGS;

  constructor(
    private readonly round: number,
    private readonly setting: Setting,
    private readonly quotations: Quotations,
  ) {}

  subjects(docket: Docket): (string | undefined)[] {
    const parts = this.parts(docket);
    return parts.flatMap((_, part) => {
      const rounds = docket.rounds.filter((one) => one.part === part);
      if (rounds.length !== this.round - 1 || this.isSettled(rounds)) return [];
      const names = [
        ...(parts.length > 1 ? [`part-${part + 1}`] : []),
        ...(this.round > 1 ? [`round-${this.round}`] : []),
      ];
      return [names.join('-') || undefined];
    });
  }

  apply(docket: Docket, answer: unknown, subject: string | undefined): Docket | Invalid {
    const { data, error } = hunterAnswerSchema.safeParse(answer);
    if (error) return invalidShape(error);
    const part = partOf(subject);
    const shown = this.parts(docket)[part]?.slices ?? [];
    const results = data.findings.map((one, at) => this.place(one, shown, `findings.${at}`));
    const faults = results.filter((result) => 'invalid' in result);
    if (faults[0]) return { ...faults[0], invalid: faults.map((one) => one.invalid).join('; ') };

    const claims = results.flatMap((result) => ('invalid' in result ? [] : [result]));
    const next = claims.reduce((sum, claim) => this.admit(sum, claim), docket);
    const fresh = next.cases.slice(docket.cases.length);
    const { confidenceThreshold } = this.setting.policy.budgetPolicy;
    const confident = fresh.filter(({ claim }) => claim.confidenceScore >= confidenceThreshold);
    const round = { part, fresh: fresh.length, confident: confident.length };
    const factCard = withFacts(docket.factCard as FactCard | undefined, data.facts);
    return { ...next, factCard, rounds: [...docket.rounds, round] };
  }

  brief(docket: Docket, subject: string | undefined, context: readonly Slice[]): Brief {
    const { library, depth, policy } = this.setting;
    const { slices = [], leads = [] } = this.parts(docket)[partOf(subject)] ?? {};
    const beside = joined(library, context).filter(
      ({ file }) => !docket.chunk.files.includes(file),
    );
    const known = docket.cases.map(({ claim }) => claim).filter((one) => isIn(slices, placed(one)));
    const own = slices.filter(({ file }) => docket.chunk.files.includes(file));
    const others = [...slices.filter((slice) => !own.includes(slice)), ...beside];
    const task =
      depth === 'findings'
        ? 'Decide each lead. Report those that are real bugs, and nothing else.'
        : 'Find the bugs in the code under review. Start with the leads, if there are any.';
    return {
      sections: [
        ...section(
          'Code under review',
          own.map((slice) => show(library, slice, depth === 'full' ? 'subject' : 'context')),
        ),
        ...section(
          'Context: report no bugs in it',
          others.map((slice) => show(library, slice, 'context')),
        ),
        ...section('Leads: unproven', list(leads.map(({ text }) => text))),
        ...section(
          'Already reported: do not repeat these',
          list(known.map(({ file, lines, claim }) => `${file}:${lines} ${claim}`)),
        ),
        this.round > 1 ? FURTHER_ROUND : task,
      ],
      shown: [...slices, ...beside],
      doubtful: known.some(
        (one) => !one.ruleId && one.confidenceScore < policy.budgetPolicy.confidenceThreshold,
      ),
    };
  }

  /** The empty list before the first round counts as a result, so clean code is read once. */
  private isSettled(rounds: readonly Round[]): boolean {
    if (rounds.length === 0) return false;
    if (this.setting.depth === 'findings') return true;
    const { stableRounds, maximumNoProgressRounds } = this.setting.policy.earlyStop;
    const equalResults = rounds.length - rounds.findLastIndex(({ fresh }) => fresh > 0);
    const idle = rounds.filter(({ confident }) => confident === 0).length;
    return equalResults >= stableRounds || idle >= maximumNoProgressRounds;
  }

  private parts({ chunk }: Docket): Part[] {
    const { library, depth } = this.setting;
    const leads = this.setting.leads(chunk.id);
    if (depth === 'findings') {
      const placedLeads = leads.filter(({ places }) => places.length > 0);
      return Array.from({ length: Math.ceil(placedLeads.length / LEADS_PER_PART) }, (_, at) => {
        const some = placedLeads.slice(at * LEADS_PER_PART, (at + 1) * LEADS_PER_PART);
        const slices = some.flatMap(({ places }) =>
          places.map((place, step) => around(library, place, step === 0 ? 60 : 12)),
        );
        return { slices: joined(library, slices), leads: some };
      });
    }
    const cut = this.setting.slices(chunk.id);
    if (cut.length === 0) return [{ slices: chunk.files.map((f) => wholeFile(library, f)), leads }];
    return cut.map((slice) => ({
      slices: [slice],
      leads: leads.filter(({ places: [at] }) => at?.file !== slice.file || isIn([slice], at)),
    }));
  }

  private place(report: BugReport, shown: readonly Slice[], field: string): PlacedClaim | Invalid {
    const at = this.quotations.only(report, shown, `${field}.quote`);
    if ('invalid' in at) return at;
    const references: string[] = [];
    for (const [index, quotation] of report.related.entries()) {
      const place = this.quotations.first(quotation, `${field}.related.${index}`);
      if ('invalid' in place) return place;
      references.push(referenceTo(place));
    }
    const { library } = this.setting;
    const { file, start, end } = at;
    const text = library.text(file);
    const location = {
      file,
      startLine: start,
      startColumn: Math.max(0, text?.line(start).search(/\S/) ?? 0) + 1,
      endLine: end,
      endColumn: (text?.line(end).trimEnd().length ?? 0) + 1,
    };
    const enclosing = library
      .symbols(file)
      .filter(({ lineStart, lineEnd }) => lineStart <= start && end <= lineEnd)
      .sort((a, b) => b.lineStart - a.lineStart)[0];
    const { category, severity, claim, runtimeTrigger, stride, cwe } = report;
    const fields = {
      ...{ file, location, category, severity, claim, runtimeTrigger },
      lines: referenceTo(at).slice(file.length + 1),
      symbol: enclosing?.qualifiedName,
      evidence: evidenceOf(report),
      crossReferences: references.length > 0 ? references : [referenceTo(at)],
      confidenceScore: report.confidence,
      stride: stride === 'N/A' ? undefined : stride,
      cwe: /^CWE-\d+$/.test(cwe) ? cwe : undefined,
    };
    if (category === 'security' && !(fields.cwe && fields.stride)) {
      return { invalid: `${field}: a security finding needs a cwe such as CWE-862, and a stride` };
    }
    return { ...fields, bugId: caseId(fields) };
  }

  /** A repeat opens no second case: the more confident wording stays, and references unite. */
  private admit(docket: Docket, claim: PlacedClaim): Docket {
    const twin = docket.cases.find(
      (one) => one.claim.file === claim.file && this.setting.isSameBug(one.claim, claim),
    );
    if (twin?.claim.ruleId !== undefined || !docket.chunk.files.includes(claim.file)) {
      return { ...docket, claims: [...docket.claims, claim] };
    }
    const opened = { id: claim.bugId, claim, challenges: [] };
    if (!twin) return { ...docket, cases: [...docket.cases, opened] };
    const best = claim.confidenceScore > twin.claim.confidenceScore ? opened : twin;
    const crossReferences = [...new Set([...twin.claim.crossReferences, ...claim.crossReferences])];
    const merged = { ...best, claim: { ...best.claim, crossReferences } };
    return { ...docket, cases: docket.cases.map((one) => (one === twin ? merged : one)) };
  }
}

function partOf(subject: string | undefined): number {
  return Number(/^part-(\d+)/.exec(subject ?? '')?.[1] ?? 1) - 1;
}

export function placed({ location }: PlacedClaim): Slice {
  return { file: location.file, start: location.startLine, end: location.endLine };
}

function isIn(slices: readonly Slice[], { file, start }: Slice): boolean {
  return slices.some((one) => one.file === file && one.start <= start && start <= one.end);
}

function list(items: readonly string[]): string[] {
  return items.length === 0 ? [] : [items.map((item) => `- ${item}`).join('\n')];
}

/** The ledger takes fenced blocks for quotes, so the reasoning may hold none. */
function evidenceOf({ quote, reasoning }: BugReport): string {
  const longest = (quote.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence, quote, fence, reasoning.replace(/`{3,}/g, '`')].join('\n').trimEnd();
}

function withFacts(card: FactCard | undefined, more: FactCard | undefined): FactCard | undefined {
  if (!card || !more) return card ?? more;
  const both = (key: keyof FactCard): FactCard['invariants'] => [
    ...new Set([...card[key], ...more[key]]),
  ];
  return {
    apiContracts: both('apiContracts'),
    authAssumptions: both('authAssumptions'),
    invariants: both('invariants'),
  };
}
