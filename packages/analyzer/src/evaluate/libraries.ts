import type { ApiNode } from '../models/api-graph.js';
import { selectArguments, type Condition } from '../models/route.js';
import type { Resolution } from '../resolve/resolution.js';
import { Thing, flatten, isNull, isThing, textOf } from './values.js';
import type { Call, Library, Value } from './values.js';

const NO_ROUTES: readonly ApiNode[] = [];

function withAliases(routes: readonly (ApiNode | undefined)[]): readonly ApiNode[] {
  if (routes.every((route) => route === undefined)) return NO_ROUTES;
  const all = new Set(routes);
  for (const route of all) for (const alias of route?.aliases ?? []) all.add(alias);
  return [...all].filter((route) => route !== undefined);
}

function meansAccess(route: ApiNode): boolean {
  const calls = [route.result, ...[...route.conditions.values()].map(({ node }) => node)];
  return route.access !== undefined || calls.some((node) => node && meansAccess(node));
}

function libraryThing(library: Library, epoch: number): Thing {
  const thing = new Thing('library', epoch, library.name || library.package, library.call?.site);
  thing.library = library;
  return thing;
}

function holds({ arguments: selection, field, values, negated }: Condition, call: Call): boolean {
  const chosen: (Value | undefined)[] = selectArguments(selection, call.values.length).map(
    (at) => call.values[at],
  );
  if (selection.keyword) chosen.push(call.keywords?.fields?.get(selection.keyword));
  const isMet = chosen
    .map((value) =>
      field === undefined ? value : isThing(value) ? value.fields?.get(field) : undefined,
    )
    .flatMap((value) => (values ? flatten(value) : isNull(value) ? [] : [value]))
    .some((value) => {
      const text = (isThing(value) ? value.label : textOf(value)).toLowerCase();
      return values ? values.some((one) => one.toLowerCase() === text) : text !== 'false';
    });
  return isMet !== negated;
}

/** Follows the routes of the models along the values of libraries. */
export class Libraries {
  private readonly modules: Map<string, Thing> = new Map();

  constructor(private readonly r: Resolution) {}

  /** The empty specifier stands for the globals. */
  module(specifier: string): Thing {
    let module = this.modules.get(specifier);
    if (module) return module;
    const { api } = this.r;
    const [, name = '', rest = ''] =
      /^(?:node:)?(@[^/]*\/[^/]*|[^/]*)\/?(.*)$/.exec(specifier) ?? [];
    const routes = withAliases([specifier === '' ? api.global : api.module(specifier)]);
    module = libraryThing({ package: name, name: rest.split('/').at(-1) ?? '', routes }, 0);
    this.modules.set(specifier, module);
    return module;
  }

  /** A value of which only the routes are known. */
  at(routes: readonly ApiNode[], name: string, epoch: number): Thing {
    return libraryThing({ package: '?', name, routes: withAliases(routes) }, epoch);
  }

  /** The repository's own check is run as a library's where an `access` row says what it does. */
  standIn(node: number, epoch: number): Thing | undefined {
    const routes = this.r.ownRows.routes.get(node);
    if (!routes.some(meansAccess)) return undefined;
    const name = this.r.ownRows.names.get(node) ?? '';
    return Object.assign(this.at(routes, name, epoch), { node });
  }

  member(base: Thing, library: Library, name: string): Thing {
    if (name === 'default') return base;
    const routes = withAliases(
      library.routes.flatMap(({ members, result }) =>
        name === 'prototype' ? [result] : [members.get(name), members.get('*')],
      ),
    );
    return libraryThing(
      { package: library.package, name, routes, base, call: undefined },
      base.epoch,
    );
  }

  /** The routes of the callee, with those whose conditions the call meets. */
  called(call: Call): readonly ApiNode[] {
    const own = call.callee.library?.routes ?? NO_ROUTES;
    if (own.every(({ conditions }) => conditions.size === 0)) return own;
    const routes = new Set(own);
    for (const route of routes) {
      for (const { condition, node } of route.conditions.values())
        if (holds(condition, call)) routes.add(node);
    }
    return [...routes];
  }

  result(call: Call, { package: from, name }: Library, epoch: number): Thing {
    const routes = withAliases(this.called(call).map(({ result }) => result));
    return libraryThing({ package: from, name, routes, base: undefined, call }, epoch);
  }

  isA(value: Value | undefined, type: string): boolean {
    return isThing(value) && (value.library?.routes.includes(this.r.api.type(type)) ?? false);
  }
}
