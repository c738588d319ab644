import { BugHunterError, readJsonFile } from '@bug-hunter/contracts';
import type { GitHubReviewOptions } from '@bug-hunter/reporters';
import { z } from 'zod';

export interface GitHubFlags {
  repo?: string;
  pr?: number;
  commit?: string;
  token?: string;
  apiUrl?: string;
  author?: string;
  dryRun?: true;
}

const eventSchema = z.object({
  pull_request: z.object({ number: z.number(), head: z.object({ sha: z.string() }) }).optional(),
});

function pullOfEvent(file: string | undefined): z.infer<typeof eventSchema>['pull_request'] {
  if (!file) return undefined;
  const source = { name: `GITHUB_EVENT_PATH (${file})`, hint: 'Pass --pr and --commit instead.' };
  return readJsonFile(file, eventSchema, source).pull_request;
}

function missing(what: string, hint: string): never {
  throw new BugHunterError('invalid-option', `No ${what} was given.`, { hint });
}

/** Flags win over the Actions environment, where an empty variable means an unset one. */
export function reviewOptions(flags: GitHubFlags, env: NodeJS.ProcessEnv): GitHubReviewOptions {
  const event = flags.pr && flags.commit ? undefined : pullOfEvent(env['GITHUB_EVENT_PATH']);
  const repository =
    flags.repo ??
    (env['GITHUB_REPOSITORY'] ||
      missing('repository', 'Pass --repo OWNER/NAME, or set GITHUB_REPOSITORY.'));
  const pullRequest =
    flags.pr ??
    event?.number ??
    missing('pull request', 'Pass --pr NUMBER, or run in a workflow on the pull_request event.');
  const sameAsEvent = pullRequest === event?.number && repository === env['GITHUB_REPOSITORY'];
  return {
    repository,
    pullRequest,
    commit: flags.commit ?? (sameAsEvent ? event.head.sha : undefined),
    apiUrl: flags.apiUrl ?? (env['GITHUB_API_URL'] || 'https://api.github.com'),
    token: flags.token ?? (env['GITHUB_TOKEN'] || env['GH_TOKEN']),
    author: flags.author,
    dryRun: flags.dryRun,
    env,
  };
}
