import { z } from 'zod';
import type { Answer, Connection } from './connection.js';
import { parseHunks, type Hunk } from './diff-anchor.js';
import type { Review } from './plan-review.js';

const userSchema = z.object({ login: z.string() });
const pullSchema = z.object({ head: z.object({ sha: z.string() }) });
/** A binary or very large file has no patch. */
const fileSchema = z.object({ filename: z.string(), patch: z.string().nullish() });
/** A review or an inline comment. A deleted account is null. */
const postSchema = z.object({
  user: userSchema.nullish(),
  body: z.string().nullish(),
  html_url: z.string().optional(),
});
export type Post = z.infer<typeof postSchema>;

/** The endpoints of one pull request. `repository` must already be safe in a URL. */
export class PullRequest {
  private readonly path: string;

  constructor(
    private readonly connection: Connection,
    repository: string,
    number: number,
  ) {
    this.path = `/repos/${repository}/pulls/${number}`;
  }

  async head(): Promise<string> {
    const answer = await this.connection.get(this.path);
    return this.connection.read(answer, `GET ${this.path}`, pullSchema).head.sha;
  }

  /** The token's owner. The token of an app, or of Actions, is not allowed to ask. */
  async viewer(): Promise<string | undefined> {
    const answer = await this.connection.get('/user');
    if (answer.status === 403) return undefined;
    return this.connection.read(answer, 'GET /user', userSchema).login;
  }

  /** GitHub lists the first 3,000 files only. */
  async hunks(): Promise<Map<string, Hunk[]>> {
    const files = await this.connection.list(`${this.path}/files`, fileSchema);
    return new Map(files.map(({ filename, patch }) => [filename, parseHunks(patch ?? '')]));
  }

  reviews(): Promise<Post[]> {
    return this.connection.list(`${this.path}/reviews`, postSchema);
  }

  comments(): Promise<Post[]> {
    return this.connection.list(`${this.path}/comments`, postSchema);
  }

  /** Without `event`, the review would stay pending and unseen. */
  createReview(review: Review, commit: string): Promise<Answer> {
    const parameters = { ...review, commit_id: commit, event: 'COMMENT' };
    return this.connection.send(`POST ${this.path}/reviews`, parameters);
  }

  createdReview(answer: Answer): Post {
    return this.connection.read(answer, `POST ${this.path}/reviews`, postSchema);
  }
}
