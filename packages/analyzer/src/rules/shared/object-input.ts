import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { Origin, Policy } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import { appSettings } from './library-facts.js';

/** Knowing the value of such a field is what grants access. */
export const SECRET_FIELD =
  /pass(word|wd|code)?$|token|secret|otp|(api|access)_?key|(reset|verif|invit)\w*code/i;

/** Express nests a query by default before version 5, and after that with a parser of your choice. */
function nestsQueries(r: Resolution, node: number): boolean {
  const parsers = appSettings(r, 'query parser');
  if (parsers.length === 0) return r.versions.isAtLeast(node, 'express', 5) !== true;
  return parsers.some((parser) => !/^(?:simple|true|false)$/.test(parser ?? ''));
}

/** Whether the sender chooses the type of the value, and not only its text. */
export function admitsObjects(r: Resolution, { node, row }: Origin): boolean {
  const { program, places } = r;
  if (row.flat) return false;
  if (row.channel === 'query') return row.route.startsWith('#Express') && nestsQueries(r, node);
  if (row.channel !== 'body') return ['action', 'procedure', 'message'].includes(row.channel);
  if (/formData|parseBody/i.test(program.spelling(node))) return false;
  return row.record === true || program.op(places.root(places.of(node))) === Op.Parameter;
}

/** Follows input that may be an object, where the code expects a text. */
export function objectPolicy(r: Resolution): Policy {
  return {
    kind: 'nosql',
    vectors: { object: { samples: ['[object Object]'], live: /\[/, needs: '[' } },
    concat: () => SAFE,
    check: (_, check) => (check.is === 'string' ? SAFE : undefined),
    fromRemote: (state, origin) => (state.has('text') || !admitsObjects(r, origin) ? SAFE : state),
  };
}
