import { z } from 'zod';
import { check, parseJson, type Document } from './document.js';
import { badField } from './error.js';
import { importSarif } from './import-sarif.js';
import { findingSchema, type Run, type Tool } from './runs.js';

/** Add `runId` and `caseId`, and it is a run. As it is, it can be a run's `fixed`. */
export interface ImportedScan
  extends
    Pick<Run, 'findings' | 'complete' | 'unanalysedFiles' | 'coverage' | 'durationMs'>,
    Partial<Pick<Run, 'inputTokens' | 'outputTokens' | 'costUsd'>> {
  tool: Tool;
}

const amount = z.number().min(0);
const usageSchema = z.object({
  total: z.object({ inputTokens: amount, outputTokens: amount, costUsd: amount.nullable() }),
  roles: z.array(z.object({ model: z.string() })),
});

const reportSchema = z.object({
  schemaVersion: z.literal(1),
  tool: z.object({ name: z.string(), version: z.string() }),
  run: z.object({ durationMs: amount, usage: usageSchema.optional() }),
  complete: z.boolean(),
  findings: z.array(findingSchema.extend({ status: z.string().optional() })),
  files: z.array(z.object({ path: z.string(), outcome: z.string() })),
});

function importReport(value: unknown, file: string): ImportedScan {
  const { tool, run, complete, findings, files } = check(reportSchema, value, file);
  const wanted = files.filter(({ outcome }) => outcome !== 'skipped');
  const unread = wanted.filter(({ outcome }) => outcome !== 'scanned' && outcome !== 'limited');
  const model = [...new Set(run.usage?.roles.map((role) => role.model))].join(', ');
  return {
    tool: model ? { ...tool, model } : tool,
    ...run.usage?.total,
    complete,
    unanalysedFiles: unread.map(({ path }) => path),
    coverage: { filesDone: wanted.length - unread.length, filesTotal: wanted.length },
    durationMs: run.durationMs,
    findings: findings
      .filter(({ status }) => status !== 'dismissed')
      .map(({ status: _status, ...finding }) => ({
        ...finding,
        ruleId: finding.ruleId ?? finding.cwe ?? finding.category,
      })),
  };
}

/** Reads a Bug Hunter JSON report or a SARIF 2.1.0 log. `root` is the folder that was scanned. */
export function importScan(document: Document, options: { root?: string } = {}): ImportedScan {
  const { file } = document;
  const value = check(z.looseObject({}), parseJson(document), file);
  if (value['artifact'] === 'bug-hunter-report') return importReport(value, file);
  if ('runs' in value) return importSarif(value, file, options.root);
  const problem = 'is neither a Bug Hunter report nor a SARIF log';
  return badField(file, 'top level', problem, 'Ask the tool for SARIF output.');
}
