import { groupBy } from '@bug-hunter/contracts/internal';
import { NO_FILES, resolveLanguage, type AnalyzeOptions } from './analyze.js';
import { mapApplication } from './map/application.js';
import type { ModelRow } from './models/schema.js';
import { rowMatches } from './resolve/row-matches.js';
import { importHint, languageOf, missingMembers, spellingMistakes } from './row-mistakes.js';
import { RuleContext } from './rule-context.js';
import { concealCredentials } from './rules/credentials/conceal.js';

/** What one of a user's rows does in a repository. */
export interface RowCheck {
  row: ModelRow;
  mistakes: string[];
  /** One for each line, in the order of the files. */
  matches: { file: string; line: number; code: string }[];
  /** A likely reason why it matches nothing. */
  hint?: string;
}

/** Finds what each of `options.models` matches, and runs no rule. */
export async function checkRows(options: AnalyzeOptions): Promise<RowCheck[]> {
  const { models = [], packages = [], files = NO_FILES } = options;
  const mistakes = spellingMistakes(models, options.modules);
  const checks = models.map((row): RowCheck => ({ row, mistakes: [], matches: [] }));
  for (const [language, modules] of groupBy(options.modules, ({ ir }) => ir.language)) {
    if (!models.some((row) => languageOf(row) === language)) continue;
    const r = resolveLanguage(language, { ...options, modules });
    const cx = new RuleContext(r, { ...options, language, files });
    // Some handlers are known only to the map, which tells what they are given.
    await mapApplication(r, packages, files, () => cx.pause());
    mistakes.push(...missingMembers(r, models));
    concealCredentials(cx);
    const matched = rowMatches(r);
    for (const { row, matches } of checks) {
      const seen = new Set<string>();
      const { program } = r;
      const inOrder = matched
        .get(row)
        .toSorted(
          (a, b) =>
            program.moduleOf(a).base - program.moduleOf(b).base ||
            program.start(a) - program.start(b),
        );
      for (const node of inOrder) {
        const { file, startLine: line } = cx.locator.locate(node);
        if (seen.has(`${file}:${line}`) || options.scope?.(file) === false) continue;
        seen.add(`${file}:${line}`);
        matches.push({ file, line, code: cx.locator.quote(node) });
      }
    }
  }
  for (const { row, message } of mistakes) checks[row]?.mistakes.push(message);
  return checks.map((check) => {
    const hint = check.matches.length === 0 ? importHint(check.row, options.modules) : undefined;
    return { ...check, ...(hint && { hint }) };
  });
}
