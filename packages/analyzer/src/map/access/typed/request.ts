import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../../../evaluate/machine.js';
import {
  NULL,
  Thing,
  either,
  isLacking,
  isOfCaller,
  isThing,
  lineOf,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Scalar,
  type Value,
} from '../../../evaluate/values.js';
import { Reach } from '../../../evaluate/frame.js';
import { NO_EPOCH, Request, type Caller } from '../request.js';
import { Words } from '../words.js';
import { Names, spelled } from './words.js';

/** What a look-up by an absent key gives. Where the code takes it for an error, it is one. */
export const ABSENT: Scalar = scalar(null, 'credential');
/** The same for a question about a right that the caller lacks. */
export const DENIED: Scalar = scalar(null, 'privilege');

/** The caller is on another machine. This address is one of those that are kept for examples. */
export const SENDER: Scalar = scalar('192.0.2.1', 'input');

const SAME = /^(?:Request|Req|URL|TLS|Context|Ctx)$/;
const WRITER = /^(?:Writer|Resp|Response|ResponseWriter)$/;
const PATH = /^(?:Path|RawPath|RequestURI|FullMethod|Procedure)$/;
const INPUT = /^(?:Body|Msg|Params|RawQuery|Host|MultipartForm|ContentLength)$/;

/** The request as the frameworks of a typed language hand it over: in parts, with values left on it by key. */
export class TypedRequest extends Request {
  override readonly exchange: Thing = this.holder((name) => this.part(name));
  /** What only the response can be written to. */
  readonly writer: Thing = this.holder(() => undefined);
  /** The headers, the cookies or the session. */
  override readonly credentials: Thing = this.holder((name) => {
    if (isCalled(this.m)) return undefined;
    return /^(?:Values|Data)$/.test(name) ? this.session : this.credential(scalar(name));
  });
  /** A session's own map. Only the server fills it, so a key with a name too short to tell is the caller's. */
  private readonly session: Thing = this.holder((name) =>
    isCalled(this.m) ? undefined : this.credential(scalar(name.length > 2 ? name : 'user')),
  );
  /** The map in which a context keeps what is left on it. */
  private readonly data: Thing = this.holder((name) =>
    !isCalled(this.m) && Names.caller.test(name) ? this.valueAt(scalar(name), []) : undefined,
  );
  readonly query: Thing = this.holder(
    (name) => (isCalled(this.m) ? undefined : this.field(scalar(name))),
    'input',
  );

  constructor(
    who: Caller,
    next: Thing,
    private readonly m: Machine,
  ) {
    super(who, next);
  }

  /** A struct that embeds the request or the response stands for it. */
  override is(value: Value | undefined): boolean {
    const isOwn = (one: Thing): boolean => one === this.exchange || one === this.writer;
    return optionsOf(value).some(
      (one) => isThing(one) && (one.parents.length > 0 ? lineOf(one).some(isOwn) : isOwn(one)),
    );
  }

  override ofCaller(mark: 'caller' | 'credential', label: string = ''): Value {
    this.look();
    if (this.who === 'anonymous') return mark === 'credential' ? ABSENT : scalar(null, mark);
    const known = new Thing('unknown', NO_EPOCH, label);
    known.mark = mark;
    known.lookUp = (name): Value => {
      if (Names.right.test(name)) return this.lackingRight();
      return /anonymous|guest/i.test(name) ? scalar(false) : this.ofCaller(mark, name);
    };
    return known;
  }

  /** A peer's signature is a key like any other. */
  override credential(key: Value | undefined): Value {
    const name = stringOf(key) ?? (spelled(key)[0] || 'key');
    const kept = this.written.get(`.${name}`);
    this.reads.add(`.${name}`);
    if (kept) return kept;
    const isKey = [name, ...spelled(key)].some((one) => Words.credential.test(one));
    if (Words.signature.test(name)) return this.ofCaller('credential');
    // What a provider has issued is a key once middleware reads it.
    const rest = this.isHandled()
      ? name
      : name.replace(/(?:oidc|oauth2?|refresh)(?=.*token)/gi, '');
    if (!isKey || Words.passing.test(rest)) return unknown('input', name);
    return this.who === 'member' && Names.right.test(name)
      ? this.lackingRight()
      : this.ofCaller('credential');
  }

  /** A cookie that middleware reads. An application often names that of its session after itself. */
  cookie(key: Value | undefined): Value {
    const isAside = spelled(key).some((one) => Words.passing.test(one) || Names.taste.test(one));
    const value = this.credential(key);
    return isAside || markOf(value) !== 'input' ? value : this.ofCaller('credential');
  }

  /** A field of the query or of a form. A `token` that only a handler reads may be an invitation's. */
  field(key: Value | undefined, hints: readonly string[] = []): Value {
    const name = stringOf(key) ?? '';
    const mayBeKey = /^(?:token|key|auth|secret|api-key)$/i.test(name);
    const isTaken = !this.isHandled() && hints.some((one) => /^(?:token|apiKey)$/.test(one));
    const isKey =
      Words.key.test(name) ||
      (isTaken && !Words.passing.test(name)) ||
      (mayBeKey && (this.readsCaller || !this.isHandled()));
    return isKey ? this.ofCaller('credential') : unknown('input', name);
  }

  /** What has been left under this name. */
  left(name: string): Value | undefined {
    this.reads.add(name);
    const value = this.written.get(name);
    if (optionsOf(value).some((one) => isLacking(one) || isOfCaller(one))) this.look();
    return value;
  }

  leave(name: string, value: Value): void {
    const { reach } = this.m;
    // A way of signing in that is not sure to have been taken.
    const mayLack = this.who === 'anonymous' && Names.caller.test(name.replace(/^#[^.]*/, ''));
    const old = this.written.get(name) ?? (mayLack ? scalar(null, 'caller') : undefined);
    if (reach > Reach.Unlikely || (old === undefined && this.who === 'member'))
      this.write(name, reach === Reach.Sure || old === undefined ? value : either([old, value]));
  }

  /** The value under a key of a context. `hints` are what the code calls it. */
  valueAt(key: Value | undefined, hints: readonly string[]): Value {
    const value = this.left(nameOfKey(key));
    const names = spelled(key);
    const isCaller = [...names, ...hints].some(
      (name) => Names.caller.test(name) && !Words.passing.test(name),
    );
    if (!isCaller) return value ?? unknown();
    const isUnread = optionsOf(value).some((one) => one.is === 'unknown' && !one.isPresent);
    if (this.who === 'anonymous') {
      if (value === undefined || value === NULL) return this.ofCaller('caller');
      return isUnread && !markOf(value) ? (this.look(), unknown('verdict')) : value;
    }
    if (value !== undefined && (!isUnread || markOf(value) === 'input')) return value;
    const isRight = names.some((name) => Names.right.test(name));
    return isRight ? this.lackingRight() : this.ofCaller('caller');
  }

  private part(name: string): Value | undefined {
    if (isCalled(this.m)) return undefined;
    if (SAME.test(name)) return this.exchange;
    if (WRITER.test(name)) return this.writer;
    if (PATH.test(name)) return this.read('pathname');
    if (name === 'Pattern') return this.read('routerPath');
    if (name === 'Method') return this.read('method');
    if (name === 'Header') return this.credentials;
    if (name === 'Data' || name === 'Keys') return this.data;
    if (name === 'VerifiedChains' || name === 'PeerCertificates')
      return this.ofCaller('credential');
    if (name === 'RemoteAddr') return SENDER;
    if (name === 'Form' || name === 'PostForm') return this.query;
    return INPUT.test(name) ? unknown('input', name) : undefined;
  }
}

/** Whether a member is called on the spot. One framework has a method where another has a field. */
export function isCalled(
  { program, r, frame }: Machine,
  node: number = frame?.node ?? NONE,
): boolean {
  return (
    program.op(node) === Op.Member &&
    r.uses.of(node).some((at) => program.op(at) === Op.Call && program.operand(at, 0) === node)
  );
}

/** A key is a text, a constant, or a value of a type of its own. */
export function nameOfKey(key: Value | undefined): string {
  const own = isThing(key) ? `${key.label} ${key.epoch > 0 ? '' : key.node}` : spelled(key)[0];
  return `@${stringOf(key) ?? own ?? ''}`;
}
