import { NULL, flatten, isThing, layersOf, lineOf } from '../../evaluate/values.js';
import type { Thing, Value } from '../../evaluate/values.js';
import { VERBS, isClass, ownMember, type Application } from '../framework.js';
import { Styles, type Link, type Route } from '../router.js';

/** What `View.as_view()` gives: the class, and what was passed along. */
export interface View {
  type: Thing;
  options?: Thing | undefined;
  /** The methods that a view set answers with, by verb. */
  actions?: Value | undefined;
}

/** A method of the instance that the framework makes for the request. */
export function viewMethod(value: Value, site: number): Link {
  return { value, style: Styles.declared, site, self: 'view' };
}

/** A decorator that a class or a router applies to each of its views. */
export function decorating(
  { m, next }: Application,
  decorators: Value | undefined,
  site: number,
): Link[] {
  // The last one is applied last, and so runs first.
  return flatten(decorators)
    .reverse()
    .map((one) => {
      const value = m.apply(one, [next], { site });
      return { value, style: Styles.wrapper, site, name: isThing(one) ? one.label : undefined };
    })
    .filter(({ value }) => value !== next);
}

/**
 * The methods that a framework calls before a view's own, where the repository defines them. Each
 * class above the view has its turn at `dispatch`, since only the last of them calls the view.
 */
export function beforeView(
  app: Application,
  type: Thing,
  names: readonly string[],
  site: number,
): Link[] {
  const line = isClass(type) ? lineOf(app.m.prototypeOf(type)) : [];
  const end = line.findIndex(({ library }) => library?.base?.label.endsWith('View'));
  return names.flatMap((name) =>
    (end < 0 ? line : line.slice(0, end))
      .flatMap(({ library, fields }) => (library ? [] : (fields?.get(name) ?? [])))
      .slice(0, name === 'dispatch' ? undefined : 1)
      .map((value) => viewMethod(value, site)),
  );
}

/** The class behind what `as_view()` has given, through any decorators. */
export function viewBehind<T>(views: ReadonlyMap<Thing, T>, value: Value): T | undefined {
  return isThing(value)
    ? layersOf(value)
        .map((layer) => views.get(layer))
        .find(Boolean)
    : undefined;
}

/** A route for each verb that the class has a method for. */
export function verbRoutes(
  app: Application,
  type: Thing,
  site: number,
  prefix: string = '',
): Omit<Route, 'path'>[] {
  return VERBS.flatMap((verb): Omit<Route, 'path'>[] => {
    const value = ownMember(app, type, prefix + verb) ?? NULL;
    const handler = viewMethod(value, site);
    return value.is === 'scalar'
      ? []
      : [{ kind: 'http', methods: [verb.toUpperCase()], chain: [], handler, view: { type } }];
  });
}
