import { NONE, Op } from '@bug-hunter/code-index/internal';
import { isThing } from '../evaluate/values.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { VERBS, type Application } from './framework.js';
import { readPath } from './paths.js';
import { Styles, type Entry } from './router.js';

/** The fields that hold a value, or the call around it, innermost first. */
function holderNames({ program, uses }: Resolution, value: number): string[] {
  const names: string[] = [];
  for (let at = value, hops = 0; at !== NONE && hops < 8; hops++) {
    const users = uses.of(at);
    const write = users.find(
      (user) =>
        (program.op(user) === Op.Define || program.op(user) === Op.Store) &&
        program.operand(user, 1) === at,
    );
    if (write !== undefined) names.push(program.text(write));
    at =
      write === undefined
        ? (users.find((user) => program.op(user) === Op.Read || program.isCall(user)) ?? NONE)
        : program.origin(program.operand(write, 0));
  }
  return names;
}

/** The name or the path that a call gives its handler: `add('a', f)`, `add({ name: 'a', f })` or `@add('a')`. */
function givenName({ program, constants }: Resolution, site: number): string | undefined {
  const decorator = program.origin(program.operand(site, 0));
  const call = program.op(decorator) === Op.Call ? decorator : site;
  const options = [...program.arguments(call), program.keywords(call)].flatMap((at) =>
    constants.fieldValues(at, program.intern('name')),
  );
  return [program.argument(call, 0), ...options].map((at) => constants.text(at)).find(Boolean);
}

/** The functions that the models mark as handlers and that no router has taken. */
export function registeredEntries({ m }: Application, taken: ReadonlySet<number>): Entry[] {
  const { r, program } = m;
  const seen = new Set(taken);
  return r.library.handlers.flatMap(({ site, node, kind, byName }): Entry[] => {
    const value =
      seen.has(node) || (byName && r.isOutranked(site)) ? undefined : m.identities.thingOf(node);
    if (!isThing(value)) return [];
    seen.add(node);
    const fields = holderNames(r, node).filter((name) => name !== 'resolve' && name !== 'default');
    const own = program.text(node).split('.').at(-1) || fields[0];
    const given = site === NONE || kind === 'graphql' ? undefined : givenName(r, site);
    const type = [...fields, ...program.text(node).split('.')].find((name) =>
      /^(?:Query|Mutation|Subscription)$/.test(name),
    );
    const name = given ?? [kind === 'graphql' ? type : undefined, own].filter(Boolean).join('.');
    const isHttp = kind === 'http';
    const verb = VERBS.find(
      (one) => program.spelling(site) === one || own?.toLowerCase() === `do_${one}`,
    );
    const style = m.r.language.hasPythonObjects
      ? Styles.declared
      : isHttp
        ? Styles.hook
        : kind === 'action'
          ? Styles.bare
          : Styles.action;
    return [
      {
        kind,
        method: isHttp ? (verb?.toUpperCase() ?? 'ALL') : undefined,
        path: isHttp
          ? readPath(given?.startsWith('/') ? given : '/*')
          : { text: name || HOLE, placeholders: [] },
        chain: [],
        handler: { value, style, site: site === NONE ? node : site },
        // Anyone can post to a server action. What stands before the others is not known.
        isRooted: kind === 'action',
      },
    ];
  });
}
