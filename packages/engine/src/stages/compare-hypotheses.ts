import type { Analysis } from '@bug-hunter/analyzer';
import { compareFindings, type CompareOptions, type RememberedFinding } from '@bug-hunter/changes';
import { LineMap, sha256, type Hypothesis } from '@bug-hunter/contracts/internal';
import { identityOf } from '@bug-hunter/core-state/internal';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';

type Comparable = RememberedFinding & Pick<Hypothesis, 'id'>;

/** Each with the identity that it would have as a finding. */
function comparable({ hypotheses }: Analysis, { all }: Sources): Comparable[] {
  const texts = new Map<string, LineMap>();
  return hypotheses.flatMap(({ id, ruleId, file, lines, claim, symbols = [], trace = [] }) => {
    const inFile = trace.map(({ location }) => location).filter((at) => at.file === file);
    const location = inFile.findLast(({ startLine }) => `${startLine}` === lines);
    if (location === undefined) return [];
    const text = texts.get(file) ?? new LineMap(all.get(file)?.result.text ?? '');
    texts.set(file, text);
    const [symbol] = symbols;
    const identity = identityOf({ ruleId, file, symbol, location, category: 'security' }, text);
    const context = sha256(trace.map(({ code }) => code?.replace(/\s/g, '')).join());
    const line = location.startLine;
    return { ...identity, id, ruleId, file, line, symbol, claim, context, severity: 'Low' };
  });
}

/** The ids of the head's hypotheses that the base has too. */
export function oldHypotheses(
  base: BaseScan,
  head: { analysis: Analysis; sources: Sources },
  options: CompareOptions<RememberedFinding>,
): Set<string> {
  const earlier = comparable(base.analysis, base.sources);
  const { unchanged } = compareFindings(earlier, comparable(head.analysis, head.sources), options);
  return new Set(unchanged.map(({ id }) => id));
}
