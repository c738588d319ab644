import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { BugHunterError } from '@bug-hunter/contracts';
import type { QueueErrorCode } from '@bug-hunter/scan-queue/internal';

export const PROBLEM_TYPE: string = 'application/problem+json';

const QUEUE_STATUSES = {
  'invalid-request': 400,
  'path-not-allowed': 403,
  'host-not-allowed': 403,
  'scan-not-found': 404,
  'scan-not-ended': 409,
  'scan-ended': 409,
  'no-report': 409,
  'not-retryable': 409,
  'unknown-setting': 422,
  'idempotency-conflict': 422,
  'queue-full': 429,
  'store-unavailable': 503,
} as const satisfies Record<QueueErrorCode, number>;

const STATUSES = {
  ...QUEUE_STATUSES,
  unauthorized: 401,
  'route-not-found': 404,
  'method-not-allowed': 405,
  'request-timeout': 408,
  'no-map': 409,
  'body-too-large': 413,
  'unsupported-media-type': 415,
  'cannot-score': 422,
  'scorer-busy': 429,
  'internal-error': 500,
  draining: 503,
} as const;
export type ProblemCode = keyof typeof STATUSES;

/** Seconds after which the same request may succeed. */
const RETRY_AFTER: Partial<Record<ProblemCode, number>> = {
  'scan-not-ended': 2,
  'queue-full': 30,
  'scorer-busy': 5,
  'store-unavailable': 5,
  draining: 5,
};

export const problemSchema = z
  .object({
    type: z.literal('about:blank'),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    instance: z.string().optional().describe('The `request` of its log line, as a URN.'),
    code: z.enum(Object.keys(STATUSES) as ProblemCode[]).describe('Stable: branch on this.'),
    hint: z.string().optional().describe('What to do about it.'),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof problemSchema>;

export function refusal(code: ProblemCode, message: string, hint?: string): BugHunterError {
  return new BugHunterError(code, message, { hint });
}

/** A message may quote its input, and any input may be a URL in the wrong field. */
export function withoutCredentials(text: string): string {
  return text.replace(/:\/\/\S{0,2000}@/g, '://');
}

/** What the client is told of an error. Of a crash it learns nothing. */
export function problemOf(error: unknown, requestId?: string): Problem {
  const { code, message, hint } = asRefusal(error);
  const status = STATUSES[code as ProblemCode];
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail: withoutCredentials(message),
    instance: requestId && `urn:uuid:${requestId}`,
    code: code as ProblemCode,
    hint: hint && withoutCredentials(hint),
  };
}

function asRefusal(error: unknown): BugHunterError {
  if (BugHunterError.is(error) && Object.hasOwn(STATUSES, error.code)) return error;
  if (error instanceof HTTPException && error.status === 400) {
    return refusal('invalid-request', 'The body is not JSON.', 'Send one JSON object in UTF-8.');
  }
  return refusal('internal-error', 'The service failed.', 'Its log has the cause.');
}

export function problemResponse(problem: Problem): Response {
  const headers = new Headers({ 'Content-Type': PROBLEM_TYPE });
  const wait = RETRY_AFTER[problem.code];
  if (wait !== undefined) headers.set('Retry-After', String(wait));
  if (problem.code === 'unauthorized') headers.set('WWW-Authenticate', 'Bearer');
  return new Response(JSON.stringify(problem), { status: problem.status, headers });
}

interface ProblemReply {
  description: string;
  content: Record<string, { schema: typeof problemSchema }>;
}

/** The OpenAPI replies of a route behind the token, which may also fail with these codes. */
export function problems(...codes: ProblemCode[]): Record<number, ProblemReply> {
  const replies: Record<number, ProblemReply> = {};
  const all: ProblemCode[] = ['invalid-request', 'unauthorized', ...codes];
  for (const code of all) {
    const earlier = replies[STATUSES[code]]?.description;
    replies[STATUSES[code]] = {
      description: earlier === undefined ? code : `${earlier}, ${code}`,
      content: { [PROBLEM_TYPE]: { schema: problemSchema } },
    };
  }
  return replies;
}
