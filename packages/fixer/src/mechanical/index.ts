import type { Finding } from '@bug-hunter/contracts';
import { collide } from '../edits.js';
import { originsOf } from '../program/origins.js';
import type { Program } from '../program/program.js';
import { fixFilePath } from './file-path.js';
import { fixHtmlResponse } from './html-response.js';
import { fixPrototypeKeys } from './prototype-keys.js';
import { fixRedirect } from './redirect.js';
import { fixFirstOnlyReplace, fixRegexInjection } from './regular-expression.js';
import { fixShellCommand } from './shell-command.js';
import { Declined, decline, type Repair, type Site } from './site.js';
import { fixConstantAssignment, fixIndexPastEnd, fixMissingAwait } from './slips.js';
import { fixNanComparison, fixNumericSort } from './slips.js';
import { fixSqlQuery } from './sql-query.js';
import { fixYamlLoad } from './yaml-load.js';

export { Program } from '../program/program.js';
export { dropUnusedBindings } from './unused-bindings.js';

const FIXES: ReadonlyMap<string | undefined, (site: Site) => Repair> = new Map([
  ['assignment-to-constant', fixConstantAssignment],
  ['command-injection', fixShellCommand],
  ['impossible-comparison', fixNanComparison],
  ['incomplete-sanitizer', fixFirstOnlyReplace],
  ['index-past-end', fixIndexPastEnd],
  ['missing-await', fixMissingAwait],
  ['numbers-sorted-as-text', fixNumericSort],
  ['open-redirect', fixRedirect],
  ['path-traversal', fixFilePath],
  ['promise-escapes-try', fixMissingAwait],
  ['prototype-pollution', fixPrototypeKeys],
  ['regex-injection', fixRegexInjection],
  ['sql-injection', fixSqlQuery],
  ['unsafe-deserialization', fixYamlLoad],
  ['xss', fixHtmlResponse],
]);

/** The edits to one file that repair the finding, or why none is safe. */
export function fixByRule(finding: Finding, program: Program): Repair | { declined: string } {
  if (finding.file.endsWith('.go')) {
    return { declined: 'There are no mechanical fixes for Go. A model or a worker can write one.' };
  }
  const fix = FIXES.get(finding.ruleId);
  const source = fix && program.open(finding.file);
  if (!fix || !source) return { declined: 'There is no mechanical fix for it.' };
  const start = finding.trace?.find(({ role }) => role === 'source')?.location;
  const input = start && program.open(start.file)?.nodeAt(start);
  try {
    const node = source.nodeAt(finding.location) ?? decline('its place is not one expression');
    const repair = fix({
      finding,
      source,
      node,
      program,
      originsOf: (one) => originsOf(program, one, input),
    });
    return collide(repair.edits, repair.edits) ? decline('its edits overlap') : repair;
  } catch (error) {
    if (error instanceof Declined) return { declined: `No safe mechanical fix: ${error.message}.` };
    if (error instanceof RangeError)
      return { declined: 'Its code is nested too deeply to follow.' };
    throw error;
  }
}
