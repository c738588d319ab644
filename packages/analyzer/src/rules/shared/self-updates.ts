import { wordsOf } from '../../program/words.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_FUNCTIONS = 20;
const FILE = /(?:^|\/)(?:(?:self[_-]?|auto[_-]?)?updater?|upgrader?)\//;
const NAME = /\b(?:self update|auto update|updater|upgrader?)\b/;

/** Whether only the code with which a program replaces itself runs the sink. */
export function isOfSelfUpdate({ program, calls }: Resolution, { node }: Sink): boolean {
  const isNamed = (fn: number): boolean =>
    FILE.test(program.moduleOf(fn).path) || NAME.test(wordsOf(program.text(fn)));
  const functions = new Set([program.owner(node)]);
  for (const fn of functions) {
    if (isNamed(fn)) continue;
    const callers = calls.callers.get(fn);
    if (callers.length === 0 || functions.size + callers.length > MAX_FUNCTIONS) return false;
    for (const { site } of callers) functions.add(program.owner(site));
  }
  return [...functions].some(isNamed);
}
