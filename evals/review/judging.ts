import { join } from 'node:path';
import { parseJson, compareText } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { outcomeOf } from './outcome.js';
import { isReported, verdictSchema, type RecordedFinding, type RunRecord } from './records.js';
import { CaseFolder } from './wrappers/case-folder.js';

/** The judge's lines. They are in the order of their ids, which are digests, so the arms are mixed. */
export function sheetOf(work: string, records: readonly RunRecord[], all: boolean): string[] {
  const rows = records.flatMap(({ name, set, arm, findings }) => {
    const isWanted = (finding: RecordedFinding): boolean =>
      all
        ? finding.category === 'security'
        : set === 'apps-dev' && isReported(finding) && !finding.verdict;
    const folder = new CaseFolder(join(work, name));
    const claims = outcomeOf(folder, name, arm)?.findings ?? [];
    return findings.filter(isWanted).map(({ id, file, line, claim }) => {
      const trigger = claims.find((one) => one.id === id)?.trigger;
      if (trigger === undefined) throw new Error(`the ${arm} record of ${name} is of another run`);
      return { id, root: folder.tree, file, line, claim, trigger };
    });
  });
  return rows.sort((a, b) => compareText(a.id, b.id)).map((row) => JSON.stringify(row));
}

/** The records with the verdicts of a judge's JSON lines. */
export function withVerdicts(records: readonly RunRecord[], lines: string): RunRecord[] {
  const known = new Set(records.flatMap(({ findings }) => findings.map(({ id }) => id)));
  const schema = verdictSchema.extend({
    id: z.string().refine((id) => known.has(id), 'is in no record'),
  });
  const verdicts = new Map(
    lines.split('\n').flatMap((line, index) => {
      if (line.trim() === '') return [];
      const { id, ...verdict } = parseJson(line, schema, { name: `Verdict ${index + 1}` });
      return [[id, verdict] as const];
    }),
  );
  return records.map((record) => ({
    ...record,
    findings: record.findings.map((finding) => ({
      ...finding,
      verdict: verdicts.get(finding.id) ?? finding.verdict,
    })),
  }));
}
