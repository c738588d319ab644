import { maskSecrets, unlessThrown } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Endpoint } from './endpoints.js';
import type { WireReply } from './exchange.js';

const SHOWN_CHARACTERS = 300;

export interface Fault {
  /** A stable kebab-case code. */
  reason: string;
  detail: string;
  /** `wait`: the same request may work later. `fail`: it is this task's. `stop`: it is every task's. */
  action: 'wait' | 'fail' | 'stop';
  /** Unless the request was surely turned down, it may have been billed. */
  unbilled: boolean;
  hint?: string;
  /** How long the provider asks us to wait. */
  waitMs?: number | undefined;
}

/** Google's limit per minute speaks of quota and billing too, so prose alone says little. */
const NO_MONEY =
  /insufficient_quota|billing_(error|hard_limit|not_active)|spend_limit|credit balance|specified (workspace )?API usage limits|"quotaId":\s*"[^"]*PerDay/i;
const TOO_LARGE =
  /context.(length|size|window)|prompt is too long|request.too.large|exceeds the maximum number of tokens/i;
const NO_TOOLS =
  /support tool(s| use| call)|tool.choice.+requires|tools param requires|(function|tool).calling\W+is not|tools\W+(is|are) (not |un)supported/i;
/** A filter turned down this one input. */
const FLAGGED = /"(flagged_input|content_filter|content_policy_violation)"|input was flagged/i;
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|E(HOST|NET)UNREACH|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_SSL_WRONG_VERSION_NUMBER)$|CERT|^UNABLE_TO_VERIFY/;

const message = z.object({ message: z.string() }).transform((error) => error.message);
const errorSchema = z.union([
  z.object({ error: z.union([z.string(), message]) }).transform(({ error }) => error),
  message,
]);

/** Text from a server, fit for one line of a terminal or a report. */
export function shown(text: string): string {
  const line = maskSecrets(text.slice(0, 8 * SHOWN_CHARACTERS)).replace(/[\s\p{C}]+/gu, ' ');
  return line.trim().slice(0, SHOWN_CHARACTERS);
}

/** The cure for a prompt that does not fit a server which the user runs. */
export function roomFor(tokens?: number): string {
  const needed = Math.max(64_000, Math.ceil((tokens ?? 0) / 16_000) * 32_000);
  return `give the server a larger context, as OLLAMA_CONTEXT_LENGTH=${needed} does for Ollama, or lower --max-source-tokens`;
}

/** A reply that the provider's client could not make an answer of. */
export function replyFault(reply: WireReply, endpoint: Endpoint, now: number): Fault {
  const { status, body } = reply;
  const { model, keyVariable, provider } = endpoint;
  const brief = `${model} answered ${status}`;
  const said = unlessThrown(() => errorSchema.parse(JSON.parse(body))) ?? body;
  const detail = [brief, shown(said)].filter(Boolean).join(': ');
  const stop = (reason: string, hint: string, told = detail): Fault => {
    return { reason, detail: told, action: 'stop', unbilled: true, hint };
  };
  const fail = (reason: string, unbilled: boolean): Fault => {
    return { reason, detail, action: 'fail', unbilled };
  };
  const wait = (reason: string, unbilled: boolean): Fault => {
    const waitMs = askedWait(reply, now);
    return {
      reason,
      detail,
      action: 'wait',
      unbilled,
      waitMs,
      hint: 'Wait or lower --concurrency',
    };
  };

  if (status < 300) return fail('malformed-reply', false);
  if (status < 400) return stop('model-redirected', 'Give the final address as --base-url', brief);
  if (status < 500 && FLAGGED.test(body)) return fail('refused', true);
  if (/"tool_use_failed"/.test(body)) return fail('malformed-call', false);
  if (status === 402 || NO_MONEY.test(body)) {
    return stop('quota-exhausted', 'Add credit or wait for the quota to renew');
  }
  if (status === 401 || /API_KEY_INVALID/.test(body)) {
    // Providers quote a part of the key here.
    return stop('bad-key', `Put a valid key in ${keyVariable}`, `${brief}: the key was refused`);
  }
  if (status === 403) return stop('model-forbidden', `Check what ${keyVariable} may use`);
  if (NO_TOOLS.test(body)) return fail('tools-unsupported', true);
  if (status === 404 || status === 405 || /model_not_found/.test(body)) {
    return stop('model-not-found', "Check the model's name and the path of --base-url");
  }
  if (status === 413 || TOO_LARGE.test(body)) {
    const cure = provider.host ? 'lower --max-source-tokens' : roomFor();
    return { ...fail('too-large', status < 500), detail: `${detail} (${cure})` };
  }
  if (status === 429) return wait('rate-limited', true);
  if (status === 503 || status === 529) return wait('overloaded', true);
  if (status === 408 || status >= 500) return fail('provider-error', false);
  return fail('request-refused', true);
}

/** A request that got no whole reply. */
export function connectionFault(error: unknown, { model, url, proxy }: Endpoint): Fault {
  let code = 'no error code';
  let refusal: string | undefined;
  for (let link = error; link instanceof Error; link = link.cause) {
    if ('code' in link && typeof link.code === 'string') code = link.code;
    refusal ??= /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(link.message)?.[1];
  }
  if (refusal !== undefined || NEVER_CONNECTED.test(code)) {
    const hint = proxy
      ? `Check ${proxy.variable}, or name the server in NO_PROXY`
      : 'Check --base-url, the network, and that the server runs';
    const through = proxy ? ` through the proxy of ${proxy.variable}` : '';
    const why = refusal === undefined ? code : `it answered ${refusal}`;
    const detail = `${url} cannot be reached${through} (${why})`;
    return { reason: 'model-unreachable', detail, action: 'wait', unbilled: true, hint };
  }
  const detail = `the connection to ${model} broke (${code})`;
  return { reason: 'call-lost', detail, action: 'fail', unbilled: false };
}

function askedWait({ headers, body }: WireReply, now: number): number | undefined {
  const after = headers.get('retry-after') ?? '';
  return [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now,
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find((ms) => ms >= 0);
}
