import { unescape } from 'node:querystring';
import { refusal } from './errors.js';

function webUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === 'https:' || url?.protocol === 'http:' ? url : undefined;
}

/** The scheme, host and port that an entry of `allowHosts` stands for, unless it holds more. */
export function allowedOrigin(entry: string): string | undefined {
  const url = webUrl(entry.includes('://') ? entry : `https://${entry}`);
  return url && url.href === `${url.origin}/` && !entry.includes('*') ? url.origin : undefined;
}

/**
 * Splits a URL into the spelling that Git is given and its `user:password`. No error repeats the
 * URL: one that does not parse may hold credentials anywhere.
 */
export function admitUrl(
  text: string,
  allowHosts: readonly string[],
): { url: string; credentials?: string } {
  const url = webUrl(text);
  if (url === undefined || /[?#\\]/.test(text) || url.pathname.includes('@')) {
    const message = 'url is not an http or https URL without a query or a fragment.';
    const hint = 'Write https://HOST/OWNER/NAME.git, and percent-encode a password.';
    throw refusal('invalid-request', message, hint);
  }
  if (!allowHosts.some((entry) => allowedOrigin(entry) === url.origin)) {
    const hint =
      'The operator lists Git hosts in allowHosts. Scheme, host and port must all match.';
    throw refusal('host-not-allowed', `${url.origin} is not an allowed Git host.`, hint);
  }
  const { origin, pathname, username, password } = url;
  const credentials = username || password ? unescape(`${username}:${password}`) : undefined;
  return { url: origin + pathname, credentials };
}
