import type { Command } from 'commander';
import type { GitHubReviewResult } from '@bug-hunter/reporters';
import { EXIT } from '../exit-codes.js';
import { notEmpty, wholeNumber } from '../flags.js';
import type { GitHubFlags } from '../review-target.js';

const EXIT_HELP = `
Exit codes:
  0  posted, nothing new to post, or a dry run
  2  could not run
  3  not posted: the token is read-only, or the pull request has moved on`;

const NOT_POSTED: Partial<Record<GitHubReviewResult['outcome'], string>> = {
  'head-moved':
    "The scanned commit is not the pull request's head. Scan the head, and comment from that report.",
  'read-only':
    'The token may not write reviews. It needs "pull-requests: write", which a workflow run for a fork never gets.',
};

export function addComment(program: Command): void {
  program
    .command('comment')
    .description("post a report's new findings on a GitHub pull request, as one review")
    .requiredOption('--report <file>', "a scan's JSON report", notEmpty)
    .option('--repo <owner/name>', 'the repository (default: $GITHUB_REPOSITORY)', notEmpty)
    .option('--pr <number>', "the pull request (default: the workflow's)", wholeNumber(1))
    .option('--commit <id>', "the scanned commit (default: the workflow's head)", notEmpty)
    .option('--token <token>', 'prefer $GITHUB_TOKEN, which process lists do not show', notEmpty)
    .option('--api-url <url>', 'the API (default: $GITHUB_API_URL, or github.com)', notEmpty)
    .option('--author <login>', "the account of an app's token, such as my-app[bot]", notEmpty)
    .option('--dry-run', 'print the review instead of posting it')
    .addHelpText('after', EXIT_HELP)
    .action(comment);
}

function tally({ counts }: GitHubReviewResult): string {
  const { inline, inSummary, alreadyPosted, leftOut } = counts;
  const rest = leftOut > 0 ? `, ${leftOut} left out for lack of room` : '';
  return `${inline} inline, ${inSummary} in the summary, ${alreadyPosted} posted earlier${rest}`;
}

function describeResult(result: GitHubReviewResult): string[] {
  const { outcome, review, url } = result;
  if (outcome === 'posted') return [`Posted a review. Findings: ${tally(result)}.`, url ?? ''];
  if (review === undefined) {
    return [`Nothing new to post. Findings posted earlier: ${result.counts.alreadyPosted}.`];
  }
  const comments = review.comments.flatMap(({ path, start_line: first, line, body }) => [
    '',
    `--- on ${path}:${first === undefined ? '' : `${first}-`}${line}`,
    ...body.split('\n'),
  ]);
  const heading = `This review was not posted. Findings: ${tally(result)}.`;
  return [heading, '', ...review.body.split('\n'), ...comments];
}

async function comment(flags: GitHubFlags & { report: string }): Promise<void> {
  const { readJsonFile, reportSchema } = await import('@bug-hunter/contracts');
  const { postGitHubReview } = await import('@bug-hunter/reporters');
  const { deliver, printable, tell } = await import('../deliver.js');
  const { reviewOptions } = await import('../review-target.js');

  const hint = 'Make it with: bug-hunter scan --base REF --format json --output FILE';
  const report = readJsonFile(flags.report, reportSchema, { hint });
  const result = await postGitHubReview(report, {
    ...reviewOptions(flags, process.env),
    notify: (message) => tell('note', [message]),
  });
  await deliver(printable(describeResult(result)), process.cwd());
  const reason = NOT_POSTED[result.outcome];
  if (reason === undefined) return;
  tell('not posted', [reason]);
  process.exitCode = EXIT.incomplete;
}
