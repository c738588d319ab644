import { compareText, type RiskTier } from '@bug-hunter/contracts/internal';
import type { Graph } from './graph.js';
import {
  parseRanges,
  parseReference,
  rangeOf,
  wordsOf,
  type RetrievalHypothesis,
} from './hypotheses.js';
import type { Slice } from './schema.js';

const SCORE = { mandatory: 100, symbol: 90, reference: 85, related: 80 } as const;
const HOP_COST: number = 8;
const BOUNDARY_BONUS: number = 8;
const RISK_BONUS: Readonly<Record<RiskTier, number>> = {
  critical: 30,
  high: 20,
  medium: 10,
  low: 2,
  'context-only': 0,
};

export interface Candidate {
  path: string;
  score: number;
  mandatory: boolean;
  /** Named by a hypothesis, not merely reached through imports. */
  direct: boolean;
  /** Required with no hint of which part matters, so it cannot be sliced. */
  whole: boolean;
  reasons: Set<string>;
  cited: Slice[];
  /** The symbols that hypotheses list, and all the words that they use. */
  named: Set<string>;
  words: Set<string>;
  /** Names called by the files that import this one. */
  called: Set<string>;
}

/** Every file worth reading, in the order of admission. */
export function findCandidates(
  graph: Graph,
  hypotheses: readonly RetrievalHypothesis[],
  mandatoryFiles: readonly string[],
  hops: number,
): Candidate[] {
  const pool = new Pool(graph);
  for (const path of mandatoryFiles) pool.add(path, SCORE.mandatory, 'mandatory file').whole = true;
  for (const [at, hypothesis] of hypotheses.entries()) {
    pool.seed(hypothesis, String(hypothesis.bugId ?? hypothesis.id ?? `hypothesis ${at + 1}`));
  }
  const seeds = [...pool.found.keys()].sort(compareText);
  pool.walk(seeds, 'dependency', hops);
  pool.walk(seeds, 'dependent', hops);

  for (const candidate of pool.found.values()) {
    const { riskHint, trustBoundaries = [] } = graph.files.get(candidate.path) ?? {};
    if (riskHint && RISK_BONUS[riskHint] > 0) {
      candidate.score += RISK_BONUS[riskHint];
      candidate.reasons.add(`${riskHint} risk`);
    }
    if (trustBoundaries.length > 0) {
      candidate.score += BOUNDARY_BONUS;
      candidate.reasons.add(`trust boundary: ${trustBoundaries.join(', ')}`);
    }
  }
  return [...pool.found.values()].sort(
    (a, b) =>
      Number(b.mandatory) - Number(a.mandatory) ||
      Number(b.direct) - Number(a.direct) ||
      b.score - a.score ||
      compareText(a.path, b.path),
  );
}

class Pool {
  readonly found = new Map<string, Candidate>();

  constructor(private readonly graph: Graph) {}

  add(given: string, score: number, reason: string): Candidate {
    const path = this.graph.pathOf(given);
    const candidate: Candidate = this.found.get(path) ?? {
      path,
      score,
      mandatory: false,
      direct: false,
      whole: false,
      reasons: new Set(),
      cited: [],
      named: new Set(),
      words: new Set(),
      called: new Set(),
    };
    this.found.set(path, candidate);
    candidate.score = Math.max(candidate.score, score);
    candidate.mandatory ||= score === SCORE.mandatory;
    candidate.direct ||= score >= SCORE.related;
    candidate.reasons.add(reason);
    return candidate;
  }

  seed(hypothesis: RetrievalHypothesis, id: string): void {
    const touched = new Set<Candidate>();
    const pointedAt = new Set<Candidate>();
    const required = new Set<Candidate>();
    const cite = (path: string, score: number, reason: string, ranges: Slice[]): void => {
      if (path === '') return;
      const candidate = this.add(path, score, reason);
      candidate.cited.push(...ranges);
      touched.add(candidate);
      if (ranges.length > 0) pointedAt.add(candidate);
      if (score === SCORE.mandatory) required.add(candidate);
    };
    const refer = (texts: string[] | null | undefined, score: number, reason: string): void => {
      for (const text of texts ?? []) {
        const { path, range } = parseReference(text);
        cite(path, score, reason, range ? [range] : []);
      }
    };

    const { file, files, lines, crossReferences, relatedFiles, trace, symbols } = hypothesis;
    if (file) {
      const { path, range } = parseReference(file);
      const ranges = range ? [range] : parseRanges(String(lines ?? ''));
      cite(path, SCORE.mandatory, `named by ${id}`, ranges);
    }
    refer(files, SCORE.mandatory, `named by ${id}`);
    refer(crossReferences, SCORE.reference, `cross-reference of ${id}`);
    refer(relatedFiles, SCORE.related, `related to ${id}`);
    for (const { location } of trace ?? []) {
      const range = rangeOf(location.startLine, location.endLine);
      cite(location.file, SCORE.reference, `on the trace of ${id}`, [range]);
    }

    const own = new Set([...touched].map(({ path }) => path));
    for (const name of symbols ?? []) {
      // A common name has many definitions; one in a file that the hypothesis names is the one meant.
      const all = this.graph.filesDefining(name);
      const near = all.filter((path) => own.has(path));
      for (const path of near.length > 0 ? near : all) {
        const candidate = this.add(path, SCORE.symbol, `defines ${name}, named by ${id}`);
        candidate.named.add(name);
        touched.add(candidate);
        pointedAt.add(candidate);
      }
    }

    const words = wordsOf(hypothesis);
    for (const candidate of touched) for (const word of words) candidate.words.add(word);
    for (const candidate of required) candidate.whole ||= !pointedAt.has(candidate);
  }

  walk(seeds: readonly string[], relation: 'dependency' | 'dependent', hops: number): void {
    const forwards = relation === 'dependency';
    const edges = forwards ? this.graph.dependencies : this.graph.dependents;
    const seen = new Set(seeds);
    let frontier = seeds;
    for (let hop = 1; hop <= hops && frontier.length > 0; hop++) {
      const score = (forwards ? 60 : 55) - HOP_COST * hop;
      const next: string[] = [];
      for (const from of frontier) {
        const calls = forwards ? (this.graph.files.get(from)?.calls ?? []) : [];
        for (const path of edges.get(from) ?? []) {
          if (!seen.has(path)) {
            seen.add(path);
            next.push(path);
            this.add(path, score, `${relation} of ${from}, hop ${hop}`);
          }
          for (const name of calls) this.found.get(path)?.called.add(name);
        }
      }
      frontier = next.sort(compareText);
    }
  }
}
