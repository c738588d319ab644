import { NONE, Op } from '@bug-hunter/code-index/internal';
import { comparisons, classOf } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { AS_SENT } from '../shared/as-sent.js';
import {
  deployedSettings,
  isForDevelopers,
  settingsNamed,
  type Setting,
} from '../shared/deployment.js';
import { passwordIn } from '../shared/ingredients.js';
import { wordsOf } from '../../program/words.js';
import { namesPassword } from '../shared/names.js';
import { givenAs } from '../shared/sinks.js';

export interface Credential {
  /** The string. */
  node: number;
  what: string;
  /** The call that takes it. */
  site?: number;
  /** It is most likely the setting of a developer's own machine. */
  isLocal?: boolean;
  /** The program lets in whoever sends it. */
  isAccepted?: boolean;
  /** The name that it is set under, when that is all that makes it a credential. */
  setting?: Setting;
  /** Credentials of one file with the same group are one finding. */
  group?: string;
}

export const SIGNS = 'A signing or encryption key';

export const PLACEHOLDER =
  /^.{0,3}$|^[<[{$%].*[>\]}%]$|^\$[A-Z_]+$|example|placeholder|dummy|sample|fake|redacted|change.?(?:me|this|it)|replace|^(?:your|todo|test|insert|enter)|[ _-]here$|xxxx|\*\*\*|\.\.\.|(.)\1{7}|PUBLIC KEY|CERTIFICATE/i;
export const STOCK_PASSWORD =
  /^(?:(?:my|db)?[_-]?(?:pass(?:word)?|secret)|postgres|mysql|root|admin|guest)$/i;

const SIGNING_KEY =
  /^(?:(?:app_|flask_|django_|jwt_|session_|(?:wtf_)?csrf_)?secret_key|(?:jwt|session|cookie|token)_secret|(?:jwt|signing|encryption)_key)$/i;
/** A key that still says "change me" signs all the same, so only a gap for a tool to fill is none. */
export const UNFILLED = /^$|^[<[{$%].*[>\]}%]$|^\$?[A-Z]+(?:_[A-Z]+)+$|PUBLIC KEY/;
const SERVICE_KEY =
  /(?:^|_)(?:api_?key|secret(?:_access)?(?:_key)?|(?:api|access|auth|admin|bot)_token)$/i;
const LOOKS_ISSUED = /^(?=.*\d)(?=.*[a-z])\S{10,}$/i;
/** A message, a path, a pattern or the name of a field. */
const ABOUT_PASSWORDS =
  /\s|^[/^]|\.(?:html?)?$|^(?:required|invalid|updated|hidden|string)$|^\D*(?:password|passwd|pwd)\D*$|^\$\w+\$|^[\da-f]{32,}$/i;
const ACTION =
  /\b(?:reset|change|forgot|invalid|wrong|incorrect|missing|confirm|label|error|msg|url|field|type|no|bad)\b/;
/** It stands where an account that signs in elsewhere has no password. */
const MARKER = /^[A-Z]{2,6}$/;
const SERVICE = /\b(?:db|database|mysql|postgres|pg|redis|mongo|sql)\b/;

/** The strings that a value may be, the fallback of an environment variable included. */
export function textsAt(r: Resolution, value: number): number[] {
  const { program, constants } = r;
  const made = program.candidates(constants.definition(value));
  const fallbacks = made.some((at) => program.isCall(at)) ? givenAs(r, 'fallback') : [];
  return made
    .flatMap((at) => {
      if (!program.isCall(at)) return [at];
      const isEncoded = program.spelling(at) === 'encode';
      const inner = isEncoded
        ? program.operand(at, 1)
        : fallbacks.find(({ site }) => site === at)?.node;
      return inner === undefined ? [] : [constants.definition(inner)];
    })
    .filter((at) => program.op(at) === Op.String);
}

function inSettings(
  cx: RuleContext,
  names: RegExp,
  what: string,
  secretsOf: (setting: Setting) => number[],
): Credential[] {
  const isBad = (setting: Setting): boolean => secretsOf(setting).length > 0;
  const deployed = new Set(deployedSettings(cx, names, isBad).map(({ node }) => node));
  return settingsNamed(cx.r.program, names).flatMap((setting) =>
    secretsOf(setting).map((node) => ({
      node,
      what,
      setting,
      isLocal: !deployed.has(setting.node) || isForDevelopers(cx, node),
    })),
  );
}

/** Such a class reads each field from the environment first. */
function isEnvironmentDefault({ program }: Resolution, node: number): boolean {
  const owner = classOf(program, node);
  const inherits = (at: number): boolean =>
    program.operand(at, 0) === owner && program.spelling(program.operand(at, 1)) === 'BaseSettings';
  return owner !== NONE && program.nodes(Op.Inherit).some(inherits);
}

function setPasswords(cx: RuleContext): Credential[] {
  const { program } = cx.r;
  return inSettings(cx, /pass|pwd/i, 'A password', ({ node: setting, name, value }) => {
    const words = wordsOf(name);
    if (!namesPassword(name) || words === 'pass' || ACTION.test(words)) return [];
    if (SERVICE.test(words) && isEnvironmentDefault(cx.r, setting)) return [];
    return program.candidates(value).filter((node) => {
      const text = program.op(node) === Op.String ? program.text(node) : '';
      if (PLACEHOLDER.test(text) || ABOUT_PASSWORDS.test(text) || MARKER.test(text)) return false;
      const isAccount = text === 'admin' && !SERVICE.test(words) && name !== 'PASSWORD';
      return isAccount || !STOCK_PASSWORD.test(text);
    });
  });
}

function comparedPasswords(cx: RuleContext): Credential[] {
  const { r } = cx;
  return comparisons(r.program).flatMap(({ node: site, one, other }) => {
    const node = r.constants.definition(other);
    if (!r.program.is(node, Op.String, /\w/)) return [];
    if (passwordIn(r, one) === undefined || !cx.search(AS_SENT).certain(one).flow) return [];
    const isOfRecord =
      r.program.op(one) === Op.Member && /user|account/i.test(cx.locator.quote(one));
    const isMarker = isOfRecord && MARKER.test(r.program.text(node));
    const isLocal = isMarker || isForDevelopers(cx, site);
    return { node, site, what: 'A password', isLocal, isAccepted: true };
  });
}

/** The secrets that are known by the name that they are set under or compared with. */
export function namedSecrets(cx: RuleContext): Credential[] {
  const { r } = cx;
  const textsLike = (value: number, isSecret: (text: string) => boolean): number[] =>
    textsAt(r, value).filter((node) => isSecret(r.program.text(node)));
  return [
    ...inSettings(cx, SIGNING_KEY, SIGNS, ({ name, value }) =>
      textsLike(value, (text) => !UNFILLED.test(text) && text !== name),
    ),
    ...inSettings(cx, SERVICE_KEY, 'A key or token', ({ name, value }) =>
      SIGNING_KEY.test(name)
        ? []
        : textsLike(value, (text) => LOOKS_ISSUED.test(text) && !PLACEHOLDER.test(text)),
    ),
    ...comparedPasswords(cx),
    ...setPasswords(cx),
  ];
}
