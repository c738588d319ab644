import { normalizePath, type FactCard, type StoredTask } from '@bug-hunter/contracts/internal';
import type { Invalid } from '../role.js';
import { FINDINGS, hunterAnswerSchema, invalidShape } from './answers.js';
import { placed, type Case, type Docket, type ModelStep, type Round } from './docket.js';
import type { TaskText } from './docket.js';
import { list, section } from './marked-data.js';
import type { NamedPart } from './parts.js';
import type { Sitting } from './sitting.js';
import type { Lead, PlacedClaim, Slice } from './setting.js';
import { isWithin, joined, placeOf, showByFile } from './slices.js';
import { definitions } from './tools.js';

/** However much a Hunter keeps pointing to, a part has no more rounds than this. */
export const MOST_ROUNDS = 4;
const [MOST_POINTED, MOST_POINTED_LINES] = [6, 300];
const NEAR = 15;

const ASKS: Readonly<Record<NamedPart['by'] | 'again', string>> = {
  file: 'Find the bugs in the code under review. Start with the leads, if there are any.',
  route:
    'Find the bugs in the code under review. Follow each entry point from its input and its caller to what it reads, changes and answers, and compare its checks with those of its siblings. Decide the leads, if there are any.',
  leads: 'Decide each lead. Report those that are real bugs, and nothing else.',
  again:
    'An earlier round pointed to this code, and its claims are kept. Find the bugs that it missed. If there are none, answer with an empty list of findings.',
};

/** One round of the Hunter over each part of a chunk that is not settled yet. */
export class HuntRound implements ModelStep {
  readonly name = 'hunter';
  readonly pieces = FINDINGS;

  constructor(
    private readonly round: number,
    private readonly sitting: Sitting,
  ) {}

  subjects(docket: Docket): (string | undefined)[] {
    return this.sitting
      .parts(docket.chunk)
      .filter((part) => this.isDue(docket, part))
      .map((part) => this.subjectOf(part));
  }

  apply(
    docket: Docket,
    answer: unknown,
    { subject, basis }: Pick<StoredTask, 'subject' | 'basis'>,
  ): Docket | Invalid {
    const { data, error } = hunterAnswerSchema.safeParse(answer);
    if (error) return invalidShape(error);
    const { name, slices, leads } = this.partOf(docket, subject);
    const cases = this.sitting.placing.cases(data.findings, slices);
    if ('invalid' in cases) return cases;

    const seen = [...new Set([...docket.seen, ...(basis?.reads ?? [])])];
    const claims = [...docket.cases, ...cases].map(({ claim }) => claim);
    const unreported = data.leads.flatMap(({ id, verdict, reason }) => {
      const lead = leads[id - 1];
      const isOpen = lead && verdict === 'bug' && !claims.some((one) => isAbout(one, lead));
      return isOpen ? this.sitting.placing.caseOf(lead, reason) : [];
    });
    const next = [...cases, ...unreported].reduce<Docket>((sum, one) => this.admit(sum, one), {
      ...docket,
      seen,
    });
    const fresh = next.cases.slice(docket.cases.length);
    const { confidenceThreshold } = this.sitting.setting.policy.budgetPolicy;
    const confident = fresh.filter(({ claim }) => claim.confidenceScore >= confidenceThreshold);
    const pointed = this.pointedTo(docket, data.readNext);
    const round = { part: name, confident: confident.length, next: pointed };
    const verdicts = data.leads.flatMap(({ id: number, ...verdict }) => {
      const id = leads[number - 1]?.id;
      return id === undefined ? [] : { id, ...verdict };
    });
    return {
      ...next,
      factCard: withFacts(docket.factCard as FactCard | undefined, data.facts),
      rounds: [...docket.rounds, { ...round, fresh: fresh.length + pointed.length }],
      verdicts: [...docket.verdicts, ...verdicts],
    };
  }

  text(docket: Docket, subject: string | undefined, context: readonly Slice[]): TaskText {
    const { setting, inScope } = this.sitting;
    const { library, policy } = setting;
    const { by, slices, leads, routes = [], siblings = [] } = this.partOf(docket, subject);
    const isByFile = by === 'file' && this.round === 1;
    const beside = joined(library, isByFile ? context : []).filter(
      ({ file }) => !docket.chunk.files.includes(file),
    );
    const known = docket.cases
      .map(({ claim }) => claim)
      .filter((one) => isWithin(slices, { ...placed(one), end: one.location.startLine }));
    const own = slices.filter(({ file }) => inScope(file));
    const others = [...slices.filter((slice) => !own.includes(slice)), ...beside];
    return {
      sections: [
        ...section('Entry points, with their inferred access', list(routes.map((r) => r.text))),
        ...section(
          'Code under review',
          showByFile(library, own, by === 'leads' ? 'context' : 'subject'),
        ),
        ...section('Context', showByFile(library, others, 'context')),
        ...section('What other routes check', list(siblings)),
        ...section('Leads: unproven', list(leads.map(({ text }, at) => `${at + 1}. ${text}`))),
        ...section(
          'Already reported: do not repeat these',
          list(known.map(({ file, lines, claim }) => `${file}:${lines} ${claim}`)),
        ),
        ASKS[this.round > 1 ? 'again' : by],
      ],
      shown: [...slices, ...beside],
      reviewed: isByFile ? undefined : own,
      doubtful: known.some(
        (one) => !one.ruleId && one.confidenceScore < policy.budgetPolicy.confidenceThreshold,
      ),
    };
  }

  private subjectOf({ name }: NamedPart): string | undefined {
    return [name, this.round > 1 && `round-${this.round}`].filter(Boolean).join('-') || undefined;
  }

  /** No code is hunted again: a further round reads only what the last one has pointed to. */
  private isDue({ chunk, rounds: all }: Docket, part: NamedPart): boolean {
    const rounds = all.filter((one) => one.part === part.name);
    const last = rounds.at(-1);
    if (rounds.length !== this.round - 1) return false;
    if (!last || this.sitting.wasAsked(chunk.id, this.name, this.subjectOf(part))) return true;
    return last.next.length > 0 && part.by !== 'leads' && !this.isSettled(rounds);
  }

  private isSettled(rounds: readonly Round[]): boolean {
    const { stableRounds, maximumNoProgressRounds } = this.sitting.setting.policy.earlyStop;
    const equalResults = rounds.length - rounds.findLastIndex(({ fresh }) => fresh > 0);
    const idle = rounds.filter(({ confident }) => confident === 0).length;
    return equalResults >= stableRounds || idle >= maximumNoProgressRounds;
  }

  private partOf(docket: Docket, subject: string | undefined): NamedPart {
    const parts = this.sitting.parts(docket.chunk);
    const part = parts.find((one) => this.subjectOf(one) === subject);
    if (!part) return { name: '', by: 'leads', slices: [], leads: [] };
    const next = docket.rounds.filter((one) => one.part === part.name)[this.round - 2]?.next ?? [];
    return next.length > 0 ? { name: part.name, by: part.by, slices: [...next], leads: [] } : part;
  }

  /** The functions of these that no Hunter has been or will be given. */
  private pointedTo(docket: Docket, named: readonly { file: string; symbol: string }[]): Slice[] {
    const { library } = this.sitting.setting;
    const earlier = docket.rounds.flatMap(({ next }) => next);
    const found = named
      .flatMap(({ file, symbol }) => definitions(library, normalizePath(file), symbol))
      .filter((one) => !this.sitting.isHunted(one) && !isWithin(earlier, one))
      .slice(0, MOST_POINTED)
      .map((one) => ({ ...one, end: Math.min(one.end, one.start + MOST_POINTED_LINES) }));
    return joined(library, found);
  }

  /** A repeat opens no second case: the more confident wording stays, and references unite. */
  private admit(docket: Docket, opened: Case): Docket {
    const { claim, repeats = [] } = opened;
    const twin = docket.cases.find(
      (one) => one.claim.file === claim.file && this.sitting.setting.isSameBug(one.claim, claim),
    );
    const isAssigned = [...docket.chunk.files, ...docket.seen].includes(claim.file);
    if (twin?.claim.ruleId !== undefined || !isAssigned) {
      const passed = { ...docket, claims: [...docket.claims, claim] };
      const [other, ...rest] = repeats;
      if (!other) return passed;
      return this.admit(passed, { id: other.bugId, claim: other, repeats: rest, challenges: [] });
    }
    if (!twin) return { ...docket, cases: [...docket.cases, opened] };
    const best = claim.confidenceScore > twin.claim.confidenceScore ? opened : twin;
    const crossReferences = [...new Set([...twin.claim.crossReferences, ...claim.crossReferences])];
    const merged = {
      ...best,
      claim: { ...best.claim, crossReferences },
      repeats: [...(twin.repeats ?? []), ...repeats],
    };
    return { ...docket, cases: docket.cases.map((one) => (one === twin ? merged : one)) };
  }
}

/** A Hunter may quote or cite a line near any step of a lead. */
function isAbout(claim: PlacedClaim, { places }: Lead): boolean {
  const cited = [placed(claim), ...claim.crossReferences.map(placeOf)];
  return cited.some(({ file, start, end }) =>
    places.some((at) => at.file === file && at.start - NEAR <= end && start <= at.end + NEAR),
  );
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
