import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { languageOf, type TokenCounter } from '@bug-hunter/sources';

const MOST_TOKENS = 120_000;

const TEST =
  /(^|\/)(tests?|__tests?__|__mocks__|e2e|specs?|cypress|fixtures)\/|(^|\/)(test_[^/]*|tests|conftest|[^/]*_test)\.py$|\.(test|spec|e2e|e2e-spec|cy|stories)\.\w+$/i;
const NOT_WRITTEN_HERE = /(^|\/)(node_modules|vendor|dist|\.yarn)\/|\.min\.\w+$|\.d\.ts$/;
const PROSE =
  /\.(md|markdown|rst|adoc|pdf)$|(^|\/)(readme[^/]*$|(docs?|course)\/)|solution|write-?up|walk-?through/i;

/** Whether a file of a deliberately vulnerable application may explain its bugs. */
export function givesAnswers(file: string): boolean {
  return PROSE.test(file);
}

/** The regular files below `folder`, by their paths from `root`. */
export function* filesIn(root: string, folder: string = '.'): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    if (entry.isFile()) yield path;
    else if (entry.isDirectory() && entry.name !== '.git') yield* filesIn(root, path);
  }
}

/** The tokens of the non-test source among `files`. Counting stops once it is past `limit`. */
export function sourceTokens(
  root: string,
  files: Iterable<string>,
  counter: Pick<TokenCounter, 'count'>,
  limit: number = Infinity,
): number {
  let tokens = 0;
  for (const file of files) {
    if (TEST.test(file) || NOT_WRITTEN_HERE.test(file)) continue;
    if (!languageOf(file) && !file.endsWith('.html')) continue;
    tokens += counter.count(readFileSync(join(root, file), 'utf8'));
    if (tokens > limit) break;
  }
  return tokens;
}

/** The topmost folder above `file` that is small enough, if any is. */
export function scopeAbove(
  root: string,
  file: string,
  counter: Pick<TokenCounter, 'count'>,
): { scope: string; sourceTokens: number } | undefined {
  let widest: ReturnType<typeof scopeAbove>;
  for (let scope = posix.dirname(file); widest?.scope !== '.'; scope = posix.dirname(scope)) {
    const tokens = sourceTokens(root, filesIn(root, scope), counter, MOST_TOKENS);
    if (tokens > MOST_TOKENS) break;
    widest = { scope, sourceTokens: tokens };
  }
  return widest;
}
