import type { Analysis } from '@bug-hunter/analyzer';
import { CONFIG_FILE, type Config } from '../config.js';

/** A slip in a pattern of `role` would otherwise leave its routes unchecked without a word. */
export function idlePatternNotices({ access }: Config, { matchedPatterns }: Analysis): string[] {
  const matched = new Set(matchedPatterns);
  return (['public', 'role'] as const).flatMap((key) => {
    const idle = (access?.[key] ?? []).filter((pattern) => !matched.has(pattern));
    if (idle.length === 0) return [];
    const named = idle.map((pattern) => JSON.stringify(pattern)).join(', ');
    return `No entry point matches ${named} of "access.${key}" in ${CONFIG_FILE}. A pattern is a whole path, as "bug-hunter routes" lists it.`;
  });
}
