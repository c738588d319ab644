import { Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../../evaluate/machine.js';
import { isThing, textOf } from '../../evaluate/values.js';
import { libraryParent } from '../framework.js';

/** A strategy of Passport's with such a name looks for a key in each request. */
const KEYED = /jwt|bearer|token|api.?key/i;

const known = new WeakMap<Machine, Map<string, string>>();

/** The package of each strategy that the application has named. */
function packagesByName(m: Machine): Map<string, string> {
  const { program, identities } = m;
  const found = new Map<string, string>();
  for (const site of program.nodes(Op.Call)) {
    const callee = program.spelling(site);
    if (callee !== 'PassportStrategy' && callee !== 'use') continue;
    // `PassportStrategy(Strategy, 'name')` or `passport.use('name', new Strategy())`.
    const [name, made] = (callee === 'use' ? [0, 1] : [1, 0]).map((at) =>
      program.argument(site, at),
    );
    if (name === undefined || made === undefined) continue;
    const isNew = program.op(program.origin(made)) === Op.New;
    if (callee === 'use' && !isNew) continue;
    const type = identities.valueOf(
      isNew ? program.operand(program.origin(made), 0) : made,
      undefined,
    );
    const from = isThing(type) ? libraryParent(type)?.library?.package : undefined;
    if (from) found.set(textOf(identities.valueOf(name, undefined)), from);
  }
  return found;
}

/** Whether the strategy of this name looks for a key in each request. The others sign a caller in. */
export function isKeyed(m: Machine, name: string): boolean {
  if (KEYED.test(name)) return true;
  if (!known.has(m)) known.set(m, packagesByName(m));
  return KEYED.test(known.get(m)?.get(name) ?? '');
}
