import { z } from 'zod';
import { entryPointRefSchema } from './entry-point.js';

/** From least to most severe. */
export const SEVERITIES = ['Low', 'Medium', 'High', 'Critical'] as const;

export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

export const categorySchema = z.enum([
  'logic',
  'security',
  'error-handling',
  'concurrency',
  'edge-case',
  'data-integrity',
  'type-safety',
  'resource-leak',
  'api-contract',
  'cross-file',
]);
export type Category = z.infer<typeof categorySchema>;

export const strideSchema = z.enum([
  'Spoofing',
  'Tampering',
  'Repudiation',
  'InfoDisclosure',
  'DoS',
  'ElevationOfPrivilege',
  'N/A',
]);
export type Stride = z.infer<typeof strideSchema>;

const text = z.string().regex(/\S/, 'must not be blank');
const position = z.number().int().min(1);

/**
 * A range of a file's decoded text. Lines and columns start at 1, columns count UTF-16 units, and
 * `endColumn` points just past the range.
 */
const locationSchema = z.object({
  file: text,
  startLine: position,
  startColumn: position,
  endLine: position,
  endColumn: position,
});
export type Location = z.infer<typeof locationSchema>;

const traceStepSchema = z.object({
  role: z.enum(['source', 'step', 'sink']),
  location: locationSchema,
  /** The text of `location.startLine`, or a window of it when the line is very long. */
  code: z.string(),
  /** The column at which `code` starts, when it is a window. */
  codeColumn: position.optional(),
  note: text,
});
export type TraceStep = z.infer<typeof traceStepSchema>;

const findingSourceSchema = z.object({
  /** The channel and the fields that are read, such as `query.name`. */
  input: text,
  /** The route or exported function through which it comes. */
  via: text.optional(),
  /** The function of the further sink that it reaches, when that is not the finding's own. */
  reaches: text.optional(),
});
export type FindingSource = z.infer<typeof findingSourceSchema>;

/** What a finding of the analyzer rests on. */
export const basisSchema = z.enum([
  'shown',
  'traced',
  'inferred',
  'stored',
  'served',
  'parameter',
  'structural',
  'compared',
]);
export type Basis = z.infer<typeof basisSchema>;

/** Who can start a flow, the most exposed first. `unknown` may be public. */
export const REACHES = ['public', 'unknown', 'user', 'role', 'local'] as const;

const claimFields = z.object({
  bugId: text,
  severity: severitySchema,
  category: categorySchema,
  file: text,
  /** `42` or `42-48`. */
  lines: text,
  claim: text,
  evidence: text,
  runtimeTrigger: text,
  /** Each is `path`, `path:42` or `path:42-48`. */
  crossReferences: z.array(text).min(1),
  confidenceScore: z.number().min(0).max(100),
  confidenceLabel: z.enum(['high', 'medium', 'low']).optional(),
  stride: strideSchema.optional(),
  cwe: z.string().optional(),
  ruleId: text.optional(),
  /** The exact range inside `lines`. */
  location: locationSchema.optional(),
  /** The enclosing function or class, such as `Archive.create`. */
  symbol: text.optional(),
  /** In the order that the data moves. */
  trace: z.array(traceStepSchema).optional(),
  /** Every input that reaches it. Only a scan that compares lists them, and only when it knows all. */
  sources: z.array(findingSourceSchema).optional(),
  /** The entry points through which its input comes, the least guarded first. */
  entryPoints: z.array(entryPointRefSchema).optional(),
  /** Who can start it, for input that comes through an entry point. */
  reach: z.enum(REACHES).optional(),
  basis: basisSchema.optional(),
  /** The same on all the claims that one missing check explains. */
  cause: text.optional(),
  /** What was tried against the claim, one phrase each. */
  checked: z.array(text).optional(),
  suggestedFix: text.optional(),
  /** The checks of a verification plan that bear on it. */
  checkIds: z.array(text).optional(),
});

function requireSecurityFields(claim: z.infer<typeof claimFields>, context: z.RefinementCtx): void {
  if (claim.category !== 'security') return;
  if (claim.stride === undefined || claim.stride === 'N/A') {
    const message = 'a security finding needs a STRIDE class other than N/A';
    context.addIssue({ code: 'custom', path: ['stride'], message });
  }
  if (!/^CWE-\d+$/.test(claim.cwe ?? '')) {
    const message = 'a security finding needs a CWE-<number>';
    context.addIssue({ code: 'custom', path: ['cwe'], message });
  }
}

/** What a hunter reports, before its evidence is checked. */
export const claimSchema = claimFields.superRefine(requireSecurityFields);
export type Claim = z.infer<typeof claimSchema>;

const findingVerificationSchema = z.object({
  status: z.enum(['supported', 'disproved', 'inconclusive', 'unverified']),
  reason: text,
  checkIds: z.array(text),
  /** Already part of the finding's `confidenceScore`. */
  confidenceDelta: z.number(),
});
export type FindingVerification = z.infer<typeof findingVerificationSchema>;

/** On what terms a baseline entry accepts its finding. */
export const termsSchema = z.object({
  reason: text.max(500).optional(),
  /** The last day on which it does, in UTC. */
  expires: z.iso.date('must be a day of the calendar, written as YYYY-MM-DD').optional(),
});

const findingFields = claimFields.extend({
  location: locationSchema,
  /** Versioned, and free of prose and line numbers. */
  fingerprint: text,
  /** The part of the fingerprint that survives a move: a digest of the rule and the code. */
  anchor: text.optional(),
  /** Who reported it: `analyzer`, or a worker. */
  hunters: z.array(text).min(1),
  status: z.enum(['confirmed', 'needs-review', 'dismissed']),
  statusReason: text.optional(),
  verification: findingVerificationSchema.optional(),
  /** How it stands to the report's `comparison`. Absent with none, and when it is dismissed. */
  baselineState: z.enum(['new', 'unchanged']).optional(),
  /** The terms of its baseline entry, if that has any. An expiry or a new input makes it new all the same. */
  acceptance: termsSchema.extend({ reason: text.optional(), expired: z.boolean() }).optional(),
});

/** A claim whose evidence was checked against the hashed bytes. */
export const findingSchema = findingFields
  .extend({
    /** In a report: the findings at the other sinks of its `cause`. */
    otherPlaces: z.array(findingFields).optional(),
  })
  .superRefine(requireSecurityFields);
export type Finding = z.infer<typeof findingSchema>;

export const rulingSchema = z.object({
  /** The `bugId` of one of the reviewer's own claims, or a rule's finding. */
  about: z.union([text, z.object({ ruleId: text, location: locationSchema })]),
  status: z.enum(['confirmed', 'needs-review', 'dismissed']),
  reason: text,
});
/** What a review made of a finding. */
export type Ruling = z.infer<typeof rulingSchema>;

/** What a model made of a lead. No Skeptic has checked it. */
export const leadVerdictSchema = z.object({
  verdict: z.enum(['bug', 'safe', 'unsure']),
  reason: z.string(),
});

/** A lead that no rule could decide. It is never a finding. */
export const hypothesisSchema = z.object({
  id: text,
  file: text,
  lines: text.optional(),
  claim: text,
  /** The one question whose answer decides it. */
  question: text.optional(),
  ruleId: text.optional(),
  /** 0 to 100; higher ones are worth looking at first. */
  priority: z.number(),
  symbols: z.array(text).optional(),
  crossReferences: z.array(text),
  trace: z.array(traceStepSchema).optional(),
  review: leadVerdictSchema.optional(),
});
export type Hypothesis = z.infer<typeof hypothesisSchema>;

/** What reporters need to know about a rule. */
export const ruleInfoSchema = z.object({
  id: text,
  title: text,
  description: text,
  /** How to fix a finding of this rule. */
  help: text,
  severity: severitySchema,
  category: categorySchema,
  cwe: z.string().optional(),
});
export type RuleInfo = z.infer<typeof ruleInfoSchema>;
