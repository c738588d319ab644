import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from './constants.js';
import type { Resolution } from './resolution.js';

const ENDING = /(?:\/index)?(?:\.[cm]?[jt]sx?)?$/;
const GIVEN: readonly Op[] = [Op.Parameter, Op.This];

/** The parts of the path that `require` is given, from its own folder. */
function partsOf({ program }: Resolution, value: number): (string | number)[] {
  const made = program.origin(value);
  if (program.op(made) === Op.Concat) return program.operands(made);
  const isJoined = program.is(made, Op.Call, /^(?:join|resolve)$/);
  const [base = NONE, ...rest] = isJoined ? program.arguments(made) : [];
  const isBeside = base !== NONE && program.text(base) === '__dirname';
  return isBeside ? ['.', ...rest.flatMap((part) => ['/', part])] : [];
}

/** Its path, with a `HOLE` for what is computed. Where each caller picks a module, there is none. */
function specifierOf(r: Resolution, value: number): string {
  const { program, constants, places } = r;
  const parts = partsOf(r, value);
  const isPicked = (part: string | number): boolean =>
    typeof part === 'number' && GIVEN.includes(program.op(places.root(places.of(part))));
  if (parts.some(isPicked)) return '';
  return parts.map((part) => (typeof part === 'string' ? part : constants.template(part))).join('');
}

/** ``require(`./drivers/${name}`)`` may be each module whose path fits what is written out. */
export function linkComputedImports(r: Resolution): void {
  const { program, pointsTo } = r;
  for (const site of program.nodes(Op.Call)) {
    const callee = program.operand(site, 0);
    if (!program.is(callee, Op.Global, 'require')) continue;
    const specifier = specifierOf(r, program.argument(site, 0));
    if (!/^\.\.?\//.test(specifier)) continue;
    const own = program.moduleOf(site);
    const wanted = posix.join(posix.dirname(own.path), specifier).replace(ENDING, '');
    const [start = '', end, more] = wanted.split(HOLE);
    if (end === undefined || more !== undefined) continue;
    for (const { path, exports } of program.modules) {
      const name = path === own.path || !path.startsWith(start) ? '' : path.replace(ENDING, '');
      const computed = name.slice(start.length, name.length - end.length);
      if (name.endsWith(end) && /^[^/]+$/.test(computed)) pointsTo.connect(exports, site);
    }
  }
}
