import { USER_NAME, refusesHosts, type Check } from '../../checks/knowledge.js';
import { STAND_IN } from '../../evidence/needs.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Wording } from '../flow-rule.js';

/** The URL that passes a check of its user's name, where that of its host was meant. */
export function pastUserName(
  { constants }: Resolution,
  checks: readonly Check[],
  url: string,
): Wording | undefined {
  const check = checks.find((one) => one.via.includes(USER_NAME) && !refusesHosts(one));
  if (!check) return undefined;
  const list = check.is === 'listed' ? check.container : undefined;
  const written = check.is === 'equal' ? [check.text] : [];
  const names = list === undefined ? written : constants.members(list);
  const name = names.find((one) => /^[\w.-]+$/.test(one));
  const payload = url.replace('//', `//${name ?? STAND_IN}:x@`);
  return { payload: name ? payload : `${payload}, where ${STAND_IN} is an allowed host` };
}
