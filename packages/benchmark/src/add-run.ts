import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { check, parseJson } from './document.js';
import { badField } from './error.js';
import { readDocument } from './files.js';
import { importScan, type ImportedScan } from './import-scan.js';
import { runsSchema, slotOf, type Runs } from './runs.js';
import { isAbsolute } from './sarif-path.js';
import { parseManifest, requireCase, requireSuiteId } from './suite.js';
import { normalPath } from './vocabulary.js';

export interface ImportFlags {
  manifest: string;
  case: string;
  profile: string;
  repeat: number;
  output?: string;
  root?: string;
  fixed?: string;
  fixedRoot?: string;
  model?: string;
  runtime?: string;
  configuration?: string;
  costAssumptions?: string;
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
  durationMs?: number;
}

async function readScan(file: string, root: string | undefined): Promise<ImportedScan> {
  // A log may come from another system, so a root that is absolute there stays as it is.
  const folder = root === undefined || isAbsolute(normalPath(root)) ? root : resolve(root);
  return importScan(await readDocument(file), { root: folder });
}

/** The runs in `output`, with this one added or put in place of the same case, profile and repeat. */
export async function addRun(file: string, flags: ImportFlags): Promise<Runs> {
  const { case: caseId, profile, repeat, output } = flags;
  const manifest = parseManifest(await readDocument(flags.manifest));
  requireCase(flags.manifest, '--case', caseId, manifest);
  const { tool, ...scan } = await readScan(file, flags.root);
  const { inputTokens = scan.inputTokens, outputTokens = scan.outputTokens } = flags;
  const { costUsd = scan.costUsd } = flags;
  const run = check(
    runsSchema.shape.runs.element,
    {
      ...scan,
      ...{ runId: `${caseId}/${profile}/${repeat}`, caseId, profile, repeat },
      ...{ inputTokens, outputTokens, costUsd, durationMs: flags.durationMs ?? scan.durationMs },
      fixed: flags.fixed && (await readScan(flags.fixed, flags.fixedRoot ?? flags.root)),
    },
    'options',
  );
  let earlier: Runs | undefined;
  if (output !== undefined && output !== '-' && existsSync(output)) {
    earlier = check(runsSchema, parseJson(await readDocument(output)), output);
    requireSuiteId(output, earlier.suiteId, manifest);
    const { name, version } = earlier.tool ?? tool;
    if (name !== tool.name || version !== tool.version) {
      const problem = `is ${name} ${version ?? ''}, but ${file} is from ${tool.name} ${tool.version ?? ''}`;
      badField(output, 'tool', problem, 'Keep one runs file for each tool and version.');
    }
  }
  const stated = (['model', 'runtime', 'configuration', 'costAssumptions'] as const).map((key) => [
    key,
    flags[key] ?? earlier?.tool?.[key] ?? tool[key],
  ]);
  return {
    schemaVersion: 1,
    suiteId: manifest.suiteId,
    tool: { ...tool, ...Object.fromEntries(stated) },
    evidenceKind: earlier?.evidenceKind,
    exclusions: earlier?.exclusions ?? [],
    runs: [...(earlier?.runs ?? []).filter((other) => slotOf(other) !== slotOf(run)), run],
  };
}
