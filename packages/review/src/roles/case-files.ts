import { compareText } from '@bug-hunter/contracts/internal';
import type { ReviewChunk } from '../ledger.js';
import { placed, type Case, type TaskText } from './docket.js';
import { list, section } from './marked-data.js';
import { FULL_ANALYSIS } from './prompts.js';
import { describeOpinion, isDisputed, needsFullAnalysis } from './rulings.js';
import type { PlacedClaim, Route, Slice } from './setting.js';
import type { Sitting } from './sitting.js';
import { around, clip, isWithin, joined, linesOf, placeOf, referenceTo } from './slices.js';
import { showByFile } from './slices.js';

const MOST_PLACES = 10;
const [MOST_NAMED, MOST_ROUTES] = [3, 3];
/** An answer on more claims may not fit a model's output. */
const MOST_CLAIMS = 20;
/** Code has more characters to a token than this, so a group keeps to the budget of a chunk. */
const CHARACTERS_PER_TOKEN = 3;

/** What a judge is shown of claims. `evidence` holds the Hunter's reasoning, and is never shown. */
export class CaseFiles {
  private readonly grouped = new Map<string, string[][]>();

  constructor(private readonly sitting: Sitting) {}

  /** Neighbours share a group, so that their code is sent once. Only the claims decide the groups. */
  groups(chunk: ReviewChunk, cases: readonly Case[]): Case[][] {
    const key = JSON.stringify(cases.map(({ claim, repeats }) => [claim, repeats]));
    const ids = this.grouped.get(key) ?? this.pack(chunk, cases).map((g) => g.map(({ id }) => id));
    this.grouped.set(key, ids);
    return ids.map((group) => group.flatMap((id) => cases.find((one) => one.id === id) ?? []));
  }

  text(chunk: ReviewChunk, cases: readonly Case[]): TaskText {
    const { library, policy } = this.sitting.setting;
    const counters = cases
      .flatMap(({ challenges }) => challenges.flatMap(({ counterEvidence }) => counterEvidence))
      .slice(0, MOST_PLACES * cases.length)
      .map((place) => around(library, place, this.reach.far));
    const wanted = [...cases.flatMap((one) => this.codeOf(chunk, one)), ...counters];
    const shown = joined(
      library,
      wanted.filter((slice) => !isWithin(this.sitting.briefed(chunk), slice)),
    );
    const routes = new Set(cases.flatMap(({ claim }) => this.routesOf(chunk, claim)));
    const abusable = cases.flatMap(({ claim }, at) => (needsFullAnalysis(claim) ? at + 1 : []));
    return {
      sections: [
        ...section(
          'Entry points, with their inferred access',
          list([...routes].map((r) => r.text)),
        ),
        ...section('Code', showByFile(library, shown, 'context')),
        ...section('Claims', [cases.map((one, at) => this.statementOf(one, at + 1)).join('\n\n')]),
        ...abusable.map((number) => `Claim ${number} ${FULL_ANALYSIS}`),
      ],
      shown,
      claims: cases.length,
      doubtful: cases.some(
        (one) =>
          isDisputed(one) || one.claim.confidenceScore < policy.budgetPolicy.confidenceThreshold,
      ),
    };
  }

  /** The most lines to show around a claim, and around what it cites. */
  private get reach(): { near: number; far: number } {
    return this.sitting.setting.depth === 'findings'
      ? { near: 60, far: 12 }
      : { near: 150, far: 45 };
  }

  private pack(chunk: ReviewChunk, cases: readonly Case[]): Case[][] {
    const { library, policy } = this.sitting.setting;
    const room = (policy.budgetPolicy.maxSourceTokens ?? Infinity) * CHARACTERS_PER_TOKEN;
    const ordered = cases.toSorted(
      ({ claim: a }, { claim: b }) =>
        compareText(a.file, b.file) || a.location.startLine - b.location.startLine,
    );
    const groups: Case[][] = [];
    let slices: Slice[] = [];
    for (const one of ordered) {
      const own = this.codeOf(chunk, one);
      const last = groups.at(-1);
      slices = joined(library, [...slices, ...own]);
      if (last && last.length < MOST_CLAIMS && this.sizeOf(slices) <= room) last.push(one);
      else {
        groups.push([one]);
        slices = own;
      }
    }
    return groups;
  }

  private codeOf(chunk: ReviewChunk, { claim, repeats = [] }: Case): Slice[] {
    const { library, depth } = this.sitting.setting;
    const { near, far } = this.reach;
    const steps = (claim.trace ?? []).map(({ location }) => placed({ ...claim, location }));
    const cited = steps.length > 0 ? steps : claim.crossReferences.map(placeOf);
    const isHunters = claim.ruleId === undefined && depth !== 'findings';
    const [handler] = isHunters ? (this.routesOf(chunk, claim)[0]?.places ?? []) : [];
    return joined(library, [
      around(library, placed(claim), near),
      ...[...cited.slice(0, MOST_PLACES), ...repeats.map(placed)].map((place) =>
        around(library, place, far),
      ),
      ...(handler && handler.end - handler.start < near ? [handler] : []),
      ...(isHunters ? this.namedIn(claim) : []),
    ]);
  }

  /** The routes that run a claim's code, first those whose handler holds it or what it cites. */
  private routesOf(chunk: ReviewChunk, claim: PlacedClaim): Route[] {
    const at = placed(claim);
    const cited = [at, ...claim.crossReferences.map(placeOf)];
    const isCited = ({ places }: Route): boolean =>
      cited.some((place) => isWithin(places.slice(0, 1), place));
    return this.sitting
      .parts(chunk)
      .flatMap(({ routes = [] }) => routes)
      .filter(({ places }) => isWithin(places, at))
      .sort((a, b) => Number(isCited(b)) - Number(isCited(a)))
      .slice(0, MOST_ROUTES);
  }

  /** The functions of its own file that a claim names. A long name is least likely to be mere prose. */
  private namedIn({ file, claim, runtimeTrigger }: PlacedClaim): Slice[] {
    const words = new Set(`${claim} ${runtimeTrigger}`.match(/[\p{L}\p{N}_$]+/gu));
    return this.sitting.setting.library
      .symbols(file)
      .filter((one) => words.has(one.name) && one.lineEnd - one.lineStart < this.reach.near)
      .sort((a, b) => b.name.length - a.name.length)
      .slice(0, MOST_NAMED)
      .map(({ lineStart, lineEnd }) => ({ file, start: lineStart, end: lineEnd }));
  }

  private sizeOf(slices: readonly Slice[]): number {
    return showByFile(this.sitting.setting.library, slices, 'context').join('').length;
  }

  private statementOf({ claim, repeats = [], challenges }: Case, number: number): string {
    const at = placed(claim);
    const text = this.sitting.setting.library.text(at.file);
    const code = linesOf(text, { ...at, end: Math.min(at.end, at.start + 9) });
    return [
      `claim ${number}: ${claim.claim}`,
      `trigger: ${claim.runtimeTrigger}`,
      ...(claim.entryPoints ?? [])
        .slice(0, MOST_ROUTES)
        .map(({ kind, method = kind, path, access }) =>
          clip(`entry point (inferred access: ${access}): ${method} ${path}`),
        ),
      `kind: ${[claim.severity, claim.category, claim.cwe ?? []].flat().join(', ')}`,
      ...(repeats.length > 0
        ? [`also at: ${repeats.map(placed).map(referenceTo).join(', ')}`]
        : []),
      `at ${claim.file}:${claim.lines}:`,
      ...code.map((line) => clip(line)),
      ...challenges.map((one) => `the Skeptic said ${one.verdict}: ${describeOpinion(one)}`),
    ].join('\n');
  }
}
