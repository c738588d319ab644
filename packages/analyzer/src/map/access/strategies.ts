import { Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../../evaluate/machine.js';
import { isThing, textOf } from '../../evaluate/values.js';
import { libraryParent } from '../framework.js';
import type { Meaning } from './meanings.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

/** A strategy of Passport's with such a name looks for a key in each request. */
const KEYED = /jwt|bearer|token|api.?key|^passport-http /i;
/** With these the application's own code says who passes. */
const OWN = /^passport(?:-custom|-strategy)? /;

const known = new WeakMap<Machine, Map<string, string>>();

/** The package and the class of each strategy that the application has named. */
function originsByName(m: Machine): Map<string, string> {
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
    const from = isThing(type) ? libraryParent(type)?.library : undefined;
    if (from)
      found.set(textOf(identities.valueOf(name, undefined)), `${from.package} ${from.name}`);
  }
  for (const [name, origin] of selfNamed(m)) if (!found.has(name)) found.set(name, origin);
  return found;
}

/** The application's own classes of strategies, which set `this.name`. One may replace Passport's `session`. */
function selfNamed({ program, identities, r }: Machine): [name: string, origin: string][] {
  return program.nodes(Op.Store).flatMap((store): [string, string][] => {
    const self = program.origin(program.operand(store, 0));
    if (program.text(store) !== 'name' || program.op(self) !== Op.This) return [];
    const name = r.constants.text(program.operand(store, 1));
    const type =
      name === undefined ? undefined : identities.valueOf(program.owner(self), undefined);
    const from = isThing(type) ? libraryParent(type)?.library : undefined;
    const origin = `${from?.package} ${from?.name}`;
    return name !== undefined && OWN.test(origin) ? [[name, origin]] : [];
  });
}

/** Passport tries each strategy in turn, so one that lets everyone pass opens the route. */
export function meaningOfStrategies(
  { m, link, entry }: Scene,
  names: readonly string[],
  byRows: Meaning | undefined,
): Meaning | undefined {
  if (!known.has(m)) known.set(m, originsByName(m));
  const origins = names.map((name) => known.get(m)?.get(name) ?? name);
  if (origins.some((one) => one.startsWith('passport-anonymous '))) return 'open';
  const isBuiltIn = (name: string, at: number): boolean =>
    /^(?:session|anonymous)$/.test(name) && origins[at] === name;
  if (names.some(isBuiltIn)) return 'open';
  if (!origins.some((one) => OWN.test(one))) {
    if (byRows) return byRows;
    if (origins.every((one) => KEYED.test(one))) return 'user';
  }
  // Any other strategy signs callers in where they come in, as at `/auth/<its name>`.
  const path = entry.path.text;
  const isWayIn =
    (Words.doorway.test(path) && !/(?:log|sign)[_-]?out/i.test(path)) ||
    names.some((name) => path.endsWith(`auth/${name}`));
  return isWayIn && link.site === entry.handler.site ? 'open' : undefined;
}
