import type { Thing } from '../evaluate/values.js';
import type { Application } from './framework.js';
import type { Definition, Schema } from './frameworks/graphql-schema.js';
import { declaredCheck } from './links.js';
import { Styles, type Link, type Router } from './router.js';
import { handlerRouter, plainName, type Operation } from './services.js';

const ROOTS = ['Query', 'Mutation', 'Subscription'];

/** The fields of one GraphQL schema whose resolvers are methods, on the router that serves them. */
export class GraphqlFields {
  /** The types whose fields a request can start with. */
  readonly roots: readonly string[];
  private readonly router: Router;
  private readonly holder: Thing;

  constructor(
    app: Application,
    readonly schema: Schema,
    private readonly site: number,
  ) {
    [this.router, this.holder] = handlerRouter(app, 'GraphqlServer');
    this.router.isEndpoint = true;
    this.roots = ROOTS.map((name) => schema.get('')?.parts.get(plainName(name))?.type ?? name);
  }

  /** What stands for the server, unless no resolver was found. Its route of HTTP is listed then. */
  get server(): Thing | undefined {
    return this.router.parts.length > 0 ? this.holder : undefined;
  }

  declared(type: string, method: string): Definition | undefined {
    return this.schema.get(plainName(type))?.parts.get(plainName(method));
  }

  add(type: string, { name, value }: Operation, own: readonly Link[] = []): void {
    const { site } = this;
    const field =
      this.declared(type, name)?.name ??
      name.replace(/^[A-Z]+(?![a-z])|^./, (start) => start.toLowerCase());
    // A field of any other type is asked for only below one that gives the type.
    const above = this.roots.includes(type) ? [] : [declaredCheck('unknown', 'parent field', site)];
    const handler = { value, style: Styles.served, site };
    this.router.add({
      kind: 'graphql',
      path: `${type}.${field}`,
      chain: [...above, ...own],
      handler,
    });
  }
}
