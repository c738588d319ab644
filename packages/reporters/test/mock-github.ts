import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const HEAD = 'a'.repeat(40);
export const TOKEN = 'token-of-the-test';
const MOST_BODY = 65_536;
const MOST_FILES = 3000;

export interface DraftComment {
  path: string;
  body: string;
  line: number;
  side: string;
  start_line?: number;
  start_side?: string;
}
interface Draft {
  commit_id?: string;
  event?: string;
  body?: string;
  comments?: DraftComment[];
}
interface Authored {
  user: { login: string } | null;
  body: string;
}
export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}
/** Answers the next request whose "METHOD path" matches. `drop` closes the socket instead. */
interface Fault {
  on: RegExp;
  reply?: Reply | 'drop';
  /** Handle the request first, so that only its answer is lost. */
  stored?: boolean;
  then?: () => void;
}

function refusal(status: number, message: string, ...errors: string[]): Reply {
  return { status, body: errors.length > 0 ? { message, errors } : { message } };
}

/** Pull request 7 of acme/shop, on loopback, with the limits that GitHub documents. */
export class MockGitHub {
  url = '';
  head = HEAD;
  /** A name that ends in `[bot]` has an app's token, which may not call /user. */
  login = 'github-actions[bot]';
  readOnly = false;
  files: { filename: string; patch?: string }[] = [];
  readonly reviews: (Authored & { commit_id?: string | undefined })[] = [];
  readonly comments: (Authored & Partial<DraftComment>)[] = [];
  readonly requests: string[] = [];
  readonly faults: Fault[] = [];

  static async start(): Promise<MockGitHub> {
    const mock = new MockGitHub();
    const server = createServer(async (request, response) => {
      const reply = await mock.answer(request);
      if (reply === 'drop') return void request.socket.destroy();
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      response.end(JSON.stringify(reply.body ?? {}));
    });
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    mock.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v3`;
    onTestFinished(() => {
      server.close();
      server.closeAllConnections();
    });
    return mock;
  }

  get posts(): number {
    return this.requests.filter((request) => request.startsWith('POST')).length;
  }

  private async answer(request: IncomingMessage): Promise<Reply | 'drop'> {
    const url = new URL(request.url ?? '', this.url);
    const route = `${request.method} ${url.pathname}`;
    const draft = request.method === 'POST' ? ((await json(request)) as Draft) : {};
    this.requests.push(route);
    const index = this.faults.findIndex(({ on }) => on.test(route));
    const fault = index < 0 ? undefined : this.faults.splice(index, 1)[0];
    if (fault?.reply && !fault.stored) return fault.reply;
    const reply = this.route(route, url, request.headers.authorization, draft);
    fault?.then?.();
    return fault?.reply ?? reply;
  }

  private route(route: string, url: URL, authorization: string | undefined, draft: Draft): Reply {
    const anonymousRead = authorization === undefined && route.startsWith('GET /api/v3/repos/');
    if (authorization !== `Bearer ${TOKEN}` && !anonymousRead)
      return refusal(401, 'Bad credentials');
    const forbidden = refusal(403, 'Resource not accessible by integration');
    switch (route.replace('/api/v3/repos/acme/shop/pulls/7', 'PULL')) {
      case 'GET /api/v3/user':
        return this.login.endsWith('[bot]')
          ? forbidden
          : { status: 200, body: { login: this.login } };
      case 'GET PULL':
        return { status: 200, body: { head: { sha: this.head } } };
      case 'GET PULL/files':
        return page(url, this.files.slice(0, MOST_FILES));
      case 'GET PULL/reviews':
        return page(url, this.reviews);
      case 'GET PULL/comments':
        return page(url, this.comments);
      case 'POST PULL/reviews':
        return this.readOnly ? forbidden : this.createReview(draft);
      default:
        return refusal(404, 'Not Found');
    }
  }

  private createReview({ commit_id, event, body = '', comments = [] }: Draft): Reply {
    const problem = [
      event !== 'COMMENT' && 'This mock takes only submitted reviews',
      body === '' && 'Body is required',
      [{ body }, ...comments].some((post) => post.body.length > MOST_BODY) && 'Body is too long',
      !comments.every((comment) => this.isInOneHunk(comment)) && 'Line could not be resolved',
    ].find(Boolean);
    if (problem) return refusal(422, 'Unprocessable Entity', problem);
    const user = { login: this.login };
    const html_url = `https://forge.invalid/review/${this.reviews.length + 1}`;
    const review = { user, body, commit_id, html_url };
    this.reviews.push(review);
    this.comments.push(...comments.map((comment) => ({ ...comment, user })));
    return { status: 200, body: review };
  }

  /** It trusts the counts in hunk headers, whereas the product counts lines. */
  private isInOneHunk({ path, line, side, start_line, start_side }: DraftComment): boolean {
    if (side !== 'RIGHT') return false;
    if (start_line !== undefined && (start_line >= line || start_side !== side)) return false;
    const { patch = '' } = this.files.slice(0, MOST_FILES).find((f) => f.filename === path) ?? {};
    return [...patch.matchAll(/(?:^|\n)@@ \S+ \+(\d+)(?:,(\d+))?/g)].some(
      ([, start, count = 1]) =>
        Number(start) <= (start_line ?? line) && line < Number(start) + Number(count),
    );
  }
}

function page(url: URL, entries: readonly unknown[]): Reply {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', String(number + 1));
  const headers = number * size < entries.length ? { link: `<${url.href}>; rel="next"` } : {};
  return { status: 200, headers, body: entries.slice((number - 1) * size, number * size) };
}
