import { BugHunterError, validateInput, type Proxy } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { clip } from '../sarif-parts.js';

const REQUEST_TIMEOUT_MS: number = 60_000;
const MOST_WAIT_MS: number = 5 * 60_000;
/** GitHub asks for at least a minute when a limit names no time. */
const UNSTATED_WAIT_MS: number = 60_000;
const MOST_PAGES: number = 300;
export const MOST_ATTEMPTS: number = 4;

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

interface ConnectionOptions {
  apiUrl: string;
  token?: string | undefined;
  proxy: Proxy | undefined;
  clock: Clock;
  signal?: AbortSignal | undefined;
  notify(message: string): void;
}

/** `status` is 0 when no answer came. */
export interface Answer {
  status: number;
  headers: Readonly<Record<string, string | number | undefined>>;
  data: unknown;
}

const refusalSchema = z.object({ message: z.string(), errors: z.unknown().optional() });

const HINTS: Readonly<Record<number, string>> = {
  0: 'Check the API URL and the network.',
  401: 'The token is wrong or has expired.',
  403: 'Give the token the permission "pull-requests: write".',
  404: 'Check the repository, the number and the API URL, and that the token may read them.',
};

/** After such an answer a write may or may not have happened. */
export function isUncertain({ status }: Answer): boolean {
  return status === 0 || status >= 500;
}

/** Octokit's requests, within GitHub's rate limits. They go to `apiUrl` and nowhere else. */
export class Connection {
  private waitedMs: number = 0;

  constructor(private readonly options: ConnectionOptions) {}

  /** Repeats a request only after a rate limit, which is known to have stored nothing. */
  async send(route: string, parameters: object = {}): Promise<Answer> {
    for (let attempt = 0; ; attempt++) {
      const answer = await this.exchange(route, parameters);
      const ms = this.limitWait(answer, attempt);
      if (ms === undefined) return answer;
      const seconds = Math.ceil(ms / 1000);
      this.waitedMs += ms;
      if (this.waitedMs > MOST_WAIT_MS || attempt + 1 === MOST_ATTEMPTS) {
        throw new BugHunterError('github-rate-limit', "GitHub's rate limit is reached.", {
          hint: `Run the command again in ${seconds} s. Nothing will be posted twice.`,
        });
      }
      this.options.notify(`GitHub's rate limit is reached; waiting ${seconds} s.`);
      await this.options.clock.sleep(ms);
    }
  }

  async get(path: string, parameters: object = {}): Promise<Answer> {
    for (let attempt = 0; ; attempt++) {
      const answer = await this.send(`GET ${path}`, parameters);
      if (!isUncertain(answer) || attempt + 1 === MOST_ATTEMPTS) return answer;
      await this.backOff(attempt);
    }
  }

  /** The `Link` header only says whether a page follows: its URL could take the token elsewhere. */
  async list<Entry extends z.ZodType>(path: string, entry: Entry): Promise<z.output<Entry>[]> {
    const entries: z.output<Entry>[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const answer = await this.get(path, { per_page: 100, page });
      entries.push(...this.read(answer, `GET ${path}`, z.array(entry)));
      if (!/;\s*rel="next"/.test(String(answer.headers['link']))) return entries;
    }
    throw new BugHunterError('github-failed', `GET ${path} has over ${MOST_PAGES} pages.`, {
      hint: 'Check the API URL.',
    });
  }

  /** The data of a successful answer. Any other answer throws. */
  read<Schema extends z.ZodType>(answer: Answer, route: string, schema: Schema): z.output<Schema> {
    if (answer.status !== 200) throw this.failure(answer, route);
    return validateInput(answer.data, schema, {
      name: `The answer to ${route}`,
      code: 'github-failed',
      hint: 'Check the API URL. That of GitHub Enterprise Server ends in /api/v3.',
    });
  }

  backOff(attempt: number): Promise<void> {
    return this.options.clock.sleep(1000 * 2 ** attempt);
  }

  /** What the server said, without the token, which a proxy may echo. */
  reasonOf({ data }: Answer): string {
    const { message = 'no reason given', errors } = refusalSchema.safeParse(data).data ?? {};
    const reason = errors === undefined ? message : `${message} ${JSON.stringify(errors)}`;
    const { token } = this.options;
    return clip(token ? reason.replaceAll(token, '***') : reason, 500);
  }

  private failure(answer: Answer, route: string): BugHunterError {
    const { status } = answer;
    const { proxy } = this.options;
    if (status === 0 && proxy) {
      const message = `${route} got no answer through the proxy of ${proxy.variable}: ${this.reasonOf(answer)}`;
      const hint = `Check ${proxy.variable}, or name the API's host in NO_PROXY.`;
      return new BugHunterError('github-failed', message, { hint });
    }
    const what = status === 0 ? 'gave no answer' : `answered ${status}`;
    const message = `${new URL(this.options.apiUrl).host} ${what} to ${route}: ${this.reasonOf(answer)}`;
    const moved = status >= 300 && status < 400;
    const hint = moved
      ? "Redirects are not followed. Give the repository's current name and API URL."
      : (HINTS[status] ?? 'Run the command again. Nothing will be posted twice.');
    return new BugHunterError('github-failed', message, { hint });
  }

  private limitWait(answer: Answer, attempt: number): number | undefined {
    const { status, headers } = answer;
    if (status !== 403 && status !== 429) return undefined;
    const after = Number(headers['retry-after']);
    if (after >= 0) return after * 1000;
    const reset = Number(headers['x-ratelimit-reset']);
    if (headers['x-ratelimit-remaining'] === '0' && reset > 0) {
      return Math.max(0, reset * 1000 - this.options.clock.now()) + 1000;
    }
    const limited = status === 429 || /rate limit/i.test(this.reasonOf(answer));
    return limited ? UNSTATED_WAIT_MS * 2 ** attempt : undefined;
  }

  private async exchange(route: string, parameters: object): Promise<Answer> {
    const { request } = await import('@octokit/request');
    const undici = await import('undici');
    const { apiUrl, token, proxy, signal } = this.options;
    const dispatcher = proxy ? new undici.ProxyAgent(proxy.uri) : new undici.Agent();
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    try {
      return await request(route, {
        ...parameters,
        baseUrl: apiUrl,
        headers: {
          accept: 'application/vnd.github+json',
          'user-agent': 'bug-hunter',
          'x-github-api-version': '2022-11-28',
          ...(token ? { authorization: `Bearer ${token}` } : {}),
        },
        request: {
          fetch: (url: string, init: object) => undici.fetch(url, { ...init, dispatcher }),
          redirect: 'manual',
          signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
          // Octokit would print deprecation notices itself.
          log: { warn: (): void => undefined },
        },
      });
    } catch (error) {
      signal?.throwIfAborted();
      let root = error as Error & { response?: Answer };
      if (root.response) return root.response;
      while (root.cause instanceof Error) root = root.cause;
      return { status: 0, headers: {}, data: { message: root.message } };
    } finally {
      await dispatcher.destroy();
    }
  }
}
