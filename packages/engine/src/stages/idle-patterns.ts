import type { Analysis } from '@bug-hunter/analyzer';
import type { MergedConfig } from '../load-config.js';

/** A slip in a pattern of `role` would otherwise leave its routes unchecked without a word. */
export function idlePatternNotices(
  { files }: MergedConfig,
  { matchedPatterns }: Analysis,
): string[] {
  const matched = new Set(matchedPatterns);
  return files.flatMap(({ name, config: { access } }) =>
    (['public', 'role'] as const).flatMap((key) => {
      const idle = (access?.[key] ?? []).filter((pattern) => !matched.has(pattern));
      if (idle.length === 0) return [];
      const named = idle.map((pattern) => JSON.stringify(pattern)).join(', ');
      return `No entry point matches ${named} of "access.${key}" in ${name}. A pattern is a whole path, as "bug-hunter routes" lists it.`;
    }),
  );
}
