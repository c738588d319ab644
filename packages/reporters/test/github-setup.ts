import type { Finding, Report } from '@bug-hunter/contracts';
import { postGitHubReview, type GitHubReviewOptions } from '../src/index.js';
import { HEAD, MockGitHub, TOKEN } from './mock-github.js';
import { SINK, finding, report } from './sample-report.js';

export const FILE = SINK.location.file;

/** A hunk that removes a check, and shows these lines of the new file. */
export function hunk(first: number, last: number, text = 'code();'): string {
  const count = last - first + 1;
  const header = `@@ -${first},${count + 1} +${first},${count} @@`;
  return [header, '-check();', ...Array<string>(count).fill(` ${text}`)].join('\n');
}

export function at(
  startLine: number,
  endLine = startLine,
  changes: Partial<Finding> = {},
): Finding {
  const file = changes.file ?? FILE;
  return finding({
    location: { ...SINK.location, file, startLine, endLine },
    lines: String(startLine),
    fingerprint: `v1:${file}:${startLine}-${endLine}`,
    trace: undefined,
    ...changes,
  });
}

/** A mock whose diff shows lines 333 to 352, and a clock that only records its sleeps. */
export async function setUp() {
  const github = await MockGitHub.start();
  github.files = [{ filename: FILE, patch: hunk(333, 352) }];
  const sleeps: number[] = [];
  const notes: string[] = [];
  const post = (what: Finding[] | Report, options: Partial<GitHubReviewOptions> = {}) =>
    postGitHubReview(Array.isArray(what) ? report({ findings: what }) : what, {
      repository: 'acme/shop',
      pullRequest: 7,
      token: TOKEN,
      commit: HEAD,
      apiUrl: github.url,
      clock: { now: () => 1_000_000, sleep: async (ms) => void sleeps.push(ms) },
      notify: (message) => notes.push(message),
      ...options,
    });
  return { github, post, sleeps, notes };
}
