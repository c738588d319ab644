import { memoized } from '@bug-hunter/contracts/internal';
import { withoutVersion, type ApiNode } from '../models/api-graph.js';
import { selectArguments, type Condition } from '../models/selector.js';
import type { Resolution } from '../resolve/resolution.js';
import { Thing, flatten, isNull, isThing, textOf } from './values.js';
import type { Call, Library, Value } from './values.js';

const NO_SELECTORS: readonly ApiNode[] = [];

function withAliases(selectors: readonly (ApiNode | undefined)[]): readonly ApiNode[] {
  if (selectors.every((selector) => selector === undefined)) return NO_SELECTORS;
  const all = new Set(selectors);
  for (const selector of all) for (const alias of selector?.aliases ?? []) all.add(alias);
  return [...all].filter((selector) => selector !== undefined);
}

function meansAccess(selector: ApiNode): boolean {
  const calls = [selector.result, ...[...selector.conditions.values()].map(({ node }) => node)];
  return selector.access !== undefined || calls.some((node) => node && meansAccess(node));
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

/** Follows the selectors of the models along the values of libraries. */
export class Libraries {
  constructor(private readonly r: Resolution) {}

  /** The empty specifier stands for the globals. */
  readonly module = memoized((specifier: string): Thing => {
    const { api } = this.r;
    // Each folder of a module is a package of its own.
    if (this.r.language.isTyped)
      return libraryThing(
        {
          package: withoutVersion(specifier),
          name: '',
          selectors: withAliases([api.module(specifier)]),
        },
        0,
      );
    const [, name = '', rest = ''] =
      /^(?:node:)?(@[^/]*\/[^/]*|[^/]*)\/?(.*)$/.exec(specifier) ?? [];
    const selectors = withAliases([specifier === '' ? api.global : api.module(specifier)]);
    return libraryThing({ package: name, name: rest.split('/').at(-1) ?? '', selectors }, 0);
  });

  /** A value of which only the selectors are known. */
  at(selectors: readonly ApiNode[], name: string, epoch: number): Thing {
    return libraryThing({ package: '?', name, selectors: withAliases(selectors) }, epoch);
  }

  /** The repository's own check is run as a library's where an `access` row says what it does. */
  standIn(node: number, epoch: number): Thing | undefined {
    const selectors = this.r.ownRows.selectors.get(node);
    if (!selectors.some(meansAccess)) return undefined;
    const name = this.r.ownRows.names.get(node) ?? '';
    return Object.assign(this.at(selectors, name, epoch), { node });
  }

  member(base: Thing, library: Library, name: string): Thing {
    if (name === 'default') return base;
    const selectors = withAliases(
      library.selectors.flatMap(({ members, result }) =>
        name === 'prototype' ? [result] : [members.get(name), members.get('*')],
      ),
    );
    return libraryThing(
      { package: library.package, name, selectors, base, call: undefined },
      base.epoch,
    );
  }

  /** The selectors of the callee, with those whose conditions the call meets. */
  called(call: Call): readonly ApiNode[] {
    const own = call.callee.library?.selectors ?? NO_SELECTORS;
    if (own.every(({ conditions }) => conditions.size === 0)) return own;
    const selectors = new Set(own);
    for (const selector of selectors) {
      for (const { condition, node } of selector.conditions.values())
        if (holds(condition, call)) selectors.add(node);
    }
    return [...selectors];
  }

  result(call: Call, { package: from, name }: Library, epoch: number): Thing {
    const selectors = withAliases(this.called(call).map(({ result }) => result));
    return libraryThing({ package: from, name, selectors, base: undefined, call }, epoch);
  }

  isA(value: Value | undefined, type: string): boolean {
    return isThing(value) && (value.library?.selectors.includes(this.r.api.type(type)) ?? false);
  }
}
