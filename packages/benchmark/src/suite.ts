import { z } from 'zod';
import { check, digestOf, parseJson, requireUnique, type Document } from './document.js';
import { badField } from './error.js';
import { thresholdsSchema } from './gate.js';
import { SEVERITIES, cweSchema, linesSchema, nameSchema, rangeOf } from './vocabulary.js';

export const matchingSchema = z.strictObject({
  matcher: z.enum(['location', 'origin']).default('location'),
  /** Whether any line of a finding counts, or only its first. */
  anchor: z.enum(['range', 'start']).default('range'),
  lineTolerance: z.int().min(0).default(0),
  requireCwe: z.boolean().default(false),
  pairedFix: z.boolean().default(false),
  unlabelled: z.enum(['false', 'unjudged']).default('false'),
});
export type Matching = z.output<typeof matchingSchema>;
export type MatchingInput = z.input<typeof matchingSchema>;

const manifestSchema = z.object({
  schemaVersion: z.literal(1),
  suiteId: nameSchema,
  description: z.string().optional(),
  /** Whether the cases only calibrate the scorer, and so say nothing about a tool. */
  calibration: z.boolean().default(false),
  requiredProfiles: z.array(nameSchema).optional(),
  requiredRepeats: z.int().min(1).max(100).default(1),
  matchThreshold: z.number().min(0).max(1).default(0.7),
  matching: matchingSchema.prefault({}),
  thresholds: thresholdsSchema.prefault({}),
  cases: z
    .array(
      z.object({
        id: nameSchema,
        kloc: z.number().min(0).optional(),
        sourceFiles: z.array(nameSchema).min(1).optional(),
        language: z.string().optional(),
        framework: z.string().optional(),
        tags: z.array(z.string()).optional(),
      }),
    )
    .min(1),
});
export type Manifest = z.output<typeof manifestSchema>;
export type ManifestInput = z.input<typeof manifestSchema>;

const labelLines = linesSchema.refine((lines) => rangeOf(lines), 'must look like 42 or 42-48');

const labelSchema = z.object({
  labelId: nameSchema,
  file: nameSchema,
  lines: labelLines.optional(),
  /** More places of the same bug; a finding at any of them finds it. */
  otherLocations: z.array(z.object({ file: nameSchema, lines: labelLines })).default([]),
  category: nameSchema,
  severity: z.enum(SEVERITIES).optional(),
  cwes: z.array(cweSchema).default([]),
  /** False marks a safe look-alike. */
  vulnerable: z.boolean().default(true),
  keywordGroups: z.array(z.array(nameSchema).min(1)).default([]),
  minimumKeywordGroupRatio: z.number().min(0).max(1).default(0.5),
});
export type Label = z.output<typeof labelSchema>;

const labelledCaseSchema = z.object({ id: nameSchema, findings: z.array(labelSchema) });
export type LabelledCaseInput = z.input<typeof labelledCaseSchema>;

const labelsSchema = z.object({
  schemaVersion: z.literal(1),
  suiteId: nameSchema,
  publicManifestSha256: z.string().regex(/^[0-9a-f]{64}$/i, 'must be 64 hex digits'),
  cases: z.array(labelledCaseSchema),
});
type Labels = z.output<typeof labelsSchema>;

/** A manifest with the labels that are bound to it. */
export interface Suite {
  manifest: Manifest;
  manifestSha256: string;
  labels: Labels;
  labelsFile: string;
}

export function parseManifest(document: Document): Manifest {
  const manifest = check(manifestSchema, parseJson(document), document.file);
  requireUnique(
    document.file,
    manifest.cases.map(({ id }, index) => [`cases[${index}].id`, id]),
  );
  return manifest;
}

export function labelFields(labels: Labels): [string, Label][] {
  return labels.cases.flatMap(({ findings }, c) =>
    findings.map((label, l): [string, Label] => [`cases[${c}].findings[${l}]`, label]),
  );
}

export function parseLabels(document: Document, manifest: Manifest): Labels {
  const { file } = document;
  const labels = check(labelsSchema, parseJson(document), file);
  requireSuiteId(file, labels.suiteId, manifest);
  requireUnique(
    file,
    labels.cases.map(({ id }, index) => [`cases[${index}].id`, id]),
  );
  requireUnique(
    file,
    labelFields(labels).map(([field, { labelId }]) => [`${field}.labelId`, labelId]),
  );
  labels.cases.forEach(({ id }, index) => requireCase(file, `cases[${index}].id`, id, manifest));
  const labelled = new Set(labels.cases.map(({ id }) => id));
  const missing = manifest.cases.find(({ id }) => !labelled.has(id));
  if (missing) {
    badField(file, 'cases', `"${missing.id}" is missing`, 'Give a clean case "findings": [].');
  }
  return labels;
}

export function requireSuiteId(file: string, suiteId: string, manifest: Manifest): void {
  if (suiteId === manifest.suiteId) return;
  const problem = `is "${suiteId}", but the manifest's is "${manifest.suiteId}"`;
  badField(file, 'suiteId', problem, 'Use the files of one suite.');
}

export function requireCase(file: string, field: string, id: string, manifest: Manifest): void {
  if (manifest.cases.some((item) => item.id === id)) return;
  badField(file, field, `the manifest has no case "${id}"`, "Use one of the manifest's case ids.");
}

/** What is wrong with the labels' digest, if anything. */
export function digestProblem(manifest: Document, labels: Labels): string | undefined {
  const digest = digestOf(manifest);
  if (digest === labels.publicManifestSha256.toLowerCase()) return undefined;
  return `does not match ${manifest.file}, whose SHA-256 is ${digest}`;
}

export function parseSuite(manifestDocument: Document, labelsDocument: Document): Suite {
  const manifest = parseManifest(manifestDocument);
  const labels = parseLabels(labelsDocument, manifest);
  const problem = digestProblem(manifestDocument, labels);
  if (problem) {
    const hint =
      'The digest covers raw bytes, so a BOM or new line endings change it. Restore the manifest, or put the new digest in the labels.';
    badField(labelsDocument.file, 'publicManifestSha256', problem, hint);
  }
  const manifestSha256 = digestOf(manifestDocument);
  return { manifest, manifestSha256, labels, labelsFile: labelsDocument.file };
}

/** A suite from values, for a harness that keeps its cases in another form. */
export function createSuite(manifest: ManifestInput, cases: readonly LabelledCaseInput[]): Suite {
  const document = { file: 'manifest', content: JSON.stringify(manifest) };
  const { suiteId } = manifest;
  const labels = { schemaVersion: 1, suiteId, publicManifestSha256: digestOf(document), cases };
  return parseSuite(document, { file: 'labels', content: JSON.stringify(labels) });
}
