import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planRetrieval, retrievalPlanSchema, type RetrievalOptions } from '../src/index.js';

const SETTINGS = { seed: 3, numRuns: 150 };
const path = fc.nat(9).map((at) => `f${at}.js`);
const line = fc.integer({ min: 1, max: 200 });
const name = fc.constantFrom('open', 'query', 'constructor', '__proto__');
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });
const file = fc.record({
  estimatedTokens: fc.nat(3000),
  lineCount: line,
  dependencies: few(path),
  calls: few(name),
  riskHint: fc.constantFrom('critical', 'low'),
  symbols: few(fc.record({ name, lineStart: line, lineEnd: line })),
});
const options: fc.Arbitrary<RetrievalOptions> = fc.record({
  index: fc.record({
    schemaVersion: fc.constant(1),
    files: fc.dictionary(path, file, { minKeys: 6, noNullPrototype: true }),
  }),
  hypotheses: few(
    fc.record({
      file: path,
      lines: fc.option(line),
      symbols: few(name),
      crossReferences: few(fc.tuple(path, line).map((parts) => parts.join(':'))),
    }),
  ),
  maxTokens: fc.integer({ min: 1, max: 9000 }),
  maxFiles: fc.integer({ min: 1, max: 8 }),
  dependencyHops: fc.nat(3),
  now: fc.constant(() => 0),
});

it('R2: only mandatory files pass a limit, and then the plan says so', () => {
  const property = fc.property(options, (given) => {
    const plan = retrievalPlanSchema.parse(planRetrieval(given));
    const { maxTokens, maxFiles } = plan.budgets;
    const tokens = plan.selected.reduce((sum, item) => sum + item.estimatedTokens, 0);
    const over = tokens > maxTokens || plan.selected.length > maxFiles;
    expect(plan.estimatedTokens).toBe(tokens);
    expect(plan.budgetExceededByMandatoryFiles).toBe(over);
    if (over) expect(plan.selected.filter(({ mandatory }) => !mandatory)).toEqual([]);
    for (const { reason, estimatedTokens } of plan.omitted) {
      if (reason === 'token-budget') expect(tokens + estimatedTokens).toBeGreaterThan(maxTokens);
      if (reason === 'file-limit') expect(plan.selected.length).toBeGreaterThanOrEqual(maxFiles);
    }
  });
  fc.assert(property, SETTINGS);
});

it('R3: every cited line of a mandatory file is kept, in slices that lie apart', () => {
  const property = fc.property(options, (given) => {
    const { selected, omitted } = planRetrieval(given);
    for (const { file, lines } of given.hypotheses) {
      const item = selected.find((chosen) => chosen.file === file);
      if (!item) expect(omitted.find((left) => left.file === file)?.reason).toBe('not-found');
      const cited = Number(lines);
      if (!item?.slices.length || !cited) continue;
      if (cited > (given.index.files[item.file]?.lineCount ?? 0)) continue;
      expect(item.slices.some((s) => s.lineStart <= cited && cited <= s.lineEnd)).toBe(true);
      item.slices.forEach(({ lineStart }, at) =>
        expect(lineStart).toBeGreaterThan((item.slices[at - 1]?.lineEnd ?? -1) + 1),
      );
    }
  });
  fc.assert(property, SETTINGS);
});

it("R1: the choice does not depend on the order of hypotheses or of the index's files", () => {
  const choice = (given: RetrievalOptions) =>
    planRetrieval(given).selected.map(({ file, score, slices }) => ({ file, score, slices }));
  const property = fc.property(options, (given) => {
    const files = Object.fromEntries(Object.entries(given.index.files).reverse());
    const hypotheses = given.hypotheses.toReversed();
    expect(choice({ ...given, hypotheses, index: { ...given.index, files } })).toEqual(
      choice(given),
    );
  });
  fc.assert(property, SETTINGS);
});
