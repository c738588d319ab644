import { invalidOption } from '@bug-hunter/contracts/internal';
import type { Clock } from './connection.js';

export interface GitHubReviewOptions {
  /** Such as `https://api.github.com`. */
  apiUrl: string;
  /** `OWNER/NAME`. */
  repository: string;
  pullRequest: number;
  /** Only a dry run may go without one. */
  token?: string | undefined;
  /** The full id of the scanned commit. Default: whatever the pull request's head is now. */
  commit?: string | undefined;
  /** Whose earlier comments are ours. Default: the token's user, or `github-actions[bot]`. */
  author?: string | undefined;
  /** Read the pull request and plan the review, but post nothing. */
  dryRun?: boolean | undefined;
  /** Where `HTTPS_PROXY` and `NO_PROXY` are looked up. Without it no proxy is used. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Hears of waits and fallbacks as they happen. */
  notify?: ((message: string) => void) | undefined;
  clock?: Clock | undefined;
  signal?: AbortSignal | undefined;
}

function isSafeForToken(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, href, origin, pathname } = new URL(text);
  const loopback = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
  return (
    href === origin + pathname && (protocol === 'https:' || (protocol === 'http:' && loopback))
  );
}

/** Neither the URL nor the token is quoted, as either may hold a secret. */
export function checkReviewOptions(options: GitHubReviewOptions): void {
  const { apiUrl, repository, pullRequest, token, commit, dryRun } = options;
  if (!isSafeForToken(apiUrl)) {
    const hint = 'Give an https URL with no user name or query. Plain http is for loopback only.';
    throw invalidOption('The API URL is not valid.', hint);
  }
  if (!/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(repository)) {
    throw invalidOption(`"${repository}" does not name a repository.`, 'Write it as OWNER/NAME.');
  }
  if (!Number.isSafeInteger(pullRequest) || pullRequest < 1) {
    const hint = 'Give a whole number from 1.';
    throw invalidOption(`${pullRequest} is not a pull request's number.`, hint);
  }
  if (commit !== undefined && !/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(commit)) {
    const hint = 'Use the output of: git rev-parse HEAD';
    throw invalidOption(`"${commit}" is not a full commit id.`, hint);
  }
  if (!token && !dryRun) {
    const hint = 'Set GITHUB_TOKEN. In a workflow, add "GITHUB_TOKEN: ${{ github.token }}" to env.';
    throw invalidOption('No GitHub token was given.', hint);
  }
  if (token && !/^[!-~]+$/.test(token)) {
    throw invalidOption('The GitHub token holds a space or an odd character.', 'Copy it again.');
  }
}
