import {
  NULL,
  Thing,
  heavier,
  isLacking,
  isOpaque,
  isThing,
  markOf,
  native,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Call,
  type Mark,
  type Value,
} from '../../evaluate/values.js';
import { Words } from './words.js';

/** A `member` is signed in, and has no further right. */
export type Caller = 'anonymous' | 'member';

/** What a request says of the route that it is for. */
export type Target = (name: string) => Value | undefined;

const OF_ROUTE =
  /^(?:path|path_info|full_path|pathname|url|originalUrl|routerPath|routeOptions|route|baseUrl|endpoint|blueprint|getHandler|getClass)$/;
const GETTERS =
  /^(?:get|getAll|pop|has|hasOwnProperty|header|get_header|get_cookie|get_secure_cookie|get_signed_cookie|getlist)$/;
const SAME_EXCHANGE = /^(?:switchTo\w+|get(?:Request|Response|Context|Client)|clone)$/;
/** Of a list or an object, the most that are looked at. */
export const MAX_PARTS = 16;
/** No run may change it but through this file. */
export const NO_EPOCH = -2;

/** The request that a caller sends, as middleware and handlers see it. */
export class Request {
  /** Stands for the request, the response and every context around them. */
  readonly exchange: Thing = this.holder((name) => this.read(name));
  readonly credentials: Thing = this.holder((name) =>
    GETTERS.test(name)
      ? native((call) => this.credential(call.values[0]), name)
      : this.credential(scalar(name)),
  );
  /** Elysia has an object for each cookie, whether that was sent or not. */
  readonly jar: Thing = this.holder((name) =>
    this.holder((field) => (field === 'value' ? this.credential(scalar(name)) : unknown())),
  );
  /** Django and Flask-Login have a user for a caller who is none. */
  readonly guest: Thing = this.holder(
    (name) => scalar(/anonymous/i.test(name) || null, 'caller'),
    'caller',
  );
  readonly caller: Value;

  /** What middleware has left on it. */
  written: Map<string, Value> = new Map();
  method: Value = NULL;
  target: Target | undefined;
  /** A handler of Tornado's or of `http.server` is its own request. */
  view: Thing | undefined;
  /** Whether a session is there for every caller, and not only for one who has signed in. */
  hasSession: boolean = true;
  /** Whether its `user` is the guest for a caller who is none. */
  hasGuest: boolean = false;

  /** Whether its `meta` is what a procedure declares. */
  isProcedure: boolean = false;
  /** Whether the handler's own code is running. */
  isHandled: () => boolean = () => false;

  /** The fields of the query that may be keys. */
  readonly tokens: WeakSet<Value> = new WeakSet();

  /** The fields that one link has read. */
  readonly reads: Set<string> = new Set();
  readsRoute: boolean = false;
  readsCaller: boolean = false;
  readsSignature: boolean = false;
  checksSignature: boolean = false;
  /** Grows each time that the caller is asked for. */
  looks: number = 0;
  /** Grows with each use of something that differs between routes. */
  uses: number = 0;

  constructor(
    readonly who: Caller,
    private readonly next: Thing,
  ) {
    this.caller = this.ofCaller('caller');
    if (isThing(this.caller)) this.caller.isPresent = true;
  }

  is(value: Value | undefined): boolean {
    return value === this.exchange || (value !== undefined && value === this.view);
  }

  startLink(): void {
    this.readsRoute = this.readsCaller = this.readsSignature = this.checksSignature = false;
    this.reads.clear();
  }

  /** Code has asked who the caller is. */
  look(): void {
    this.readsCaller = true;
    this.looks++;
  }

  /** A value that comes of knowing who the caller is, or of holding a key. */
  ofCaller(mark: 'caller' | 'credential', label: string = ''): Value {
    this.look();
    if (this.who === 'anonymous') return scalar(null, mark);
    const known = new Thing('unknown', NO_EPOCH, label);
    known.mark = mark;
    known.lookUp = (name): Value => {
      if (Words.privilege.test(name)) return scalar(null, 'privilege');
      return /anonymous|guest|^error$/i.test(name) ? scalar(false) : this.ofCaller(mark, name);
    };
    return known;
  }

  identity(): Value {
    this.look();
    return this.who === 'anonymous' ? this.guest : this.caller;
  }

  lackingRight(): Value {
    this.look();
    return scalar(null, this.who === 'member' ? 'privilege' : 'caller');
  }

  /** A header, a cookie or a field of the session. One whose name is not known may well be a key. */
  credential(key: Value | undefined): Value {
    const name = stringOf(key) ?? (isThing(key) && key.label !== '' ? key.label : 'key');
    const kept = this.written.get(`.${name}`);
    this.reads.add(`.${name}`);
    if (kept) return (this.uses++, kept);
    if (Words.signature.test(name)) {
      this.readsSignature = true;
      this.uses++;
    }
    if (!Words.credential.test(name) || Words.passing.test(name)) return unknown('input', name);
    return this.who === 'member' && Words.privilege.test(name)
      ? scalar(null, 'privilege')
      : this.ofCaller('credential');
  }

  read(name: string): Value {
    this.uses++;
    this.reads.add(name);
    if (name === 'method') return this.method;
    if (name === 'next' || name === 'resolve') return this.next;
    if (OF_ROUTE.test(name) || (name === 'meta' && this.isProcedure)) {
      this.readsRoute = true;
      return this.target?.(name) ?? unknown('route', name);
    }
    const value = this.written.get(name);
    const isCaller = Words.caller.test(name) || (name === 'session' && !this.hasSession);
    if (Words.input.test(name) && markOf(value) === 'input') return this.input(name);
    if (value !== undefined) return isCaller ? this.asCaller(value, name) : value;
    if (isCaller && Words.privilege.test(name)) return this.lackingRight();
    if (isCaller)
      return name === 'user' && this.hasGuest ? this.identity() : (this.look(), this.caller);
    if (Words.exchange.test(name)) return this.exchange;
    if (Words.findsCaller.test(name)) return native(() => this.ofCaller('credential'), name);
    if (Words.credentials.test(name) && name !== 'header') return this.credentials;
    if (Words.privilege.test(name) && !Words.noGuard.test(name)) return this.lackingRight();
    return Words.input.test(name) ? this.input(name) : unknown(undefined, name);
  }

  write(name: string, value: Value): void {
    this.uses++;
    this.written.set(name, value);
  }

  /** What signs a caller in puts the user whom the request names into the session. */
  keep(name: string, value: Value): void {
    if (markOf(value) === 'input') this.write(`.${name}`, value);
  }

  /** The methods that read or write a part of the request. */
  call({ values }: Call, name: string): Value | undefined {
    const [first, second] = values;
    const key = stringOf(first);
    if (SAME_EXCHANGE.test(name)) return this.exchange;
    if (/^(?:un|isUn)authenticated$/i.test(name)) return scalar(this.who === 'anonymous', 'caller');
    if (!GETTERS.test(name) || second?.is === 'function') return undefined;
    if (name === 'header' && first === undefined) return this.credentials;
    const isField =
      name === 'get' &&
      key !== undefined &&
      (this.written.has(key) ||
        (Words.caller.test(key) && !/authorization/i.test(key)) ||
        OF_ROUTE.test(key) ||
        key === 'session');
    return isField ? this.read(key) : this.credential(first);
  }

  /** Code that has looked for a key in the headers also takes one that is called `token` here. */
  private input(part: string): Thing {
    const isQuery = /query|^args|GET|searchParams/.test(part);
    const key = (name: string): Value | undefined => {
      // One that a handler looks for only in the body is for some other service.
      const isKey = Words.key.test(name) && (isQuery || this.readsCaller || !this.isHandled());
      if (isKey || (name === 'token' && this.readsCaller && isQuery))
        return this.ofCaller('credential');
      if (!isQuery || !Words.token.test(name) || Words.passing.test(name)) return undefined;
      const token = unknown('input', name);
      this.tokens.add(token);
      return token;
    };
    const input = unknown('input', part);
    input.lookUp = (name): Value | undefined =>
      name === 'get'
        ? native(({ values }) => key(stringOf(values[0]) ?? '') ?? unknown('input'), name)
        : key(name);
    return input;
  }

  /** Code that cannot be followed may or may not find a user for an anonymous caller. */
  private asCaller(value: Value, name: string): Value {
    const options = optionsOf(value);
    // The record that the request names is not that of whoever sends it.
    if (markOf(value) === 'input') return value;
    this.look();
    const isUnread = options.some(
      (one) => isOpaque(one) && one.mark !== 'caller' && one.mark !== 'credential',
    );
    const isRight = Words.privilege.test(name);
    if (this.who === 'member' && isRight) return isUnread ? this.lackingRight() : value;
    if (this.who === 'member' && (isUnread || value.is === 'either')) return this.caller;
    if (isUnread) return unknown('verdict');
    const empty = options.find((one) => one.is === 'scalar' && !one.value);
    if (empty?.is !== 'scalar' || isLacking(value)) return value;
    return this.who === 'anonymous' ? scalar(empty.value, 'caller') : this.caller;
  }

  protected holder(lookUp: (name: string) => Value | undefined, mark?: Mark): Thing {
    const holder = new Thing('object', NO_EPOCH).partial();
    holder.lookUp = lookUp;
    holder.mark = mark;
    return holder;
  }
}

/** The mark that says most in the value and, a little way down, in what it holds. */
export function markWithin(value: Value | undefined, depth: number = 3): Mark | undefined {
  if (value === undefined || value.is === 'scalar') return value?.mark;
  let mark = value.mark;
  if (value.is === 'either') {
    for (const one of value.options) mark = heavier(mark, markWithin(one, depth));
  } else if (depth > 0 && value.epoch > 0 && value.is !== 'library') {
    let left = MAX_PARTS;
    for (const one of value.items ?? value.fields?.values() ?? []) {
      mark = heavier(mark, markWithin(one, depth - 1));
      if (--left === 0) break;
    }
  }
  return mark;
}
