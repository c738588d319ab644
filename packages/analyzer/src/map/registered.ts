import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../evaluate/machine.js';
import { flatten, isThing, layersOf, option, unknown, type Thing } from '../evaluate/values.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { meaningOf } from './access/meanings.js';
import { VERBS, isClass, ownMember, type Application } from './framework.js';
import { handlerName } from './handler-names.js';
import { readPath } from './paths.js';
import { Styles, type Entry, type Link, type Style } from './router.js';

export type Marked = Resolution['library']['handlers'][number];

const MAX_WRAPPERS = 8;

/** The function as the library is given it: inside the application's wrappers, or its decorators. */
function asGiven(m: Machine, { site, node }: Marked): Thing | undefined {
  const { program, r, identities } = m;
  const bare = identities.thingOf(node);
  const frame = m.frames.get(program.owner(node));
  const decorated = frame?.get(node);
  if (isThing(decorated) && decorated !== bare) {
    // A decorator above the one that registers it is not part of what was registered.
    const registering = layersOf(decorated).find((layer) => layer.library && layer.node === site);
    return registering?.wraps ?? decorated;
  }
  let found = bare;
  const seen = new Set([node]);
  for (const at of seen) {
    for (const user of seen.size > MAX_WRAPPERS ? [] : r.uses.of(at)) {
      const made =
        program.isCall(user) && user !== site && frame?.owns(user) ? frame.get(user) : undefined;
      const isWrapper = isThing(made) && made.wraps !== undefined && made.wraps === found;
      if (isWrapper) found = made;
      if (isWrapper || program.op(user) === Op.Read) seen.add(user);
    }
  }
  return found;
}

/** The checks that decorators and options declare for a handler. */
function declaredChecks(app: Application, value: Thing, site: number): Link[] {
  const { m } = app;
  return value.decorators.flatMap((made): Link[] => {
    const { call } = made.library ?? {};
    const classes = flatten(call && option(call, 'permission_classes')).filter(isClass);
    if (classes.length > 0)
      return classes.map((type) => {
        const self = m.instanceOf(type).partial();
        return {
          value: ownMember(app, type, 'has_permission') ?? unknown(),
          self,
          style: Styles.resolverCheck,
          site,
          name: type.label,
        };
      });
    if (m.r.language.hasPythonObjects) return [];
    if (made.label === 'UseMiddleware')
      return (call?.values ?? []).map((one) => ({ value: one, style: Styles.pair, site }));
    return meaningOf(m, made) ? [{ value: made, style: Styles.hook, site: made.node }] : [];
  });
}

function styleOf({ program, r }: Machine, { kind, node }: Marked): Style {
  if (r.language.isTyped) return Styles.served;
  if (
    r.language.hasPythonObjects ||
    r.uses.of(node).some((at) => program.flag(at) & Flag.Decorates && program.op(at) === Op.Call)
  )
    return Styles.declared;
  if (kind === 'http') return Styles.lambda;
  // A callable function of Firebase's has the request first, or second.
  if (kind === 'rpc') return program.argument(node, 1) === NONE ? Styles.lambda : Styles.callable;
  return kind === 'action' ? Styles.bare : kind === 'tool' ? Styles.callable : Styles.action;
}

/** Meteor tells a method or a publication of its caller through `this`. */
function callOf(m: Machine, { kind, site }: Marked): Thing | undefined {
  return kind === 'rpc' && /^(?:methods|publish)$/.test(m.program.spelling(site))
    ? m.libraries.at([m.r.api.type('MeteorCall')], '', 0)
    : undefined;
}

/** Only some methods of these classes are handlers, so their type is given here. */
function typeOfMethod({ program }: Machine, { kind, site, node }: Marked): string | undefined {
  if (program.spelling(site) !== '__init_subclass__') return undefined;
  if (kind !== 'socket') return kind === 'graphql' ? 'GraphqlResolver' : undefined;
  return program.text(program.argument(node, 0)) === 'sid' ? 'SocketEvent' : 'FlaskEvent';
}

/** The functions that the models mark as handlers and that no router has taken. */
export function registeredEntries(app: Application, taken: ReadonlySet<number>): Entry[] {
  const { m } = app;
  const { r, program } = m;
  const seen = new Set(taken);
  const found = r.library.handlers.flatMap((marked) => {
    const { site, node, byName } = marked;
    const name =
      seen.has(node) || (byName && r.isOutranked(site)) ? undefined : handlerName(r, marked);
    const value = name === undefined ? undefined : asGiven(m, marked);
    if (!value || (marked.kind === 'socket' && name === 'disconnect')) return [];
    seen.add(node);
    return [{ marked, name, value }];
  });
  const wrappers = new Set(
    found.flatMap(({ value }) =>
      layersOf(value)
        .slice(0, -1)
        .map(({ node }) => node),
    ),
  );
  return found
    .filter(({ marked }) => !wrappers.has(marked.node))
    .map(({ marked, name = '', value }): Entry => {
      const { kind, node } = marked;
      const site = marked.site === NONE ? node : marked.site;
      const verb = VERBS.find((one) =>
        [program.spelling(site), name.toLowerCase().replace(/^do_/, '')].includes(one),
      );
      // A function of Firebase's or of Google Cloud's is at its own name.
      const isNamed = /^(?:onRequest|http)$/.test(program.spelling(site));
      const url = name.startsWith('/') ? name : isNamed ? `/${name}` : '/*';
      const type = name.startsWith('do_')
        ? m.identities.valueOf(program.argument(site, 0), undefined)
        : undefined;
      return {
        kind,
        method:
          kind === 'http' ? ((isNamed ? undefined : verb?.toUpperCase()) ?? 'ALL') : undefined,
        path: kind === 'http' ? readPath(url) : { text: name || HOLE, placeholders: [] },
        chain: declaredChecks(app, value, site),
        handler: {
          value,
          style: styleOf(m, marked),
          site,
          self: type ? 'view' : callOf(m, marked),
        },
        view: isClass(type) ? { type, isRequest: true } : undefined,
        handlerType: typeOfMethod(m, marked),
        framework: '',
        routers: [],
        // Anyone can reach these. What stands before the others is not known.
        isRooted: kind === 'action' || kind === 'http' || program.spelling(site) === 'onCall',
      };
    });
}
