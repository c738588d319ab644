import { Op } from '@bug-hunter/code-index/internal';
import type { Machine } from './machine.js';
import { defaultSetting, holdsSettings } from './settings.js';
import { given, isThing, type Value } from './values.js';

/**
 * The constructor that a data class is given stores each declared field. One for which it has no
 * argument takes its default.
 */
export function fieldDefault(m: Machine, store: number, base: Value): Value | undefined {
  const { program } = m;
  const parameter = program.operand(store, 1);
  const isImplicit =
    program.op(parameter) === Op.Parameter &&
    program.start(parameter) === program.start(program.operand(store, 0));
  if (!isImplicit || !isThing(base)) return undefined;
  const name = program.text(store);
  const declared = base.parents[0] && m.member(base.parents[0], name);
  const made = isThing(declared) && declared.label === 'Field' ? declared.library?.call : undefined;
  const value = made ? given(made, 0, 'default') : declared;
  if (value?.is === 'scalar')
    return holdsSettings(base.label) ? defaultSetting(name, value) : value;
  return value?.is === 'list' || value?.is === 'object' ? value : undefined;
}
