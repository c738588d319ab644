import { Op } from '@bug-hunter/code-index/internal';
import { all } from '../checks/knowledge.js';
import type { Resolution } from '../resolve/resolution.js';
import { shown } from '../validation/rules-of-fields.js';
import type { Origin } from './policy.js';

const NO_DOTS = shown({ is: 'without', text: '..' });
const NO_HOST = shown({ is: 'unprefixed', text: '//' });

/**
 * Some routers send the caller elsewhere unless the path is in its shortest form. Gorilla's decodes
 * it first, and that of net/http does not.
 */
export function cleanedByRouter(r: Resolution, origin: Origin): Origin {
  const { program, entrances, edges } = r;
  const { node, row } = origin;
  if (row.channel !== 'url' && row.channel !== 'params') return origin;
  // `r.URL.Host = host`, and then `r.URL.String()`.
  const writes = program.isCall(node) ? edges.atPlace(program.operand(node, 1)) : undefined;
  if (writes?.named(program.intern('Host')).length)
    return { ...origin, row: { ...row, absolute: true } };
  const routes = [...entrances.reaching(node)];
  const isOn = (...types: string[]): boolean =>
    routes.length > 0 &&
    routes.every(({ site }) => types.some((type) => r.isA(program.operand(site, 1), type)));
  const isUsed = (name: string): boolean =>
    program.named(Op.Member, program.intern(name)).length > 0;
  const isDecoded = row.channel === 'params' || row.route.endsWith('.Path');
  if (isOn('MuxRouter', 'MuxRoute') && !['SkipClean', 'UseEncodedPath'].some(isUsed))
    return { ...origin, known: all([origin.known, NO_HOST, isDecoded ? NO_DOTS : undefined]) };
  return !isDecoded && isOn('ServeMux')
    ? { ...origin, known: all([origin.known, NO_HOST]) }
    : origin;
}
