import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import type { Dispatcher } from 'undici';
import type { Dialect } from './dialect.js';
import type { Endpoint } from './endpoints.js';
import { withLateError } from './late-error.js';

const MOST_REPLY_BYTES = 16 * 1024 * 1024;
/** A shorter key is a placeholder word, which may well occur in quoted code. */
const SHORTEST_REAL_KEY = 16;

/** What came back over HTTP. */
export interface WireReply {
  status: number;
  headers: Headers;
  body: string;
  /** The model was at work when this error came, so it may be billed. */
  begun?: boolean;
}

export type Exchange =
  | { result: LanguageModelV3GenerateResult }
  /** `wantedMore`: the client tried a second request, to continue the answer. */
  | { error: unknown; sent: boolean; reply: WireReply | undefined; wantedMore: boolean };

/**
 * At most one HTTP request, through the provider's own client. `generateText` is not used, as it
 * retries and prints warnings. No redirect is followed: it would take the key and source along.
 */
export async function exchange(
  { provider, name, url, key, proxy }: Endpoint,
  request: LanguageModelV3CallOptions,
  dialect: Dialect,
  signal: AbortSignal,
): Promise<Exchange> {
  const undici = await import('undici');
  // Node's own fetch gives up after five silent minutes, which a local model may well need.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MOST_REPLY_BYTES };
  const factory = (origin: string | URL, options: object): Dispatcher =>
    new undici.Pool(origin, { ...options, ...limits });
  // Proxies often tunnel to port 443 only, so plain HTTP is forwarded instead.
  const dispatcher = proxy
    ? new undici.ProxyAgent({ uri: proxy.uri, proxyTunnel: false, factory })
    : new undici.Agent({ factory });
  let reply: WireReply | undefined;
  let [sent, wantedMore] = [false, false];

  const fetch: typeof globalThis.fetch = async (target, init) => {
    wantedMore = sent;
    if (wantedMore) throw new Error('The budget covers one request.');
    sent = true;
    const response = await undici.fetch(String(target), {
      method: 'POST',
      headers: [...new Headers(init?.headers)],
      body: String(init?.body),
      redirect: 'manual',
      ...{ signal, dispatcher },
    });
    const text = await response.text();
    const hide = key !== undefined && (!response.ok || key.length >= SHORTEST_REAL_KEY);
    const body = hide ? text.replaceAll(key, '***') : text;
    const headers = new Headers([...response.headers]);
    reply = withLateError({ status: response.status, headers, body });
    return new Response(reply.body || null, reply);
  };

  try {
    const client = await provider.client(name, { baseURL: url, apiKey: key, fetch }, dialect);
    return { result: await client.doGenerate({ ...request, abortSignal: signal }) };
  } catch (error) {
    return { error, sent, reply, wantedMore };
  } finally {
    await dispatcher.destroy();
  }
}
