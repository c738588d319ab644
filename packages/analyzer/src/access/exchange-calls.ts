import type { Call } from './calls.js';
import { Names } from './names.js';
import { readField, readInput } from './reading.js';
import { NOTHING, add, originsOf, type Term } from './terms.js';
import type { Walk } from './walk.js';

const GETS = /^(?:get|getlist|getAll|pop|param|query|header|get_argument|valid)$/;
/** These give the request, for the next call on it. */
const SAME_EXCHANGE = /^(?:status|code|type|header|switchTo\w+|get(?:Request|Response|Context))$/;

/** The result of a library's method of a request, of its response or of what holds its parts. */
export function exchangeCall(walk: Walk, { site, name, self, values }: Call): Term | undefined {
  const { ledger, code } = walk;
  const [first = NOTHING, second] = values;
  const isOfExchange = self.is === 'exchange';
  if (isOfExchange && name === 'set' && first.text !== undefined && second) {
    add(self, first.text, second);
    return NOTHING;
  }
  const input = code.inputs.get(site);
  if (input && !self.fields?.has(first.text ?? '')) return readInput(walk, input, site);
  const holdsParts = self.is ? self.is !== 'view' : self.own !== 0n || self.fields !== undefined;
  if (holdsParts && GETS.test(name) && first.text !== undefined) {
    const holder = isOfExchange && name !== 'get' ? ledger.input(undefined, site) : self;
    return readField(walk, holder, first.text, site);
  }
  // NestJS: `GqlExecutionContext.create(context).getArgs()`.
  if (name === 'create' && first.is === 'exchange') return first;
  if (!isOfExchange || Names.check.test(name)) return undefined;
  if (name === 'getArgs') return ledger.input(undefined, site);
  if (SAME_EXCHANGE.test(name)) return self;
  for (const value of values) ledger.shown |= originsOf(value);
  return values.length === 0
    ? readField(walk, self, name.replace(/^get_?/, '').toLowerCase(), site)
    : undefined;
}
