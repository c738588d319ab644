import { z } from 'zod';
import type { BugHunterError } from '@bug-hunter/contracts';
import { refusal } from './problem.js';

const MOST_ISSUES: number = 5;
const LONGEST_ISSUE: number = 2500;
const PARTS: Readonly<Record<string, string>> = { json: 'body', header: 'header' };

/** A union only says "invalid input"; the branch that came closest names the field. */
function describe(issue: z.core.$ZodIssue, above: PropertyKey[] = []): string[] {
  const path = [...above, ...issue.path];
  if (issue.code === 'invalid_union') {
    const [closest] = [...issue.errors].sort((a, b) => a.length - b.length);
    if (closest) return closest.flatMap((inner) => describe(inner, path));
  }
  const text = path.length === 0 ? issue.message : `${z.core.toDotPath(path)}: ${issue.message}`;
  return [text.length > LONGEST_ISSUE ? 'a field has an unknown, very long name' : text];
}

/** The error for a part of a request that its schema refused. */
export function invalidPart(part: string, error: z.core.$ZodError): BugHunterError {
  if (part === 'param') {
    return refusal('scan-not-found', 'No scan has this id.', 'GET /v1/scans lists the scans.');
  }
  const issues = error.issues.flatMap((issue) => describe(issue)).slice(0, MOST_ISSUES);
  const message = `The ${PARTS[part] ?? part} is not valid: ${issues.join('; ')}`;
  return refusal('invalid-request', message, 'GET /openapi.json describes every request.');
}
