import { setTimeout as delay } from 'node:timers/promises';
import { proxyFor, type Report } from '@bug-hunter/contracts/internal';
import { Connection, MOST_ATTEMPTS, isUncertain } from './connection.js';
import { keysIn } from './marker.js';
import { planReview, type ReviewPlan } from './plan-review.js';
import { PullRequest, type Post } from './pull-request.js';
import { checkReviewOptions, type GitHubReviewOptions } from './review-options.js';

const ACTIONS_BOT: string = 'github-actions[bot]';

export interface GitHubReviewResult extends ReviewPlan {
  /** Only `posted` changed the pull request. After the last two, `review` is what went untold. */
  outcome: 'posted' | 'nothing-new' | 'dry-run' | 'head-moved' | 'read-only';
  url?: string | undefined;
}

function isBy({ user }: Post, author: string): boolean {
  return user?.login.toLowerCase() === author.toLowerCase();
}

/** Posts at most one review, with the report's new findings that we have not posted before. */
export async function postGitHubReview(
  report: Report,
  options: GitHubReviewOptions,
): Promise<GitHubReviewResult> {
  checkReviewOptions(options);
  const { token, signal, notify = (): void => undefined } = options;
  const clock = options.clock ?? {
    now: Date.now,
    sleep: (ms: number) => delay(ms, undefined, { signal }),
  };
  const apiUrl = new URL(options.apiUrl).href.replace(/\/$/, '');
  const proxy = proxyFor(apiUrl, options.env ?? {});
  const connection = new Connection({ apiUrl, token, proxy, clock, signal, notify });
  const pull = new PullRequest(connection, options.repository, options.pullRequest);

  const firstHead = await pull.head();
  const commit = options.commit ?? firstHead;
  const author = options.author ?? (token ? await pull.viewer() : undefined) ?? ACTIONS_BOT;
  const hunks = await pull.hunks();
  const earlier = [...(await pull.reviews()), ...(await pull.comments())];
  // Anyone can write a marker, so only our own account's count.
  const ours = earlier.filter((post) => isBy(post, author));
  const told = new Set(ours.flatMap(({ body }) => keysIn(body ?? '')));

  const posted = (plan: ReviewPlan, post: Post): GitHubReviewResult => {
    if (post.user && !isBy(post, author)) {
      notify(`Posted as ${post.user.login}. Give that as the author, or a rerun will repeat it.`);
    }
    return { outcome: 'posted', ...plan, url: post.html_url };
  };

  let plan = planReview(report, hunks, told);
  for (let attempt = 0; ; attempt++) {
    const { review } = plan;
    if (review === undefined) return { outcome: 'nothing-new', ...plan };
    // The file list is always that of the latest head, so a push while we read it spoils the lines.
    if ((await pull.head()) !== commit) {
      return { outcome: 'head-moved', ...planReview(report, new Map(), told) };
    }
    if (options.dryRun) return { outcome: 'dry-run', ...plan };

    const answer = await pull.createReview(review, commit);
    if (answer.status === 403) {
      notify(`GitHub refused the review: ${connection.reasonOf(answer)}`);
      return { outcome: 'read-only', ...plan };
    }
    if (answer.status === 422 && review.comments.length > 0) {
      notify(
        `GitHub refused the inline comments, so the summary takes them: ${connection.reasonOf(answer)}`,
      );
      plan = planReview(report, new Map(), told);
      continue;
    }
    if (isUncertain(answer)) {
      await connection.backOff(attempt);
      // An app's token cannot tell us its account, so any bot's copy of this very review counts.
      const stored = (await pull.reviews()).find(
        (post) =>
          (isBy(post, author) || post.user?.login.endsWith('[bot]')) &&
          keysIn(post.body ?? '').join() === keysIn(review.body).join(),
      );
      if (stored) return posted(plan, stored);
      if (attempt + 1 < MOST_ATTEMPTS) continue;
    }
    return posted(plan, pull.createdReview(answer));
  }
}
