import type { Basis } from '@bug-hunter/contracts/internal';
import type { FaultKind } from '@bug-hunter/code-index/internal';
import type { RuleDescription } from '../../rule-description.js';
import type { Rule } from '../rule.js';
import { PYTHON_FORMS } from './python.js';

interface FaultDescription extends RuleDescription {
  id: FaultKind;
  tier: Basis;
  /** What the trace says at the faulty code. */
  note: string;
}

/** A rule for a fault that the parser has already found in one file. */
export function faultRule({ tier, note, ...rule }: FaultDescription): Rule {
  const python = PYTHON_FORMS[rule.id];
  return {
    ...rule,
    ...(python && { alsoFor: { python } }),
    hunt(hunt) {
      for (const { kind, node, claim, trigger } of hunt.r.program.faults) {
        if (kind === rule.id) hunt.report(rule, hunt.leadAt(node, note, { claim, trigger, tier }));
      }
    },
  };
}
