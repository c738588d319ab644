import type { Finding } from '@bug-hunter/contracts';
import { fixFilePath } from './file-path.js';
import { fixHtmlResponse } from './html-response.js';
import { fixPrototypeKeys } from './prototype-keys.js';
import { fixFirstOnlyReplace, fixRegexInjection } from './regular-expression.js';
import { fixShellCommand } from './shell-command.js';
import { Declined, decline, type Repair, type Site } from './site.js';
import { fixConstantAssignment, fixIndexPastEnd, fixMissingAwait } from './slips.js';
import { fixNanComparison, fixNumericSort } from './slips.js';
import { SCRIPT, Source } from './source-file.js';
import { fixSqlQuery } from './sql-query.js';

export { dropUnusedBindings } from './unused-bindings.js';

const FIXES: ReadonlyMap<string | undefined, (site: Site) => Repair> = new Map([
  ['assignment-to-constant', fixConstantAssignment],
  ['command-injection', fixShellCommand],
  ['impossible-comparison', fixNanComparison],
  ['incomplete-sanitizer', fixFirstOnlyReplace],
  ['index-past-end', fixIndexPastEnd],
  ['missing-await', fixMissingAwait],
  ['numbers-sorted-as-text', fixNumericSort],
  ['path-traversal', fixFilePath],
  ['promise-escapes-try', fixMissingAwait],
  ['prototype-pollution', fixPrototypeKeys],
  ['regex-injection', fixRegexInjection],
  ['sql-injection', fixSqlQuery],
  ['xss', fixHtmlResponse],
]);

/** The edits to the finding's own file that repair it, or why none is safe. `read` gives text without a BOM. */
export function fixByRule(finding: Finding, read: Site['read']): Repair | { declined: string } {
  const fix = FIXES.get(finding.ruleId);
  const opened = new Map<string, Source>();
  const open = (path: string): Source | undefined => {
    const text = SCRIPT.test(path) && !opened.has(path) ? read(path) : undefined;
    if (text !== undefined) opened.set(path, new Source(path, text));
    return opened.get(path);
  };
  const source = fix && open(finding.file);
  if (!fix || !source) return { declined: 'There is no mechanical fix for it.' };
  try {
    const node = source.nodeAt(finding.location) ?? decline('its place is not one expression');
    return fix({ finding, source, node, read, open });
  } catch (error) {
    if (error instanceof Declined) return { declined: `No safe mechanical fix: ${error.message}.` };
    throw error;
  }
}
