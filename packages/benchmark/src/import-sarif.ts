import { check } from './document.js';
import { badField } from './error.js';
import type { ImportedScan } from './import-scan.js';
import type { Finding } from './runs.js';
import { isAbsolute, sarifPath } from './sarif-path.js';
import { sarifSchema, type SarifResult, type SarifRule, type SarifRun } from './sarif-schema.js';
import { total } from './statistics.js';
import { cwesIn, rankOf, type Severity } from './vocabulary.js';

/** How a tool that must deliver its results tells GitHub that some may be missing. */
const INCOMPLETE = 'incomplete-scan';

/** Passed checks, suppressed results and those gone since a baseline are not findings. */
function isReported({ kind = 'fail', baselineState, suppressions }: SarifResult): boolean {
  const suppressed = suppressions?.some(({ status = 'accepted' }) => status === 'accepted');
  return ['fail', 'review', 'open'].includes(kind) && baselineState !== 'absent' && !suppressed;
}

function ruleOf({ tool }: SarifRun, result: SarifResult): SarifRule | undefined {
  const component = tool.extensions[result.rule?.toolComponent?.index ?? -1] ?? tool.driver;
  const id = result.ruleId ?? result.rule?.id;
  const all = [component, ...tool.extensions].flatMap(({ rules }) => rules);
  return (
    all.find((rule) => rule.id === id) ??
    component.rules[result.ruleIndex ?? result.rule?.index ?? -1]
  );
}

function severityOf(result: SarifResult, rule: SarifRule | undefined): string {
  const properties = { ...rule?.properties, ...result.properties };
  const own = result.properties['severity'];
  if (typeof own === 'string' && rankOf(own) !== undefined) return own;
  // GitHub's bands.
  const cvss = Number(properties['security-severity']);
  if (cvss > 0) return cvss >= 9 ? 'Critical' : cvss >= 7 ? 'High' : cvss >= 4 ? 'Medium' : 'Low';
  const levels: Record<string, Severity> = { error: 'High', warning: 'Medium' };
  return levels[result.level ?? rule?.defaultConfiguration?.level ?? 'warning'] ?? 'Low';
}

function findingOf(run: SarifRun, result: SarifResult, root: string | undefined): Finding {
  const rule = ruleOf(run, result);
  const { artifactLocation, region } = result.locations[0]?.physicalLocation ?? {};
  const { startLine, endLine = startLine } = region ?? {};
  const tags = [rule?.properties, result.properties]
    .flatMap((bag) => [bag?.['tags'], bag?.['cwe']].flat())
    .filter((tag) => typeof tag === 'string');
  const taxa = [...result.taxa, ...(rule?.relationships ?? []).map(({ target }) => target)].map(
    ({ id, toolComponent }) => (/^cwe$/i.test(toolComponent?.name ?? '') ? `CWE-${id}` : id),
  );
  const cwes = cwesIn([...tags, ...taxa]);
  const confidence = result.properties['confidenceScore'];
  return {
    // Dropping a result that has no place would flatter the tool's precision.
    file: sarifPath(run, artifactLocation, root) ?? '(no file)',
    lines:
      startLine === endLine ? startLine?.toString() : startLine?.toString().concat(`-${endLine}`),
    ruleId: result.ruleId ?? result.rule?.id ?? rule?.id,
    severity: severityOf(result, rule),
    category: tags.includes('security') ? 'security' : undefined,
    cwes,
    claim: result.message?.text,
    confidenceScore:
      typeof confidence === 'number' && confidence >= 0 && confidence <= 100
        ? confidence
        : undefined,
  };
}

export function importSarif(value: unknown, file: string, root: string | undefined): ImportedScan {
  const { runs } = check(sarifSchema, value, file);
  const findings = runs.flatMap((run, r) =>
    run.results.flatMap((result, index) => {
      if (!isReported(result) || result.ruleId === INCOMPLETE) return [];
      const finding = findingOf(run, result, root);
      if (!isAbsolute(finding.file)) return [finding];
      const problem = `"${finding.file}" is ${root ? `outside ${root}` : 'an absolute path'}`;
      const hint = 'Give the absolute path of the scanned folder with --root.';
      return badField(file, `runs[${r}].results[${index}].locations[0]`, problem, hint);
    }),
  );
  const unanalysedFiles = runs.flatMap((run) =>
    run.invocations
      .flatMap(({ toolExecutionNotifications }) => toolExecutionNotifications)
      .flatMap(({ level, locations }) => (level === 'error' ? locations : []))
      .flatMap((item) => sarifPath(run, item.physicalLocation?.artifactLocation, root) ?? []),
  );
  const invocations = runs.flatMap((run) => run.invocations);
  const durations = invocations
    .map(
      ({ startTimeUtc = '', endTimeUtc = '' }) => Date.parse(endTimeUtc) - Date.parse(startTimeUtc),
    )
    .map((duration) => (duration >= 0 ? duration : null));
  const { name, version, semanticVersion } = runs[0].tool.driver;
  return {
    tool: { name, version: semanticVersion ?? version },
    complete:
      invocations.every(({ executionSuccessful }) => executionSuccessful !== false) &&
      runs.every(({ results }) => results.every(({ ruleId }) => ruleId !== INCOMPLETE)),
    unanalysedFiles: [...new Set(unanalysedFiles)],
    coverage: null,
    durationMs: durations.length > 0 ? total(durations) : null,
    findings,
  };
}
