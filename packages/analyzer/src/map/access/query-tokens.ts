import { Op } from '@bug-hunter/code-index/internal';
import { isThing, optionsOf, type Call, type Value } from '../../evaluate/values.js';
import type { Program } from '../../program/program.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

const MAX_NAMES = 8;

/** The names on the way to a call, as in `db.selectFrom('session').where(…)`. */
export function namesBefore(program: Program, site: number): string[] {
  const names: string[] = [];
  for (let at = site; names.length < MAX_NAMES; at = program.operand(at, 0)) {
    const isCall = program.isCall(at);
    const named = isCall ? program.arguments(at)[0] : at;
    if (named !== undefined && (!isCall || program.op(named) === Op.String))
      names.push(isCall ? program.text(named) : program.spelling(named));
    if (!isCall && program.op(at) !== Op.Member) break;
  }
  return names;
}

function holdsToken(scene: Scene, value: Value | undefined, depth: number): boolean {
  return optionsOf(value).some((one) => {
    if (!isThing(one)) return false;
    if (scene.request.tokens.has(one)) return true;
    const parts = depth > 0 && one.epoch === scene.m.epoch ? one.fields?.values() : undefined;
    return [...(parts ?? [])].some((part) => holdsToken(scene, part, depth - 1));
  });
}

/**
 * A token in the query is a key once a session is looked up by it, or a user before the handler's own
 * code. It may be an invitation's otherwise.
 */
export function findsSession(scene: Scene, { values, keywords, site }: Call): boolean {
  if (![...values, keywords].some((value) => holdsToken(scene, value, 2))) return false;
  const isBefore = scene.link !== scene.entry.handler;
  const fields = [...values, keywords].flatMap((one) => [
    ...((isThing(one) && one.fields?.keys()) || []),
  ]);
  const mayBeUser = isBefore && !fields.some((name) => Words.passing.test(name));
  return namesBefore(scene.m.program, site).some(
    (name) =>
      (Words.sessions.test(name) || (mayBeUser && Words.users.test(name))) &&
      !Words.passing.test(name.replace(/verify/i, '')),
  );
}
