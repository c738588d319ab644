import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { comparisons } from '../../program/structure.js';
import type { RuleContext } from '../../rule-context.js';
import type { Resolution } from '../../resolve/resolution.js';
import { isForDevelopers } from '../shared/deployment.js';
import { sinksOf } from '../shared/sinks.js';
import { SIGNS, UNFILLED, type Credential } from './named-secrets.js';

const MAX_VALUES = 100;

/** The strings that a key may be, through fields, getters and parameters. */
function textsOf({ program, constants, calls }: Resolution, key: number): number[] {
  const isFallback = (value: number): boolean => {
    const guard = program.guard(value);
    const test = program.operand(guard, 0);
    return (
      guard !== NONE &&
      program.flag(guard) === Branch.True &&
      program.is(test, Op.Operator, '==') &&
      /^0?$/.test(constants.text(program.operand(test, 1)) ?? '?')
    );
  };
  /** Each value, with the call through whose result it was reached. */
  const reached = new Map([[key, NONE]]);
  for (const [value, call] of reached) {
    if (reached.size > MAX_VALUES) break;
    const add = (values: readonly number[], through: number = call): void => {
      for (const at of values) if (at !== NONE && !reached.has(at)) reached.set(at, through);
    };
    const op = program.op(value);
    if (op === Op.Read) add(program.operands(value));
    else if (op === Op.Call) add(calls.resultsOf(value), value);
    else if (op === Op.Member) {
      // Of several values of a field, the others may be there only until the settings are read.
      const written = constants
        .fieldValues(program.operand(value, 0), program.name(value))
        .filter((at) => program.op(at) !== Op.Unknown);
      add(written.length === 1 ? written : written.filter(isFallback), NONE);
    } else if (op === Op.Parameter) {
      const callers = calls.callers.get(program.owner(value)).map(({ site }) => site);
      const sites = callers.includes(call) ? [call] : callers.slice(0, MAX_VALUES);
      add(
        sites.map((site) => calls.argumentFor(site, value)),
        NONE,
      );
    }
  }
  return [...reached.keys()].filter((node) => program.op(node) === Op.String);
}

/** The texts that libraries sign tokens or cookies with. One that says "change me" signs all the same. */
export function signingKeys(cx: RuleContext): Credential[] {
  const { r } = cx;
  const { program } = r;
  const sinks = sinksOf(r, 'credential', 'signing-key');
  if (sinks.length === 0) return [];
  // A program that compares its key with the default refuses or replaces it.
  const known = new Set(
    comparisons(program).map(({ other }) => program.name(r.constants.definition(other))),
  );
  // A store of flash messages vouches for nobody.
  const isForNotices = (site: number): boolean =>
    r.uses.of(site).some((user) => /flash/i.test(program.text(user)));
  return sinks.flatMap(({ node: key, site }) =>
    textsOf(r, key)
      .filter((node) => !UNFILLED.test(program.text(node)) && !known.has(program.name(node)))
      .map((node) => ({
        node,
        site: site === NONE ? key : site,
        what: SIGNS,
        isLocal: isForNotices(site) || isForDevelopers(cx, node),
      })),
  );
}
