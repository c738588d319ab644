import { claimSchema, type Finding, type Hypothesis } from '@bug-hunter/contracts/internal';
import type { Rejection } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { ChunkAnswer } from './api.js';
import { FalseEvidence, checkEvidence, withNormalPaths } from './evidence-check.js';
import { identityOf } from './fingerprint.js';
import { masked, maskedClaim } from './masking.js';
import type { PinnedReader } from './pinned-reader.js';
import { withOwnRuling } from './rulings.js';
import type { Scope } from './scope.js';

export interface Intake {
  /** `path` is the file of the chunk that answers for the finding. */
  accepted: { path: string; finding: Finding; cited: string[] }[];
  /** Claims about the files of other chunks. */
  leads: Hypothesis[];
  rejections: Rejection[];
}

/** What can be told about a claim that fails its schema. */
const tagSchema = z
  .object({
    bugId: z.string().optional().catch(undefined),
    file: z.string().optional().catch(undefined),
  })
  .catch({});

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .map((issue) => `${issue.path.join('.') || 'value'}: ${issue.message}`)
    .join('; ');
}

function asLead(finding: Finding): Hypothesis {
  const { file, lines, claim, ruleId, crossReferences, trace } = finding;
  const id = `lead-${finding.fingerprint.slice(0, 12)}-${finding.location.startLine}`;
  const priority = finding.confidenceScore;
  return { id, file, lines, claim, ruleId, priority, crossReferences, trace };
}

/** Sorts a hunter's claims. Evidence is checked as it was given, and masked afterwards. */
export function takeClaims(answer: ChunkAnswer, scope: Scope, reader: PinnedReader): Intake {
  const { chunkId, hunter, status = 'needs-review', assigned = [] } = answer;
  const host = scope.chunk(chunkId).files.find((path) => assigned.includes(path));
  const intake: Intake = { accepted: [], leads: [], rejections: [] };
  for (const raw of answer.claims) {
    const parsed = claimSchema.safeParse(raw);
    const claim = parsed.data && withNormalPaths(parsed.data, reader);
    const { bugId, file } = claim ?? tagSchema.parse(raw);
    const home = file ? scope.homeOf(claim ?? { file: reader.normalise(file) }) : undefined;
    const isAssigned = home !== undefined && assigned.includes(home.path);
    const path = home?.chunkId === chunkId ? home.path : isAssigned ? host : undefined;
    const reject = (reason: Rejection['reason'], detail: string): void => {
      intake.rejections.push(
        masked({ chunkId, hunter, reason, detail, bugId, file: path }, reader.mask),
      );
    };

    if (parsed.error) reject('invalid-claim', describeIssues(parsed.error));
    if (!claim) continue;
    if (!home) {
      reject('out-of-scope', `file: ${claim.file} is not in the scope of this run`);
      continue;
    }
    try {
      const checked = checkEvidence(claim, reader);
      const identity = identityOf(checked.claim, checked.text);
      const finding: Finding = {
        ...maskedClaim(checked, reader),
        ...identity,
        hunters: [hunter],
        status,
      };
      if (path === undefined) intake.leads.push(asLead(finding));
      else {
        const ruled = withOwnRuling(finding, masked(answer.rulings ?? [], reader.mask));
        intake.accepted.push({ path, finding: ruled, cited: checked.cited });
      }
    } catch (error) {
      if (!(error instanceof FalseEvidence)) throw error;
      reject('false-evidence', error.message);
    }
  }
  return intake;
}
