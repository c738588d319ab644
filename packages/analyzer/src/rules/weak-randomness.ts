import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { conditionsOf, mentions, nodesIn } from '../program/structure.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Rule } from './rule.js';
import { goExample } from './shared/go-example.js';
import { destinationsOf } from './shared/destinations.js';
import { seedsGenerator } from './shared/seeded-generator.js';
import { wordsOf } from '../program/words.js';

const SECRET =
  /(?:^| )(?:secret|password|passwd|passcode|salt|otp|session (?:id|key)|(?:api|secret|encryption) key|(?:otp|verification|verify|reset|auth|recovery|activation|confirmation) code|(?:access|auth|refresh|reset|session|csrf|xsrf|api|invite|verification|verify|login|password|activation|confirmation) token|csp nonce)$/;
/** Parsers, locks and caches have tokens and nonces too. */
const MAYBE_SECRET = /^(?:(?:generate|gen|create|make|new|get|random) )*(?:token|nonce)$/;
const ABOUT_LOGINS =
  /auth(?!or\b)|login|passw|csrf|invite|cookie|reset.?token|content-security-policy/i;
/** Chats, terminals and statistics have sessions too. The id of a login travels in a cookie. */
const OF_SESSION = /session id$/;
const STARTS_LOGIN = /log[-_]?in|sign[-_]?in|authenticate/i;
const SETS_COOKIE = /^(?:set[-_]?(?:\w+_)?cookie|cookie)$/i;
const STRONG = /^(?:randomBytes|randomUUID|randomInt|getRandomValues|nanoid|v4|uuid(?:v4)?)$/;
/** Calls whose result is no harder to guess than what they are given. */
const RESHAPES =
  /^(?:toString|toFixed|String|slice|substr|substring|floor|round|ceil|trunc|parseInt|charAt|fromCharCode|join|split|concat|replace|replaceAll|toUpperCase|toLowerCase|padStart|padEnd|map|from|btoa|update|digest|md5|sha1|sha256|str|int|hex|chr|zfill|upper|lower|encode|decode|hexdigest|b64encode|urlsafe_b64encode|timestamp|__getslice__)$/;
const PICKS = /^(?:choice|sample)$/;
const HOLDS_PARTS: readonly Op[] = [Op.Read, Op.Concat, Op.Index, Op.Array, Op.Spread];
const MAX_NODES = 200;

function generatorAt(r: Resolution, call: number, isSeeded = false): 'random' | 'time' | undefined {
  const { program } = r;
  if (r.isA(program.operand(call, 0), 'Guessable')) return 'random';
  if (isSeeded && r.isA(program.operand(call, 0), 'Seedable')) return 'random';
  if (r.isA(program.operand(call, 0), 'Clock')) return 'time';
  const callee = program.origin(program.operand(call, 0));
  const name = program.text(callee);
  const holder = program.spelling(program.operand(callee, 0));
  if (name === 'pseudoRandomBytes' || (name === 'random' && /^(?:Math|_)$/.test(holder)))
    return 'random';
  const isNow =
    name === 'now' || (name === 'getTime' && program.arity(program.operand(call, 1)) === 2);
  return isNow && holder === 'Date' ? 'time' : undefined;
}

/** What is put into a buffer after it is made: its elements, and the calls that fill it. */
function contentsOf({ program, uses }: Resolution, buffer: number): number[] {
  const contents: number[] = [];
  uses.some([buffer], [Op.Read], (user, used) => {
    const name = program.op(user) === Op.Call ? program.spelling(user) : '';
    if (program.op(user) === Op.StoreIndex && program.operand(user, 0) === used)
      contents.push(program.operand(user, 1));
    else if (name.startsWith('Write')) contents.push(...program.arguments(user));
    else if (name.startsWith('Read') || name === 'slice') contents.push(user);
    return contents.length > MAX_NODES;
  });
  return contents;
}

/** The guessable call that a value is made from, unless something stronger goes into it as well. */
function weakSourceOf(r: Resolution, value: number, isSeeded: boolean): number | undefined {
  const { program, calls } = r;
  const found: { random?: number; time?: number } = {};
  let isMixed = false;
  let isText = false;
  const seen = new Set([value]);
  const whole = new Set([value]);
  for (const node of seen) {
    if (seen.size > MAX_NODES) return undefined;
    const op = program.op(node);
    // One of several keys that is picked at random is as secret as they are.
    const isPick = op === Op.Index || (op === Op.Call && PICKS.test(program.spelling(node)));
    if (isPick && whole.has(node)) continue;
    let next: readonly number[] = [];
    if (program.isCall(node)) {
      const name = program.spelling(node);
      const generator = generatorAt(r, node, isSeeded);
      const targets = calls.targets.get(node).filter(({ kind }) => kind === 'direct');
      if (STRONG.test(name) || name === 'createHmac') return undefined;
      if (r.isA(program.operand(node, 0), 'Unguessable')) return undefined;
      if (generator) found[generator] ??= node;
      else if (targets.length > 0) next = targets.flatMap(({ fn }) => program.returns(fn));
      else if (RESHAPES.test(name) || r.isA(program.operand(node, 0), 'Reshapes')) {
        isText ||= /String|^Format|^str$|digest|btoa|b64|md5|sha/.test(name);
        next = program.operands(node, 1).flatMap((given) => {
          if (program.op(given) === Op.Global || r.isA(given, 'Hashes')) return [];
          return program.op(given) === Op.Function ? program.returns(given) : [given];
        });
      } else isMixed ||= name !== 'createHash';
    } else if (op === Op.Operator) {
      next =
        program.choices(node) ??
        (program.text(node) === 'arithmetic' ? program.operands(node) : []);
    } else if (r.language.hasPointers && (op === Op.Array || op === Op.Object)) {
      next = [...program.operands(node), ...contentsOf(r, node)];
      isMixed = true;
    } else if (HOLDS_PARTS.includes(op)) {
      isText ||=
        op === Op.Concat && program.operands(node).some((at) => program.op(at) === Op.String);
      next = program.operands(node);
    } else isMixed ||= op !== Op.String && op !== Op.Number;
    const isSame = whole.has(node) && (op === Op.Read || calls.targets.has(node));
    for (const at of next) {
      if (at !== NONE) seen.add(at);
      if (isSame) whole.add(at);
    }
  }
  // The time is often one harmless part of a value, or a deadline.
  return found.random ?? (isText && !isMixed ? found.time : undefined);
}

/** Whether the call runs only after a secure generator has given an error. */
function isLastResort(r: Resolution, source: number): boolean {
  const { program } = r;
  return conditionsOf(program, source).some((test) => {
    const error = program.origin(program.operand(test, 0));
    const call = program.resultPosition(error) > 0 ? program.operand(error, 0) : NONE;
    return call !== NONE && r.isA(program.operand(call, 0), 'Unguessable');
  });
}

function isAboutLogins({ program }: Resolution, node: number): boolean {
  const { base, path } = program.moduleOf(node);
  return ABOUT_LOGINS.test(path) || mentions(program, base, ABOUT_LOGINS);
}

/** Whether the node's function, or one that calls it, signs in or sets a cookie. */
function startsLogin({ program, calls, entrances }: Resolution, node: number): boolean {
  const setsCookie = (at: number): boolean =>
    (program.isCall(at) || program.op(at) === Op.String) && SETS_COOKIE.test(program.spelling(at));
  const sites = calls.callers.get(program.owner(node)).map(({ site }) => site);
  return [node, ...sites].some((site) => {
    const fn = program.owner(site);
    const names = [program.text(fn), ...entrances.around(site).map(({ path }) => path.text)];
    return (
      names.some((name) => STARTS_LOGIN.test(name)) ||
      nodesIn(program, fn).some((at) => program.owner(at) === fn && setsCookie(at))
    );
  });
}

/** Whether a value is only kept to be compared with itself, as the mark of the latest request is. */
function guardsNothing(r: Resolution, value: number): boolean {
  const { program } = r;
  const holderOf = (field: number): string => program.text(program.operand(field, 0));
  const destinations = destinationsOf(r, program.origin(value), ({ user, value: given }) => {
    if (program.op(user) !== Op.Store || program.operand(user, 1) !== given) return undefined;
    const reads = nodesIn(program, program.moduleOf(user).base).filter(
      (at) =>
        program.op(at) === Op.Member &&
        program.name(at) === program.name(user) &&
        holderOf(at) === holderOf(user),
    );
    return reads.length > 0 ? reads : undefined;
  });
  const own = new Set(destinations?.map((one) => one.value));
  const isSelfTest = ({ user }: { user: number }): boolean =>
    program.is(user, Op.Operator, /^[!=]=$/) &&
    program.operands(user).every((side) => own.has(side));
  return own.size > 0 && (destinations ?? []).every(isSelfTest);
}

export const weakRandomness: Rule = {
  id: 'weak-randomness',
  title: 'Guessable secret',
  description:
    'A token, password, salt, one-time code or session id is made from `Math.random`, ' +
    'the `random` module, a seeded `math/rand` or the time. Whoever has seen a few such values, or knows when one was made, can work out others.',
  help: 'Use randomBytes, randomInt or randomUUID of node:crypto, or crypto.getRandomValues.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-338',
  stride: 'Spoofing',
  limits:
    'A secret is known by the name of its variable, field or function. A plain `token` or `nonce` counts only in a file that deals with logins, a session id only where a login starts or a cookie is set, and a salt is a hypothesis. A value that is only compared with itself is no secret. In Go, the functions of `math/rand` count only if a module before Go 1.24 calls `Seed`.',
  example: {
    buggy: `export const createResetToken = () => Math.random().toString(36).slice(2);`,
    fixed: `import { randomBytes } from 'node:crypto';

export const createResetToken = () => randomBytes(32).toString('hex');`,
  },
  alsoFor: {
    go: {
      help: 'Use Text, Read or Int of crypto/rand.',
      example: goExample(
        ['math/rand', 'strconv', 'time'],
        'source := rand.NewSource(time.Now().UnixNano())\nresetToken := strconv.FormatInt(source.Int63(), 36)\nsend(resetToken)',
        'resetToken := secureText()\nsend(resetToken)',
      ),
    },
    python: {
      help: 'Use token_urlsafe, randbelow or choice of the secrets module.',
      example: {
        file: 'tokens.py',
        buggy: `import random

def create_reset_token():
    return ''.join(random.choice('0123456789abcdef') for _ in range(32))`,
        fixed: `import secrets

def create_reset_token():
    return secrets.token_hex(16)`,
      },
    },
  },
  run(cx) {
    const { r, locator } = cx;
    const { program } = r;
    const isSeeded = seedsGenerator(cx);
    const spaced = (name: string): string =>
      r.language.keepsAcronyms ? name.replace(/(?<=[A-Z])(?=[A-Z][a-z])/g, '_') : name;
    const kindOf = memoized((name: number): 'secret' | 'maybe' | 'other' => {
      const words = wordsOf(spaced(program.string(name)));
      return SECRET.test(words) ? 'secret' : MAYBE_SECRET.test(words) ? 'maybe' : 'other';
    });
    for (const node of program.nodes(Op.Store, Op.Define, Op.Read, Op.Function)) {
      const op = program.op(node);
      const isWrite = op === Op.Store || op === Op.Define;
      const name = program.text(node);
      const kind = kindOf(program.name(node));
      if (kind === 'other') continue;
      const values =
        op === Op.Function ? program.returns(node) : [isWrite ? program.operand(node, 1) : node];
      for (const value of values) {
        const source = weakSourceOf(r, value, isSeeded);
        if (source === undefined || isLastResort(r, source)) continue;
        const isTime = generatorAt(r, source) === 'time';
        if (kind === 'maybe' && ((isTime && /nonce/i.test(name)) || !isAboutLogins(r, node)))
          continue;
        if (guardsNothing(r, value) || cx.liveness.servesTests(node)) continue;
        // A salt need only be unique.
        const isInDoubt = OF_SESSION.test(wordsOf(name))
          ? !startsLogin(r, value)
          : /salt$/i.test(name);
        const made = locator.step('source', source, 'this value can be predicted');
        cx.report({
          claim: `The secret ${name} is made from ${locator.quote(source)}, which can be predicted.`,
          trigger: isTime
            ? `Try each millisecond around the moment at which ${name} was made`
            : `Collect a few values of ${name}, recover the generator's state, and compute the next`,
          tier: 'structural',
          node: source,
          questions: isInDoubt ? [`Does ${name} protect anything?`] : [],
          trace: [made, locator.step('sink', node, `it becomes ${name}`)],
          anchor: cx.inScope(made.location.file) ? made : undefined,
        });
      }
    }
  },
};
