import { Op } from '@bug-hunter/code-index/internal';
import { groupBy, memoized, remember } from '@bug-hunter/contracts/internal';
import { scalar, type Value } from '../../evaluate/values.js';
import { coreOf, nearest, type Application } from '../framework.js';
import { declaredCheck } from '../links.js';
import { Styles, type Link } from '../router.js';
import { plainName, typeNameOf, withArguments } from '../services.js';
import type { Definition, Directive, Schema } from './graphql-schema.js';

const GUARDS = /auth|role|admin|perm|scope|logged|access/i;
const MAX_DIRECTIVES = 16;

/** Makes links of the directives in a schema, with the functions that gqlgen runs for them. */
export class Directives {
  /** A directive with the same arguments is one link, and so is tried once. */
  private readonly links: Map<string, Link[]> = new Map();

  constructor(private readonly app: Application) {}

  /** The last directive of a field runs first. Those of the type that it gives run for it too. */
  of(schema: Schema, holder: string, field: Definition | undefined, site: number): Link[] {
    const on = (type: string): Directive[] =>
      schema.get(plainName(type))?.directives.slice(0, MAX_DIRECTIVES) ?? [];
    const linksOf = (directives: readonly Directive[]): Link[] =>
      directives.flatMap((one) =>
        remember(this.links, JSON.stringify([site, one.name, ...one.given]), () =>
          this.linkOf(schema, one, site),
        ),
      );
    return [
      ...linksOf(on(holder)).map((link) => ({ ...link, isDoubtful: true })),
      ...linksOf(field ? [...on(field.type), ...field.directives].reverse() : []),
    ];
  }

  /** By the plain spelling of their names, the writes to the fields of a `DirectiveRoot`. */
  private readonly writes = memoized(() => {
    const { program, r } = this.app.m;
    const isDirective = (fn: number): boolean =>
      typeNameOf(this.app, program.argument(fn, 2)) === 'Resolver';
    const writes = program
      .nodes(Op.Store, Op.Define)
      .filter((at) => !program.is(program.operand(at, 0), Op.Member, 'prototype'))
      .filter((at) => !program.packageNames.has(program.origin(program.operand(at, 0))))
      .filter((at) => r.heap.functionsAt(program.operand(at, 1)).some(isDirective));
    return groupBy(writes, (at) => plainName(program.text(at)));
  });

  private linkOf(schema: Schema, { name, given }: Directive, site: number): Link[] {
    const { app } = this;
    const { m } = app;
    const writes = this.writes().get(plainName(name)) ?? [];
    const declared = schema.get(`@${plainName(name)}`)?.parts;
    m.spend(writes.length + (declared?.size ?? 0));
    const write = nearest(app, site, writes, (at) => at).at(-1);
    const fn =
      write === undefined ? undefined : m.identities.valueOf(m.program.operand(write, 1), m.frame);
    if (!fn || !coreOf(fn))
      return GUARDS.test(name) ? [declaredCheck('unknown', `@${name}`, site)] : [];
    const values = [...(declared?.values() ?? [])].map((parameter): Value => {
      const { words = [], isList = false } = given.get(parameter.name) ?? {};
      const items = words.map((word) =>
        scalar(/^(?:true|false)$/.test(word) ? word === 'true' : word),
      );
      return isList ? m.list(items) : (items[0] ?? m.make('unknown'));
    });
    const value = withArguments(app, fn, Styles.directive.takes.length, values);
    return [{ value, style: Styles.directive, site, name: `@${name}` }];
  }
}
