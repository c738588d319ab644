import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { Bit, type Origin } from '../../taint/policy.js';
import type { FlowRule } from '../flow-rule.js';
import { Html } from './html-context.js';
import { imports, optionOf } from './library-facts.js';
import { isOwnContent } from './own-content.js';

/** No request that another site can make a browser send gets to the sink. */
const NO_REQUEST = Bit.Own << 8;
/** Only a posted form does, and the server does not take that for JSON. */
const NO_JSON = Bit.Own << 9;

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
    return program.op(from) === Op.Import && /^(?:express|body-parser)$/.test(program.text(from));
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
  return program.op(callee) === Op.Global && /^(?:\$|jQuery)$/.test(program.text(callee));
}

/** A browser encodes the angle brackets and the double quotes of a URL. */
function isEncoded(state: number, { row }: Origin): boolean {
  const isAsSent = row.channel === 'url' && SENT_URL.test(row.route);
  return isAsSent && !(state & (Bit.Decoded | Html.SingleQuote));
}

/** The rule for HTML, with a flow in doubt when no link or form can make a victim's browser start it. */
export function withSenders(r: Resolution, rule: FlowRule): FlowRule {
  const { policy } = rule;
  let overrides: boolean | undefined;
  let isJsonOnly: boolean | undefined;
  const limitsOf = ({ node, site, row }: Sink): number => {
    if (!row.variety?.endsWith('response')) return isOnPage(r, site) ? NO_REQUEST : 0;
    const methods = [...r.entrances.reaching(node)].map(({ method = '' }) => method);
    if (methods.length === 0 || methods.some((one) => one !== 'POST' && !OF_SCRIPTS.test(one)))
      return 0;
    overrides ??= imports(r, OVERRIDES_METHOD);
    if (!overrides && !methods.includes('POST')) return NO_REQUEST;
    isJsonOnly ??= r.language.hasPythonObjects || parsesOnlyJson(r);
    return isJsonOnly ? NO_JSON : 0;
  };
  return {
    ...rule,
    varietyOf: (_, sink) => `${sink.row.variety ?? ''} ${limitsOf(sink)}`,
    policy: {
      ...policy,
      initial(described) {
        const [variety, limits = 0] = described?.split(' ') ?? [];
        return policy.initial(variety) | Number(limits);
      },
      // The attacker sends that request, and no victim.
      beforeStore: (state) => state & ~(NO_REQUEST | NO_JSON),
      fromRemote(state, origin) {
        const { channel, route } = origin.row;
        if (isOwnContent(r, origin)) return 0;
        const left = policy.fromRemote?.(state, origin) ?? state;
        const isUnsent =
          (state & NO_REQUEST && OF_REQUEST.test(channel)) ||
          (state & NO_JSON && JSON_BODY.test(route)) ||
          isEncoded(left, origin);
        return isUnsent ? left & ~Bit.Unvetted : left;
      },
    },
  };
}
