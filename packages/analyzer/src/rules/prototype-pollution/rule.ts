import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Lead } from '../../evidence/lead.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Search } from '../../taint/search.js';
import type { Rule } from '../rule.js';
import { isConfined, openVector } from './defences.js';
import { descentsTo, type Descent } from './descents.js';
import { keyOrigin, keyPolicy } from './keys.js';
import { isComparedByIdentity, listKeyPolicy } from './list-keys.js';

const KEY_BUDGET = 6_000;
const NOTE = 'this can write to the prototype of every object';
const CONSTANT_OPS: readonly Op[] = [
  Op.Object,
  Op.Array,
  Op.String,
  Op.Number,
  Op.Literal,
  Op.Function,
  Op.New,
  Op.Operator,
  Op.Concat,
];

/** `o[k] = {}` and `o[k] = o[k] || {}` only make room; the attacker chooses no value. */
function storesInput({ program, places }: Resolution, store: number): boolean {
  const [base = 0, value = 0, key = 0] = program.operands(store);
  return program.candidates(value).some((candidate) => {
    if (CONSTANT_OPS.includes(program.op(candidate))) return false;
    const [object, index] = program.operands(candidate).map((node) => places.of(node));
    return (
      program.op(candidate) !== Op.Index || object !== places.of(base) || index !== places.of(key)
    );
  });
}

/** The function of which `node` is a parameter as it stands. */
function parameterOwner({ program }: Resolution, node: number): number {
  const origin = program.origin(node);
  return program.op(origin) === Op.Parameter ? program.owner(origin) : NONE;
}

function examine(
  cx: RuleContext,
  search: Search,
  store: number,
  descent: Descent,
): Lead | undefined {
  const { r, locator } = cx;
  const { program, places } = r;
  const readKey = program.operand(descent.read, 1);
  const storeKey = program.operand(store, 2);
  const { by: origin, of: listed = NONE } = keyOrigin(r, readKey) ?? {};
  // An object's own keys lead only to its own values.
  if (listed !== NONE && places.of(listed) === places.of(program.operand(descent.read, 0)))
    return undefined;
  const isWalk = origin !== undefined && origin === keyOrigin(r, storeKey)?.by;
  const open = openVector(r, store, descent);
  if (open !== 'proto' && origin !== 'listing') {
    const lead = byListKey(cx, store, descent);
    if (lead) return lead;
  }
  if (!open) return undefined;
  const variety = open === 'proto' ? undefined : open;
  const { flow } = search.within(KEY_BUDGET, readKey, [], variety);
  const keys = variety ? ['constructor', 'prototype', 'polluted'] : ['__proto__', 'polluted'];
  const json = keys.reduceRight((inner, key) => `{"${key}":${inner}}`, '1');
  const payload = origin === 'splitting' ? keys.join('.') : origin ? json : (keys[0] ?? '');
  const read = locator.step('step', descent.read, `gives Object.prototype for the key ${keys[0]}`);
  if (flow) {
    const isRemote = flow.origin.row.channel !== 'parameter';
    const isParsed = isWalk && origin === 'splitting';
    const isGiven = [readKey, storeKey, program.operand(store, 1)].every((node) =>
      r.exported.has(parameterOwner(r, node)),
    );
    if (!isRemote && !isParsed && !isGiven && !repeats(r, descent)) return undefined;
    if (!isWalk && !search.within(KEY_BUDGET, storeKey).flow) return undefined;
    const lead = cx.leadOf(flow, store, {
      reaches: 'chooses the keys of a nested write',
      note: NOTE,
      payload,
    });
    return { ...lead, trace: lead.trace.toSpliced(-1, 0, read) };
  }
  if (!isWalk || !repeats(r, descent)) return undefined;
  const lead = cx.leadAt(store, NOTE, {
    claim: 'A nested write follows keys that its input chooses.',
    trigger: origin === 'splitting' ? `The path ${payload}` : `The input JSON.parse('${payload}')`,
  });
  // A library's helper is there to be given its users' data.
  const questions = r.threats.expectsData(store)
    ? []
    : [`Can an attacker choose the keys that reach \`${locator.quote(storeKey)}\`?`];
  return { ...lead, trace: [read, ...lead.trace], questions };
}

/** A write past a check of its keys that a list gets through. */
function byListKey(cx: RuleContext, store: number, descent: Descent): Lead | undefined {
  const { r } = cx;
  if (!isComparedByIdentity(cx, descent.read) || isConfined(r, store, descent)) return undefined;
  const search = cx.search(listKeyPolicy);
  const { flow } = search.within(KEY_BUDGET, r.program.operand(descent.read, 1));
  if (!flow) return undefined;
  const choosesField = (): boolean =>
    flow.origin.row.channel !== 'parameter' &&
    cx.search(keyPolicy).within(KEY_BUDGET, r.program.operand(store, 2)).flow !== undefined;
  if (!repeats(r, descent) && !choosesField()) return undefined;
  const lead = cx.leadOf(flow, store, {
    reaches:
      'chooses the keys of a nested write, past a check that compares them without making texts of them',
    note: NOTE,
    payload: 'KEY',
  });
  return { ...lead, trigger: lead.trigger.replace(/"?KEY"?/, '["__proto__"]') };
}

/** Whether the object that the descent reads from can itself be the result of that descent. */
function repeats(r: Resolution, { read }: Descent): boolean {
  return descentsTo(r, read).some((inner) => inner.read === read);
}

export const prototypePollution: Rule = {
  id: 'prototype-pollution',
  title: 'Prototype pollution',
  description:
    'A deep merge or a set-by-path follows keys that its input chooses. With the key `__proto__` ' +
    'it reaches `Object.prototype`, and adds a field to every object in the process.',
  help: 'Skip the keys __proto__, constructor and prototype, or descend only into own fields of the target.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-1321',
  stride: 'Tampering',
  limits:
    'Code that names a dangerous key near the write is taken to stop that key, unless it only compares by identity a key that may be a list.',
  example: {
    buggy: `export function set(target, path, value) {
  const keys = path.split('.');
  const last = keys.pop();
  for (const key of keys) target = target[key] ??= {};
  target[last] = value;
}`,
    fixed: `export function set(target, path, value) {
  const keys = path.split('.');
  const last = keys.pop();
  for (const key of keys) {
    if (['__proto__', 'constructor', 'prototype'].includes(key)) return;
    target = target[key] ??= {};
  }
  target[last] = value;
}`,
  },
  async run(cx) {
    const { r } = cx;
    const search = cx.search(keyPolicy);
    for (const store of r.program.nodes(Op.StoreIndex)) {
      if (!storesInput(r, store)) continue;
      await cx.pause();
      for (const descent of descentsTo(r, store)) {
        const lead = examine(cx, search, store, descent);
        if (lead) cx.report(lead);
      }
    }
  },
};
