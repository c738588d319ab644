import { existsSync, writeFileSync } from 'node:fs';
import { readJsonFile, sha256 } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { RecordedFinding } from './records.js';
import type { Arm, CaseFolder } from './wrappers/case-folder.js';
import { submissionSchema } from './wrappers/submission.js';

/** A trigger often quotes code, so only the judge's sheet has it. */
type Claim = Omit<RecordedFinding, 'id'> & { trigger: string };
type Place = RecordedFinding['related'][number];

interface Outcome<F> {
  complete: boolean;
  findings: F[];
}

const located = z.object({
  location: z.object({ file: z.string(), startLine: z.int(), endLine: z.int() }),
});

/** Only what is recorded, since the CLI may be of another version than this checkout. */
const doneSchema = z.object({
  report: z.object({
    complete: z.boolean(),
    findings: z.array(
      located.extend({
        cwe: z.string().optional(),
        category: z.string(),
        severity: z.string(),
        confidenceScore: z.number(),
        status: z.enum(['confirmed', 'needs-review', 'dismissed']),
        hunters: z.array(z.string()),
        claim: z.string(),
        runtimeTrigger: z.string(),
        crossReferences: z.array(z.string()),
        trace: z.array(located).default([]),
        otherPlaces: z.array(located).default([]),
      }),
    ),
  }),
});

function referredPlace(reference: string): Place[] {
  const [, file, line] = /^(.+):(\d+)(?:-\d+)?$/.exec(reference) ?? [];
  return file === undefined ? [] : [{ file, line: Number(line) }];
}

/** The report is fetched once, so that a later build of the CLI cannot change it. */
function ofReview(folder: CaseFolder): Outcome<Claim> {
  if (!existsSync(folder.reportFile)) {
    const { stdout, stderr } = folder.runCli(['next', '-f', 'json'], 'ignore');
    if (!stdout.startsWith('{') || !('report' in JSON.parse(stdout))) {
      throw new Error(`${folder.path}: "next -f json" gave no report. ${stderr}`);
    }
    writeFileSync(folder.reportFile, stdout);
  }
  const { complete, findings } = readJsonFile(folder.reportFile, doneSchema).report;
  const placeOf = ({ location }: z.output<typeof located>): Place => ({
    file: location.file,
    line: location.startLine,
  });
  const claims = findings.map((finding): Claim => {
    const { cwe, category, severity, status, hunters, claim, crossReferences } = finding;
    const isModels = hunters.some((hunter) => hunter !== 'analyzer');
    return {
      ...{ ...placeOf(finding), endLine: finding.location.endLine },
      related: [
        ...[...finding.trace, ...finding.otherPlaces].map(placeOf),
        ...(isModels ? crossReferences.flatMap(referredPlace) : []),
      ],
      ...{ cwe, category, severity, confidence: finding.confidenceScore, status },
      ...{ foundBy: hunters, claim, trigger: finding.runtimeTrigger },
    };
  });
  return { complete, findings: claims };
}

function ofBaseline(folder: CaseFolder): Outcome<Claim> {
  const findings = readJsonFile(folder.findingsFile, submissionSchema).findings.map(
    (finding): Claim => ({
      ...finding,
      endLine: finding.endLine ?? finding.line,
      status: 'confirmed',
      foundBy: ['baseline'],
    }),
  );
  return { complete: true, findings };
}

/** Undefined while the arm is at work: asking a review for its report would hand out a task. */
export function outcomeOf(
  folder: CaseFolder,
  name: string,
  arm: Arm,
): Outcome<Claim & { id: string }> | undefined {
  if (!folder.log(arm).some(({ over }) => over)) return undefined;
  const { complete, findings } = arm === 'review' ? ofReview(folder) : ofBaseline(folder);
  return {
    complete,
    findings: findings.map((finding) => {
      const claim = finding.claim.replaceAll(`${folder.tree}/`, '');
      const id = sha256(JSON.stringify([name, arm, finding.file, finding.line, claim]));
      return { ...finding, claim, id: id.slice(0, 12) };
    }),
  };
}
