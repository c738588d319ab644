import { NONE } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { NULL, flatten, isThing, native, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { HOLE } from '../../resolve/constants.js';
import { isClass, ownMember, type Application } from '../framework.js';
import { links } from '../links.js';
import { covers } from '../paths.js';
import { Styles, type Link } from '../router.js';
import { declaredWith } from './nest-declarations.js';

/** What a module's `configure` applies, and to which routes. */
export interface Applied {
  links: Link[];
  call: Call;
  skips: Value[];
  targets: readonly Value[];
}

/** A route as the lists of `forRoutes` and `exclude` see it. */
export interface NestRoute {
  type: Thing;
  method: string;
  url: string;
}

/** The guards and the middleware of a Nest application. */
export class NestChains {
  private readonly instances: Map<Value, Value> = new Map();

  constructor(private readonly app: Application) {}

  guard(value: Value, site: number): Link {
    const { m } = this.app;
    const self = this.instance(value, site);
    const name = isThing(value) ? value.label : undefined;
    const link = { value: self, style: Styles.predicate, site, name };
    return self.is === 'object' ? { ...link, value: m.member(self, 'canActivate'), self } : link;
  }

  guardsOf(holder: Thing): Link[] {
    return declaredWith(holder, 'UseGuards')
      .reverse()
      .flatMap(({ values, site }) => values.map((value) => this.guard(value, site)));
  }

  /** The guard of a provider whose token is `APP_GUARD`. */
  provided(provider: Value, site: number): Link[] {
    const field = (name: string): Value | undefined =>
      provider.is === 'object' ? provider.fields?.get(name) : undefined;
    const [token, factory] = [field('provide'), field('useFactory')];
    if (!isThing(token) || token.label !== 'APP_GUARD') return [];
    const used = factory
      ? this.app.m.apply(factory, [], { isPartial: true })
      : (field('useClass') ?? field('useExisting') ?? field('useValue'));
    return used ? [this.guard(used, site)] : [];
  }

  middleware(values: readonly Value[], site: number): Link[] {
    return links(this.app, values, Styles.express, site).map((link) => {
      const self = isClass(link.value) ? this.instance(link.value, site) : undefined;
      return isThing(self)
        ? { ...link, value: this.app.m.member(self, 'use'), self, name: self.label }
        : link;
    });
  }

  configured(type: Thing, call: Call): Applied[] {
    const { m } = this.app;
    const configure = ownMember(this.app, type, 'configure');
    const found: Applied[] = [];
    let current: Applied = { links: [], call, skips: [], targets: [] };
    const apply = (values: readonly Value[], site: number): Thing => {
      current = { ...current, links: this.middleware(values, site), skips: [] };
      return consumer;
    };
    // `consumer.apply(a, b)` is lowered as a call of `consumer` on `a`, with `b` spread.
    const consumer: Thing = native(({ self = NULL, site }) => {
      const second = m.program.operand(m.program.argument(site, 0), 0);
      return apply([self, second === NONE ? NULL : m.identities.valueOf(second, m.frame)], site);
    });
    consumer
      .define('apply', ({ values, site }) => apply(values, site))
      .define('exclude', ({ values }) => (current.skips.push(...values), consumer))
      .define('forRoutes', ({ values }) => (found.push({ ...current, targets: values }), consumer));
    if (configure) m.apply(configure, [consumer], { self: m.instanceOf(type).partial() });
    return found;
  }

  /** Whether a route is among those that a list of paths, route objects and controllers names. */
  isAmong(targets: readonly Value[], { type, method, url }: NestRoute, isPrefix: boolean): boolean {
    const { m } = this.app;
    return targets.flatMap(flatten).some((target) => {
      if (isClass(target)) return target.node === type.node;
      const wanted = target.is === 'object' ? m.member(target, 'method') : NULL;
      const isAny = !isThing(wanted) || wanted.label === 'ALL';
      const path = textOf(target.is === 'object' ? m.member(target, 'path') : target);
      const scope = { pattern: path.replace('(.*)', '*'), isPrefix: isPrefix && !isThing(wanted) };
      return (
        !path.includes(HOLE) &&
        (isAny || wanted.label === method) &&
        covers(m.r.patterns, scope, url) === true
      );
    });
  }

  private instance(value: Value, site: number): Value {
    if (!isClass(value)) return value;
    const make = (): Value => this.app.m.apply(value, [], { isNew: true, isPartial: true, site });
    return remember(this.instances, value, make);
  }
}
