import { Op } from '@bug-hunter/code-index/internal';
import { mentions, nodesIn } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { goExample } from '../shared/go-example.js';
import { AS_SENT } from '../shared/as-sent.js';
import { deployedSettings } from '../shared/deployment.js';
import { destinationsOf, isKey, type Destination } from '../shared/destinations.js';
import { ingredientsOf, passwordIn } from '../shared/ingredients.js';
import { wordsOf } from '../../program/words.js';
import { givenAs } from '../shared/sinks.js';

/** A slow hash follows, or a protocol prescribes the fast one. */
const HAS_REASON =
  /bcrypt|scrypt|pbkdf|argon|hashpw|checkpw|pwned|breach|hibp|realm|nonce|scramble|cache|etag/i;
const HASHES_PASSWORD =
  /^(?:hash|encrypt|set|check|verify) (?:password|pass|pwd|pw)$|password hash/;

const COMPARES = /^(?:[!=]=|compare_digest|constant_time_compare|timingSafeEqual)$/;
const SLOW = /^(?:golang\.org\/x\/crypto\/)?(?:bcrypt\w*|argon2\w*|scrypt\w*|pbkdf2\w*)$/i;
const MESSAGE = /^(?:data|params|payload|post|query|body|form|headers)$/;
const STORES = /^(?:create(?!Hash)|insert|save|add|commit|execute|find|filter|upsert)|^[A-Z][a-z]/;

const FAST_HASHER = /\.(?:(?:Unsalted)?(?:MD5|SHA1)|Crypt)PasswordHasher$/;
const CRACKED = {
  claim: 'A password is hashed with a fast function, so a stolen hash is soon cracked.',
  trigger: 'Get a copy of the stored hashes, and run a list of common passwords against it',
  tier: 'structural',
} as const;

function hasReason({ program }: Resolution, site: number): boolean {
  const fn = program.owner(site);
  return [fn, ...nodesIn(program, fn)].some((at) => {
    const text = program.text(at);
    // Prose, such as a doc string that recommends bcrypt, runs nothing.
    return !text.includes(' ') && HAS_REASON.test(text);
  });
}

/** SHA-2 often only shortens a password for bcrypt, which a helper or a worker then runs. */
function mayBeFirstStep({ program }: Resolution, site: number): boolean {
  return (
    !mentions(program, program.owner(site), /^(?:md5|sha1)$/i) &&
    mentions(program, program.moduleOf(site).base, /^(?:bcrypt\w*|argon2|(?:salt_?)?rounds)$/i)
  );
}

/** A program that has a slow hash uses it for its accounts, and a fast one for something else. */
function hasSlowHash({ program }: Resolution): boolean {
  return program.nodes(Op.Import, Op.Member).some((at) => SLOW.test(program.text(at)));
}

/** Whether the function gives the hash back or puts it in a field, or else uses a store. */
function isKept(r: Resolution, site: number): boolean {
  const { program } = r;
  const fn = program.owner(site);
  const values = new Set([site]);
  const uses = destinationsOf(r, site, ({ user, value }) => {
    const isOn = program.operand(user, 0) === value || program.operand(user, 1) === value;
    const isPart = [Op.Member, Op.Index, Op.Call].includes(program.op(user)) && isOn;
    return isPart && values.add(user) ? [user] : undefined;
  });
  return (
    program.returns(fn).some((result) => values.has(program.origin(result))) ||
    (uses ?? []).some(({ user }) => program.op(user) === Op.Store) ||
    usesStore(r, fn)
  );
}

function usesStore({ program }: Resolution, fn: number): boolean {
  return nodesIn(program, fn).some((at) => program.isCall(at) && STORES.test(program.spelling(at)));
}

/** The password that goes into a value, here or at a caller. */
function passwordOf(cx: RuleContext, value: number): number | undefined {
  const { r } = cx;
  const { program, calls } = r;
  const own = passwordIn(r, value);
  if (own !== undefined) {
    // The `password` of a record is usually a hash already, which tokens are then derived from.
    const isField = program.op(program.origin(own)) === Op.Member;
    return !isField || cx.search(AS_SENT).certain(own).flow ? own : undefined;
  }
  for (const parameter of ingredientsOf(r, value)) {
    if (program.op(parameter) !== Op.Parameter) continue;
    const fn = program.owner(parameter);
    if (HASHES_PASSWORD.test(wordsOf(program.text(fn)))) return parameter;
    const passed = calls.callers
      .get(fn)
      .flatMap(({ site }) => calls.inputsOf(site, parameter))
      .flatMap(({ node }) => passwordIn(r, node) ?? [])
      .find((node) => cx.search(AS_SENT).certain(node).flow);
    if (passed !== undefined) return passed;
  }
  return undefined;
}

/** A `digest` mostly serves a protocol or a file format, so it takes more to show an account. */
function isOfAccount(cx: RuleContext, site: number, password: number): boolean {
  const { program } = cx.r;
  if (HASHES_PASSWORD.test(wordsOf(program.text(program.owner(site))))) return true;
  return !hasSlowHash(cx.r) && cx.search(AS_SENT).certain(password).flow !== undefined;
}

/** Whether a hash is only the key of a cache, is only compared, or only goes into a message. */
function useOfHash(r: Resolution, site: number): 'key' | 'compared' | 'message' | undefined {
  const { program } = r;
  const isOn = ({ user, value }: Destination): boolean => program.operand(user, 0) === value;
  const uses = destinationsOf(r, site, (use) => {
    const isMethod = program.op(use.user) === Op.Member && isOn(use);
    const isHashedAgain = /^(?:md5|sha\d+)$/.test(program.spelling(use.user));
    return isMethod || isHashedAgain || (program.isCall(use.user) && isOn(use))
      ? [use.user]
      : undefined;
  })?.filter(({ user, value }) => !program.isCall(user) || program.operand(user, 1) !== value);
  if (!uses?.length) return undefined;
  const ops = uses.map(({ user }) => program.op(user));
  const isHeld = ops.some((op) => op !== Op.Call && op !== Op.Index && op !== Op.StoreIndex);
  if (!isHeld && uses.some((use) => isKey(r, use))) return 'key';
  const isCompared = ({ user }: Destination): boolean => COMPARES.test(program.spelling(user));
  if (uses.every(isCompared)) return 'compared';
  const isField = ({ user }: Destination): boolean => {
    const holder = program.operand(user, 0);
    if (program.op(user) === Op.Define) return program.op(holder) === Op.Object;
    return program.op(user) === Op.Store && MESSAGE.test(program.text(holder));
  };
  return uses.every(isField) && !usesStore(r, program.owner(site)) ? 'message' : undefined;
}

export const weakPasswordHash: Rule = {
  id: 'weak-password-hash',
  title: 'Weak password hash',
  description:
    'A password goes through a fast hash such as MD5 or SHA-256. Whoever gets the hashes can try ' +
    'billions of guesses a second, with or without a salt.',
  help: 'Use a slow, salted hash: scrypt of node:crypto, Argon2 or bcrypt.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-916',
  stride: 'InfoDisclosure',
  limits:
    'A password is known by its name. It is silent in a function that also uses a slow hash, looks up breached passwords or follows a challenge protocol, and for the key of a cache. A hash that only goes into a message is a hypothesis, and so is one that is only compared in a file with a slow hash, or that is not kept in a program with one. In Go, a finding needs a function that is named for the job, or a password from a request in a program with no slow hash.',
  example: {
    buggy: `import { createHash } from 'node:crypto';

export const protect = (password, salt) => createHash('md5').update(salt + password).digest('hex');`,
    fixed: `import { scryptSync } from 'node:crypto';

export const protect = (password, salt) => scryptSync(password, salt, 64).toString('hex');`,
  },
  alsoFor: {
    go: {
      help: 'Use a slow, salted hash: bcrypt, argon2 or scrypt of golang.org/x/crypto.',
      example: goExample(
        ['crypto/sha256', 'golang.org/x/crypto/bcrypt'],
        'password := r.FormValue("password")\naccount.Hash = sha256.Sum256([]byte(password))',
        'password := r.FormValue("password")\naccount.Hash, _ = bcrypt.GenerateFromPassword([]byte(password), 12)',
      ),
    },
    python: {
      help: "Use a slow, salted hash: your framework's password hasher, hashlib.scrypt, Argon2 or bcrypt.",
      example: {
        file: 'accounts.py',
        buggy: `import hashlib

def protect(password, salt):
    return hashlib.md5(salt + password.encode()).hexdigest()`,
        fixed: `import hashlib

def protect(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5).hex()`,
      },
    },
  },
  run(cx) {
    const { r, locator } = cx;
    const leads = [...givenAs(r, 'fast-hash'), ...givenAs(r, 'digest')].flatMap(
      ({ node, site, row }) => {
        const password = passwordOf(cx, node);
        if (password === undefined || hasReason(r, site) || hasReason(r, password)) return [];
        const use = useOfHash(r, site);
        if (use === 'key' || cx.liveness.servesTests(site)) return [];
        const questions = mayBeFirstStep(r, site) ? ['Does a slow hash follow this one?'] : [];
        const isSent = use === 'message' && !cx.search(AS_SENT).certain(password).flow;
        const isInDoubt =
          row.variety === 'digest'
            ? !isOfAccount(cx, site, password)
            : isSent || (use !== 'compared' && !isKept(r, site) && hasSlowHash(r));
        if (isInDoubt)
          questions.push(
            'Is this hash stored, or does the protocol of another service ask for it?',
          );
        if (use === 'compared' && mentions(r.program, r.program.moduleOf(site).base, SLOW))
          questions.push('Are new passwords stored this way, or does it only check old hashes?');
        const hashed = locator.step('sink', site, 'this hash is fast to compute');
        return {
          ...CRACKED,
          node: site,
          questions,
          trace: [locator.step('source', password, 'this is a password'), hashed],
          // The methods of one class set and check the same hash.
          group: locator.symbol(site)?.split('.')[0] ?? '',
        };
      },
    );
    cx.reportGroups(leads);
    // Django hashes with the first of its list, and keeps the others to read old hashes.
    const hashers = deployedSettings(cx, /^PASSWORD_HASHERS$/, ({ value }) =>
      FAST_HASHER.test(r.constants.members(value)[0] ?? ''),
    );
    for (const { node } of hashers) cx.reportAt(node, 'the first hasher is a fast one', CRACKED);
  },
};
