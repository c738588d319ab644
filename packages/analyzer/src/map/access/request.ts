import {
  NULL,
  Thing,
  isLacking,
  isOpaque,
  isThing,
  markOf,
  native,
  optionsOf,
  scalar,
  stringOf,
  unknown,
} from '../../evaluate/values.js';
import type { Call, Mark, Value } from '../../evaluate/values.js';
import { Words } from './words.js';

/** A `member` is signed in, and has no further right. */
export type Caller = 'anonymous' | 'member';

/** What a request says of the route that it is for. */
export type Target = Readonly<Record<string, Value | undefined>>;

const OF_ROUTE =
  /^(?:method|path|path_info|full_path|pathname|url|originalUrl|routerPath|baseUrl|endpoint|blueprint|getHandler|getClass)$/;
const GETTERS =
  /^(?:get|getAll|pop|has|header|get_header|get_cookie|get_secure_cookie|get_signed_cookie|getlist)$/;
/** No run may change it but through this file. */
const NO_EPOCH = -2;

/** The request that a caller sends, as middleware and handlers see it. */
export class Request {
  /** Stands for the request, the response and every context around them. */
  readonly exchange: Thing = this.holder((name) => this.read(name));
  readonly credentials: Thing = this.holder((name) =>
    GETTERS.test(name)
      ? native((call) => this.credential(call.values[0]), name)
      : this.credential(scalar(name)),
  );
  readonly caller: Value;
  /** What middleware has left on it. */
  written: Map<string, Value> = new Map();
  target: Target = {};
  /** Whether a session is there for every caller, and not only for one who has signed in. */
  hasSession: boolean = true;
  /** The fields that were read before they were written, since this was last cleared. */
  readonly reads: Map<string, Value | undefined> = new Map();
  readsRoute: boolean = false;
  readsCaller: boolean = false;

  /** Django and Flask-Login have a user for a caller who is none. */
  readonly guest: Thing = this.holder(
    (name) => (/anonymous/i.test(name) ? scalar(true, 'caller') : scalar(null, 'caller')),
    'caller',
  );

  constructor(
    readonly who: Caller,
    private readonly hasGuests: boolean,
  ) {
    this.caller = this.ofCaller('caller');
  }

  /** A value that comes of knowing who the caller is, or of holding a key. */
  ofCaller(mark: 'caller' | 'credential'): Value {
    this.readsCaller = true;
    if (this.who === 'anonymous') return scalar(null, mark);
    const lookUp = (name: string): Value =>
      Words.privilege.test(name)
        ? scalar(null, 'privilege')
        : /anonymous|guest/i.test(name)
          ? scalar(false)
          : Object.assign(this.ofCaller(mark), { label: name });
    return Object.assign(new Thing('unknown', NO_EPOCH), { mark, lookUp });
  }

  user(): Value {
    this.readsCaller = true;
    return this.who === 'anonymous' && this.hasGuests ? this.guest : this.caller;
  }

  /** A header, a cookie or a field of the session. One whose name is not known may well be a key. */
  credential(key: Value | undefined): Value {
    const name = stringOf(key) ?? (isThing(key) && key.label !== '' ? key.label : 'key');
    if (!Words.credential.test(name) && !/^(?:http_)?cookie$/i.test(name)) return unknown('input');
    return this.who === 'member' && Words.privilege.test(name)
      ? scalar(null, 'privilege')
      : this.ofCaller('credential');
  }

  read(name: string): Value {
    const value = this.written.get(name);
    if (!this.reads.has(name)) this.reads.set(name, value);
    const isCaller = Words.caller.test(name) || (name === 'session' && !this.hasSession);
    if (value !== undefined && !OF_ROUTE.test(name)) return isCaller ? this.asCaller(value) : value;
    if (isCaller) return name === 'user' ? this.user() : this.ofCaller('caller');
    if (OF_ROUTE.test(name)) {
      this.readsRoute = true;
      return this.target[name] ?? Object.assign(unknown('route'), { label: name });
    }
    if (Words.exchange.test(name)) return this.exchange;
    if (Words.credentials.test(name)) return this.credentials;
    if (Words.privilege.test(name) && !/[cx]srf/i.test(name)) return this.lackingRight();
    const other = unknown(Words.input.test(name) ? 'input' : undefined);
    other.label = name;
    if (other.mark)
      other.lookUp = (field): Value | undefined =>
        Words.key.test(field) ? this.ofCaller('credential') : undefined;
    return other;
  }

  lackingRight(): Value {
    this.readsCaller = true;
    return scalar(null, this.who === 'member' ? 'privilege' : 'caller');
  }

  /** The methods that read or write a part of the request. */
  call({ values }: Call, name: string): Value | undefined {
    const [first, second] = values;
    const key = stringOf(first);
    if (/^(?:switchTo\w+|get(?:Request|Response|Context|Client)|clone)$/.test(name))
      return this.exchange;
    if (name === 'set' && key !== undefined && second) return void this.written.set(key, second);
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

  /** Code that cannot be followed may or may not find a user for an anonymous caller. */
  private asCaller(value: Value): Value {
    this.readsCaller = true;
    const isUnread = optionsOf(value).some(
      (one) => isOpaque(one) && one.mark !== 'caller' && one.mark !== 'credential',
    );
    if (isUnread || (this.who === 'member' && value.is === 'either'))
      return this.who === 'member' ? this.caller : unknown('verdict');
    const empty = optionsOf(value).find((one) => one.is === 'scalar' && !one.value);
    if (empty?.is !== 'scalar' || isLacking(value)) return value;
    return this.who === 'anonymous' ? scalar(empty.value, 'caller') : this.caller;
  }

  private holder(lookUp: (name: string) => Value, mark?: Mark): Thing {
    return Object.assign(new Thing('object', NO_EPOCH), { lookUp, mark, isPartial: true });
  }
}

/** The mark that says most in the values and, a little way down, in what they hold. */
export function markWithin(
  values: readonly (Value | undefined)[],
  depth: number = 3,
): Mark | undefined {
  const inner =
    depth === 0
      ? []
      : values
          .flatMap(optionsOf)
          .flatMap((one) =>
            isThing(one) && one.epoch > 0
              ? [...(one.items ?? []), ...(one.fields?.values() ?? [])]
              : [],
          );
  return markOf(...values, inner.length > 0 ? unknown(markWithin(inner, depth - 1)) : NULL);
}
