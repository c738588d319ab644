import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Origin } from '../../taint/policy.js';
import { SAFE, type State } from '../../taint/state.js';
import type { FlowRule } from '../flow-rule.js';
import { imports, optionOf } from './library-facts.js';
import { isOwnContent } from './own-content.js';

const LIMITS = {
  noRequest: 'No request that another site can make a browser send gets to the sink.',
  noJson: 'Only a posted form does, and the server does not take that for JSON.',
};

const OF_REQUEST = /^(?:query|params|body|url|upload|file)$/;
/** No link and no form sends these. */
const OF_SCRIPTS = /^(?:PUT|PATCH|DELETE)$/;
const OVERRIDES_METHOD = /method-?override|koa-override/;
const READS_FORMS = /^(?:multer|express-(?:fileupload|form.*)|connect-multiparty|@nestjs\/core)$/;
/** These bodies can be limited to the content type of JSON. */
const JSON_BODY = /^#(?:ExpressRequest\.body|FlaskRequest\.(?:json|get_json\?\(!.*))$/;
/** These give the URL as it was sent. */
const SENT_URL = /^#(?:NodeRequest\.url|ExpressRequest\.)/;

/** Whether each body parser of Express is one for JSON. */
function parsesOnlyJson(r: Resolution): boolean {
  const { program } = r;
  const parsers = program.nodes(Op.Call).filter((call) => {
    const name = program.spelling(call);
    if (!/^(?:json|text|raw)$/.test(name)) return name === 'urlencoded';
    let from = program.origin(program.operand(call, 0));
    while (program.op(from) === Op.Member) from = program.origin(program.operand(from, 0));
    return program.is(from, Op.Import, /^(?:express|body-parser)$/);
  });
  const isForJson = (call: number): boolean =>
    program.spelling(call) === 'json' && optionOf(r, call, 'type') === undefined;
  return parsers.length > 0 && parsers.every(isForJson) && !imports(r, READS_FORMS);
}

/** Whether a call is on a page's own `$`, which no server has. */
function isOnPage({ program }: Resolution, site: number): boolean {
  let call = site;
  while (program.isCall(program.operand(call, 1))) call = program.operand(call, 1);
  const callee = program.origin(program.operand(call, 0));
  return program.is(callee, Op.Global, /^(?:\$|jQuery)$/);
}

/** A browser encodes the angle brackets and the double quotes of a URL. */
function isEncoded(state: State, { row }: Origin): boolean {
  const isAsSent = row.channel === 'url' && SENT_URL.test(row.route);
  return isAsSent && !state.hasAny('decoded', 'singleQuote');
}

/** The rule for HTML, with a flow in doubt when no link or form can make a victim's browser start it. */
export function withSenders(r: Resolution, rule: FlowRule): FlowRule {
  const { policy } = rule;
  let overrides: boolean | undefined;
  let isJsonOnly: boolean | undefined;
  const letsHtmlThrough = (): boolean => r.library.called.has(r.api.type('UnsafeMarkdown'));
  const limitOf = ({ node, site, row }: Sink): keyof typeof LIMITS | '' => {
    if (!row.variety?.endsWith('response')) return isOnPage(r, site) ? 'noRequest' : '';
    const methods = [...r.entrances.reaching(node)].map(({ method = '' }) => method);
    if (methods.length === 0 || methods.some((one) => one !== 'POST' && !OF_SCRIPTS.test(one)))
      return '';
    overrides ??= imports(r, OVERRIDES_METHOD);
    if (!overrides && !methods.includes('POST')) return 'noRequest';
    isJsonOnly ??= r.language.hasPythonObjects || parsesOnlyJson(r);
    return isJsonOnly ? 'noJson' : '';
  };
  return {
    ...rule,
    varietyOf: (_, sink) =>
      `${rule.varietyOf?.(r, sink) ?? sink.row.variety ?? ''} ${limitOf(sink)}`,
    policy: {
      ...policy,
      facts: { ...policy.facts, ...LIMITS },
      initial(described) {
        const [variety, limit] = described?.split(' ') ?? [];
        return [...(policy.initial?.(variety) ?? []), limit];
      },
      effect: (state, effect, ...texts) =>
        effect === 'markdown' && !letsHtmlThrough()
          ? SAFE
          : (policy.effect?.(state, effect, ...texts) ?? state),
      // The attacker sends that request, and no victim.
      beforeStore: (state) => state.without('noRequest', 'noJson'),
      fromRemote(state, origin) {
        const { channel, route } = origin.row;
        if (isOwnContent(r, origin)) return SAFE;
        const left = policy.fromRemote?.(state, origin) ?? state;
        const isUnsent =
          (state.has('noRequest') && OF_REQUEST.test(channel)) ||
          (state.has('noJson') && JSON_BODY.test(route)) ||
          isEncoded(left, origin);
        return isUnsent ? left.inDoubt() : left;
      },
    },
  };
}
