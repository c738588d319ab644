import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Pattern } from '../regex/pattern.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

export interface Replacement {
  pattern: Pattern;
  /** Absent when it is computed. */
  text: string | undefined;
}

function patternFor(sought: string, everywhere: boolean): Pattern {
  return { source: sought.replace(/[^\w\n]/g, '\\$&'), flags: everywhere ? 'g' : '' };
}

/** What a call of a `#Replacer` does, which is made with each text and its replacement in turn. */
export function pairsAt(r: Resolution, site: number): Replacement[] | undefined {
  const { program, constants } = r;
  if (!r.isA(program.operand(site, 1), 'Replacer')) return undefined;
  const made = constants.definition(program.operand(site, 1));
  const texts = program.isCall(made) ? program.arguments(made).map((at) => constants.text(at)) : [];
  return texts.flatMap((sought, at) =>
    at % 2 === 0 && sought ? [{ pattern: patternFor(sought, true), text: texts[at + 1] }] : [],
  );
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
    sought === undefined ? constants.regex(target, use?.reach) : patternFor(sought, everywhere);
  const text = use ? use.replacement : constants.text(program.argument(site, 1));
  return pattern && { pattern, text };
}

/** Whether the function of a `replace` has a pattern or a text that is about backslashes. */
export function meetsBackslash(r: Resolution, site: number): boolean {
  const { program, bodies, patterns } = r;
  if (pairsAt(r, site)?.some(({ pattern }) => patterns.test(pattern, '\\'))) return true;
  return [...bodies.of(program.owner(site))].some((node) => {
    if (program.op(node) === Op.String) return program.text(node) === '\\';
    const isReplace = program.is(node, Op.Call, /^(?:[rR]eplace|sub)/);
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
