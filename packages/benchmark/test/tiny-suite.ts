import { createSuite, score } from '../src/index.js';
import type { LabelledCaseInput, MatchingInput, RunInput, RunsInput } from '../src/index.js';

export type Label = LabelledCaseInput['findings'][number];

export const HEAD = { schemaVersion: 1, suiteId: 's' } as const;

export function label(labelId: string, lines: string, more: Partial<Label> = {}): Label {
  return { labelId, file: 'a.js', lines, category: 'xss', ...more };
}

export function runsOf(...runs: Partial<RunInput>[]): RunsInput {
  return {
    ...HEAD,
    runs: runs.map((run, at) => ({ runId: `r${at}`, caseId: 'c', findings: [], ...run })),
  };
}

export function scoreCase(
  matching: MatchingInput,
  findings: Label[],
  ...runs: Partial<RunInput>[]
) {
  const suite = createSuite({ ...HEAD, matching, cases: [{ id: 'c', kloc: 1 }] }, [
    { id: 'c', findings },
  ]);
  return score(suite, runsOf(...runs));
}

export function document(file: string, value: unknown) {
  return { file, content: JSON.stringify(value) };
}
