import { truthOf } from '../../evaluate/operators.js';
import { modeNamed } from '../../evaluate/settings.js';
import { NEVER, scalar, type Call, type Value } from '../../evaluate/values.js';
import { namesBefore } from './query-tokens.js';
import type { Scene } from './scene.js';

const COUNTS = /^(?:count|countDocuments|estimatedDocumentCount)$/;
const USERS = /^users?(?:_?(?:model|repo(?:sitory)?))?$/i;

/** `prisma.user.count()` or `User.objects.count()`, with no filter on the way. */
function countsUsers({ m: { program } }: Scene, { callee, site }: Call): boolean {
  if (!COUNTS.test(callee.label)) return false;
  const names = namesBefore(program, site).slice(1);
  return USERS.test(names.find((name) => name !== 'objects' && name !== 'query') ?? '');
}

/**
 * What a call that asks about the installation gives, where the code does not show it. The
 * installation has its first user, and is in no mode that does without accounts.
 */
export function asDeployed(scene: Scene, call: Call, result: Value): Value {
  const { m, request } = scene;
  if (call.values.length > 0 || call.keywords || result === NEVER) return result;
  const presumed =
    countsUsers(scene, call) && !request.readsCaller ? 1 : modeNamed(call.callee.label);
  return presumed === undefined || truthOf(m, result) !== undefined
    ? result
    : scalar(presumed, 'setting');
}
