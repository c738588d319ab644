import type { Machine } from '../evaluate/machine.js';
import { holdsSettings } from '../evaluate/settings.js';
import { isThing, scalar, stringOf, type Call, type Value } from '../evaluate/values.js';
import { isClass } from './framework.js';

/** What set-up code gets from a container or a holder of settings that cannot be read. */
export function lookedUp(m: Machine, { callee, values, self, site }: Call): Value | undefined {
  if (callee.label !== 'get' && callee.label !== 'resolve') return undefined;
  const [key, fallback] = values;
  if (isClass(key) && !fallback) return m.apply(key, [], { isNew: true, isPartial: true });
  // `config.get('prefix', '/api')`.
  const text = stringOf(key) === undefined ? undefined : stringOf(fallback);
  if (text === undefined) return undefined;
  const names = [isThing(self) ? self.label : '', m.program.spelling(m.program.operand(site, 1))];
  return names.some(holdsSettings) ? scalar(text, 'setting') : undefined;
}
