import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Pattern } from '../regex/pattern.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

export interface Replacement {
  pattern: Pattern;
  /** Absent when it is computed. */
  text: string | undefined;
}

/** What a call of `replace` does, if its pattern is written out. */
export function replacementAt(
  { program, constants }: Resolution,
  site: number,
  everywhere: boolean,
): Replacement | undefined {
  const use = constants.regexUse(site);
  const target = use?.regex ?? program.argument(site, 0);
  if (target === NONE) return undefined;
  const sought = constants.text(target);
  const pattern =
    sought === undefined
      ? constants.regex(target, use?.reach)
      : { source: sought.replace(/[^\w\n]/g, '\\$&'), flags: everywhere ? 'g' : '' };
  const text = use ? use.replacement : constants.text(program.argument(site, 1));
  return pattern && { pattern, text };
}

/** Whether the function of a `replace` has a pattern or a text that is about backslashes. */
export function meetsBackslash(r: Resolution, site: number): boolean {
  const { program, bodies, patterns } = r;
  return [...bodies.of(program.owner(site))].some((node) => {
    if (program.op(node) === Op.String) return program.text(node) === '\\';
    const isReplace = program.is(node, Op.Call, /^(?:replace|sub)/);
    const pattern = isReplace ? replacementAt(r, node, true)?.pattern : undefined;
    return pattern !== undefined && patterns.test(pattern, '\\') !== false;
  });
}

/** What comes before the text that a method such as `replace` or `concat` puts into its receiver. */
export function textBefore({ program, constants }: Resolution, site: number): string {
  const whole = constants.template(program.operand(site, 1));
  if (program.spelling(site) === 'concat') return whole;
  const sought = constants.text(program.argument(site, 0));
  const at = sought === undefined ? -1 : whole.indexOf(sought);
  return at < 0 ? HOLE : whole.slice(0, at);
}
