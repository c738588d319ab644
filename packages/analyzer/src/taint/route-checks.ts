import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Knowledge } from '../checks/knowledge.js';
import type { Channel } from '../models/schema.js';
import type { Entrance, Stage } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { decorated, vettedByClass } from '../validation/decorated.js';
import { validatedByForm } from '../validation/forms.js';
import { UNREAD } from '../validation/rules-of-fields.js';
import { declaredInput } from '../validation/sails-inputs.js';
import { SchemaReader } from '../validation/schemas.js';
import { shownByChain } from '../validation/validator-chains.js';
import type { Fact } from './facts.js';
import type { Filters } from './filters.js';
import { nextCalls } from './next-calls.js';
import type { Path } from './paths.js';
import { Bit, isAlive, ofAnyType } from './bits.js';
import type { Origin } from './policy.js';
import { isString } from './strings.js';

/** What frameworks call each part of a request; the first is the request's own field. */
const PARTS: Readonly<Partial<Record<Channel, readonly string[]>>> = {
  query: ['query', 'querystring'],
  params: ['params', 'param'],
  body: ['body', 'json', 'form', 'payload'],
  header: ['headers', 'header'],
};
const TAKES_SCHEMA = /^(input|schema|inputSchema|validator|inputValidator)$/;
const VALIDATOR = /valid|sanit|celebrate|schema/i;
/** These vet the sender, not what was sent. */
const OF_SENDER = /auth|jwt|token|session|user|login|csrf|key|permission|role|access|admin/i;
const COUNT = /^(limit|offset|first|last|skip|take|count|page|pageSize|size)$/;
const MAX_CHAIN = 20;

interface Route extends Entrance {
  channel: Channel;
  fields: readonly string[];
}

/** Narrows a state by the schemas and the middleware of the route that an input arrives on. */
export class RouteChecks {
  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    private readonly reader: SchemaReader,
  ) {}

  /** What is left of `state` after all that runs before the handler in which `origin` is read. */
  beforeHandler(origin: Origin, { path, state }: Fact): number {
    const { program, library, constants, places } = this.r;
    const { node, row } = origin;
    if (state & Bit.NoString && isString(this.r, origin)) return 0;
    state = ofAnyType(state);
    const root = places.root(places.of(node));
    if (program.op(root) === Op.Parameter) {
      state = this.filters.ofField(decorated(this.r, this.reader, root, origin.fields), state);
    }
    if (library.filled.has(node))
      state = this.filters.ofField(vettedByClass(this.r, node, origin.fields), state);
    state = this.filters.ofField(origin.known, state);
    state = this.filters.ofField(validatedByForm(this.r, node, path.steps()), state);
    // GraphQL enforces its types, which are in a schema that is not read.
    if (row.channel === 'graphql') {
      if (program.op(root) === Op.Parameter && program.flag(root) === Flag.Scalar) return 0;
      if (COUNT.test(origin.fields.at(-1) ?? '')) state = this.filters.ofField(UNREAD, state);
    }
    const key = program.isCall(node) ? constants.text(program.argument(node, 0)) : undefined;
    const fields = key === undefined || row.record ? origin.fields : [key, ...origin.fields];
    let left = 0;
    const entrances = this.r.entrances.around(node);
    for (const entrance of entrances) {
      if (left !== state)
        left |= ofAnyType(this.atRoute({ ...entrance, channel: row.channel, fields }, path, state));
    }
    return entrances.length > 0 ? left : state;
  }

  private atRoute(route: Route, path: Path, state: number): number {
    const { program } = this.r;
    const { handler, chain, channel, fields } = route;
    state = this.filters.ofField(this.reader.readMerged(this.declared(route), fields), state);
    if (channel === 'procedure')
      state = this.filters.ofField(declaredInput(this.r, this.reader, handler, fields), state);
    const [part] = PARTS[channel] ?? [];
    if (part === undefined) return state;
    const inRequest = path.none.prependAll([part, ...fields].map((name) => program.intern(name)));
    for (const [at, stage] of chain.entries()) {
      const later = (): number[] => [
        ...chain
          .slice(at + 1)
          .flatMap(({ functions, made, site }) =>
            functions.length > 0 ? functions : [made === NONE ? program.operand(site, 0) : made],
          ),
        handler,
      ];
      if (isAlive(state)) state = this.afterMiddleware(stage, later, route, inRequest, state);
    }
    return isAlive(state) ? state : 0;
  }

  /** The schemas that a registration gives for the channel. */
  private declared({ site, channel }: Route): number[] {
    const { program, constants } = this.r;
    const { reader } = this;
    const values = program.arguments(site);
    const found: number[] = [];
    if (channel === 'procedure' || channel === 'action') {
      for (const call of this.chain(site)) {
        if (TAKES_SCHEMA.test(program.spelling(call))) found.push(program.argument(call, 0));
      }
    } else if (channel === 'tool' || channel === 'agent') {
      for (const name of ['inputSchema', 'argsSchema', 'parameters', 'schema']) {
        found.push(...values.map((value) => reader.option(value, name)));
      }
      if (program.spelling(site) === 'tool') {
        const isText = (at: number): boolean => constants.template(at).length > 1;
        const given = values.slice(1, -1).filter((at) => !isText(at));
        const written = given.find((at) => program.op(constants.definition(at)) === Op.Object);
        found.push(written ?? given.at(-1) ?? NONE);
      }
    }
    const holders = values.flatMap((value) => [
      value,
      reader.option(value, 'schema'),
      reader.option(value, 'request'),
    ]);
    holders.push(...values.flatMap((value) => this.ofHapi(value)));
    for (const name of PARTS[channel] ?? []) {
      found.push(...holders.map((holder) => reader.option(holder, name)));
    }
    return found.filter((node) => node !== NONE);
  }

  /** The `validate` option of a hapi route, unless the handler runs for a value that fails. */
  private ofHapi(route: number): number[] {
    const { program, constants, bodies } = this.r;
    return ['options', 'config']
      .map((name) => this.reader.option(this.reader.option(route, name), 'validate'))
      .filter((rules) => {
        const action = constants.definition(this.reader.option(rules, 'failAction'));
        if (program.op(action) !== Op.Function)
          return !/^(?:log|ignore)$/.test(constants.text(action) ?? '');
        return !bodies.within(action).some((at) => program.text(at) === 'continue');
      });
  }

  private afterMiddleware(
    { name, site, made, functions }: Stage,
    later: () => number[],
    route: Route,
    inRequest: Path,
    state: number,
  ): number {
    const known = this.r.program.isCall(made) ? this.ofFactory(made, later, route) : false;
    if (known !== false) return this.filters.ofField(known, state);
    const fn = functions.at(-1);
    const left =
      fn === undefined
        ? state
        : this.asLoaded(fn, site, route, inRequest.none, this.atNext(fn, inRequest, state));
    // One that runs for every route does not know what this one takes.
    const isUnread = site === route.site && VALIDATOR.test(name) && !OF_SENDER.test(name);
    return isUnread ? this.filters.ofField(UNREAD, left) : left;
  }

  /** `validator('json', schema)`, `validate({ body: schema })` or `body('id').isInt()`; else false. */
  private ofFactory(
    call: number,
    later: () => number[],
    { channel, fields }: Route,
  ): Knowledge | undefined | false {
    const { program, constants } = this.r;
    const { reader } = this;
    const parts = PARTS[channel] ?? [];
    const chain = this.chain(call);
    const root = chain.at(-1) ?? call;
    const target = constants.text(program.argument(root, 0));
    if (chain.length > 1 && [...parts, 'check'].includes(program.spelling(root))) {
      if (target !== fields.join('.')) return undefined;
      return shownByChain(this.r, chain, later());
    }
    const values = program.arguments(call);
    const keyed = parts.map((part) => reader.option(values[0] ?? NONE, part));
    const schema = [...keyed, ...values].find((value) => reader.isSchema(value));
    if (schema === undefined) return false;
    if (keyed.includes(schema)) return reader.read(schema, fields);
    const named = values.map((value) => constants.text(value)).find((text) => text !== undefined);
    if (named !== undefined) return parts.includes(named) ? reader.read(schema, fields) : undefined;
    const name = program.spelling(call).toLowerCase();
    const part = /body|query|param/.exec(name)?.[0];
    if (part !== undefined) return parts.includes(part) ? reader.read(schema, fields) : undefined;
    return UNREAD;
  }

  /** What is known wherever a middleware calls `next()`. */
  private atNext(fn: number, inRequest: Path, state: number): number {
    const request = this.r.program.argument(fn, 0);
    return this.filters.atAny(nextCalls(this.r, fn), { node: request, path: inRequest, state });
  }

  /** What Express's `param(name, (req, res, next, value) => …)` knows of the value at `next()`. */
  private asLoaded(fn: number, site: number, route: Route, path: Path, state: number): number {
    const { program, constants } = this.r;
    const [, , next = NONE, node = NONE] = program.arguments(fn);
    if (node === NONE || route.channel !== 'params' || program.spelling(site) !== 'param')
      return state;
    const names = program.argument(site, 0);
    const loaded = [constants.text(names), ...constants.members(names)];
    return route.fields.length === 1 && loaded.includes(route.fields[0])
      ? this.filters.atAny(nextCalls(this.r, fn, next), { node, path, state })
      : state;
  }

  /** A call and the calls that made its receiver, last first. */
  private chain(call: number): number[] {
    const { program, constants } = this.r;
    const calls: number[] = [];
    for (let at = call; program.isCall(at) && calls.length < MAX_CHAIN;) {
      calls.push(at);
      at = constants.definition(program.operand(at, 1));
    }
    return calls;
  }
}
