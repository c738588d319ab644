import { SYNTAX_RULES } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Rule } from './rule.js';

/** Whether the function around a node has callers, and each of them passes this parameter. */
function isAlwaysGiven({ program, calls }: Resolution, node: number, name: string): boolean {
  const fn = program.owner(node);
  const parameter = program.arguments(fn).find((at) => program.text(at) === name);
  const callers = calls.callers.get(fn);
  if (parameter === undefined || callers.length === 0) return false;
  return callers.every(
    ({ site, kind }) =>
      kind !== 'callback' && calls.inputsOf(site, parameter)[0]?.steps.length === 0,
  );
}

/** They report what code-index has found while parsing. Its `syntax-rules` has a file for each. */
export const FAULT_RULES: readonly Rule[] = SYNTAX_RULES.map(({ tier, note, ...rule }) => ({
  ...rule,
  run(cx) {
    for (const { kind, node, claim, trigger, omitted } of cx.r.program.faults) {
      if (kind !== rule.id) continue;
      const isGiven = omitted !== undefined && isAlwaysGiven(cx.r, node, omitted);
      const questions = isGiven ? [`Does any caller leave ${omitted} out? None is known.`] : [];
      cx.reportAt(node, note, { claim, trigger, tier, questions });
    }
  },
}));
