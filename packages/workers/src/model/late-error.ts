import { unlessThrown } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { WireReply } from './exchange.js';

const errorSchema = z.looseObject({ code: z.coerce.number().int().min(400).max(599).catch(502) });
const bodySchema = z.object({
  error: errorSchema.nullish(),
  choices: z
    .array(z.object({ error: errorSchema.nullish(), message: z.json().optional() }))
    .nullish(),
  usage: z.object({ total_tokens: z.number().optional() }).nullish(),
});

/** A gateway that has already sent 200 puts a later error in the body, with its status as `code`. */
export function withLateError(reply: WireReply): WireReply {
  if (reply.status !== 200) return reply;
  const body = unlessThrown(() => bodySchema.parse(JSON.parse(reply.body)));
  const [choice] = body?.choices ?? [];
  const error = body?.error ?? choice?.error;
  if (!error) return reply;
  const said = /"(content|reasoning\w*|arguments)":"[^"]/.test(JSON.stringify(choice?.message));
  const begun = said || Boolean(body?.usage?.total_tokens);
  return { ...reply, status: error.code, body: JSON.stringify({ error }), begun };
}
