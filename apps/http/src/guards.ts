import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { sha256 } from '@bug-hunter/contracts/internal';
import { refusal } from './problem.js';

export function requireToken(token: string): MiddlewareHandler {
  // Digests have one length, so the time tells nothing of the token's length either.
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  const wanted = digest(token);
  return async (c, next): Promise<void> => {
    const given = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), wanted)) return next();
    const message = given === undefined ? 'This route needs a token.' : 'The token is wrong.';
    throw refusal('unauthorized', message, 'Send the header "Authorization: Bearer TOKEN".');
  };
}

/** Lets through a JSON body of at most `maxSize` bytes, and stops reading one that is larger. */
export function jsonBody(maxSize: number): MiddlewareHandler {
  const limit = bodyLimit({
    maxSize,
    onError(): never {
      const hint = 'Send less, or ask the operator to raise --max-body-bytes.';
      throw refusal('body-too-large', `The body is larger than ${maxSize} bytes.`, hint);
    },
  });
  return (c, next): Promise<Response | void> =>
    limit(c, () => {
      const type = c.req.header('Content-Type') ?? '';
      if (/^application\/json(; *charset=utf-8)?$/i.test(type)) return next();
      const hint = 'Send the header "Content-Type: application/json".';
      throw refusal('unsupported-media-type', 'The body must be JSON in UTF-8.', hint);
    });
}

/**
 * Reports quote untrusted code. The sandbox gives a page an origin of its own, and the next two
 * directives deny it every request; the HTML report's own policy then names its one script.
 */
const POLICY: string = [
  'sandbox allow-scripts',
  "default-src 'none'",
  "form-action 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  "frame-ancestors 'none'",
].join('; ');

export const confineReplies: MiddlewareHandler = async (c, next): Promise<void> => {
  await next();
  c.res.headers.set('Content-Security-Policy', POLICY);
  c.res.headers.set('X-Content-Type-Options', 'nosniff');
  c.res.headers.set('Cache-Control', 'no-store');
};
