import type { Basis } from '@bug-hunter/contracts/internal';
import type { FaultKind } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleDescription } from '../../rule-description.js';
import type { Rule } from '../rule.js';
import { PYTHON_FORMS } from './python.js';

interface FaultDescription extends RuleDescription {
  id: FaultKind;
  tier: Basis;
  /** What the trace says at the faulty code. */
  note: string;
}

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

/** A rule for a fault that the parser has already found in one file. */
export function faultRule({ tier, note, ...rule }: FaultDescription): Rule {
  const python = PYTHON_FORMS[rule.id];
  return {
    ...rule,
    ...(python && { alsoFor: { python } }),
    hunt(hunt) {
      for (const { kind, node, claim, trigger, omitted } of hunt.r.program.faults) {
        if (kind !== rule.id) continue;
        const isGiven = omitted !== undefined && isAlwaysGiven(hunt.r, node, omitted);
        const questions = isGiven ? [`Does any caller leave ${omitted} out? None is known.`] : [];
        hunt.report(rule, { ...hunt.leadAt(node, note, { claim, trigger, tier }), questions });
      }
    },
  };
}
