import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import type { Endpoint } from './endpoints.js';

const MOST_REPLY_BYTES = 16 * 1024 * 1024;
/** A shorter key is a placeholder word, which may well occur in quoted code. */
const SHORTEST_REAL_KEY = 16;

/** What came back over HTTP. */
export interface WireReply {
  status: number;
  headers: Headers;
  body: string;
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
  { provider, name, url, key }: Endpoint,
  request: LanguageModelV3CallOptions,
  signal: AbortSignal,
): Promise<Exchange> {
  const undici = await import('undici');
  // Node's own fetch gives up after five silent minutes, which a local model may well need.
  const dispatcher = new undici.Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: MOST_REPLY_BYTES,
  });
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
    reply = { status: response.status, headers: new Headers([...response.headers]), body };
    return new Response(body || null, reply);
  };

  try {
    const client = await provider.client(name, { baseURL: url, apiKey: key, fetch });
    return { result: await client.doGenerate({ ...request, abortSignal: signal }) };
  } catch (error) {
    return { error, sent, reply, wantedMore };
  } finally {
    await dispatcher.destroy();
  }
}
