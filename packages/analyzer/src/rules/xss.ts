import type { Check } from '../checks/knowledge.js';
import { HOLE } from '../resolve/constants.js';
import { Bit, isAlive, isCrossSite, isText, withVectors } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { echoedErrors, huntErrorPages } from './shared/echoed-errors.js';
import { flaskExample } from './shared/flask-example.js';
import {
  HTML_VECTORS,
  Html,
  attacksAfter,
  openScript,
  quoteVector,
} from './shared/html-context.js';
import { openQuote } from './shared/quoting.js';
import { isRendered } from './shared/rendered.js';

/** The sink sends text as HTML, but a record as JSON. */
const RESPONSE = Bit.Own;
/** The sink reads text as HTML only if it starts with `<`, and else as a CSS selector. */
const SELECTOR = Bit.Own << 1;
/** Markup is written around the value. */
const IN_MARKUP = Bit.Own << 2;
/** The value is cut out of a longer text, so it may start with anything. */
const CUT_OUT = Bit.Own << 3;
/** The sink is a framework's one way round its own escaping. */
const RAW = Bit.Own << 4;
const IN_SCRIPT = Bit.Own << 5;
/** The value is the path of a parsed URL, which is encoded if that URL is of the web. */
const URL_PATH = Bit.Own << 6;
/** The value is the start of the text that the next step cuts it from. `senders.ts` has the next bits. */
const AT_START = Bit.Own << 7;
const UNQUOTED = Html.Space | Html.Script;

/** A parameter with such a name promises to show text as it is. */
const TEXT_NAME = /(text|title|label|name|message|^msg|placeholder|caption|description|query)$/i;
/** A field with such a name holds what somebody has typed. A capital starts the key of a translation. */
const TYPED_FIELD =
  /^(?![A-Z])\w*(?:[nN]ame|[tT]itle|[dD]escription|[cC]omment|subject|caption|author)$/;
const MARKUP_NAME = /html|markup|templ|tpl|content|^tag|class|icon|svg|css|style|children/i;

function fixesScheme(check: Check): boolean {
  if (check.via.some((step) => step === '.protocol' || step === '.scheme'))
    return check.is !== 'different';
  if (check.is === 'matched') return /^\^[(?:]*(?:http|\\?\/)/.test(check.pattern.source);
  return check.is === 'prefixed' && check.text !== HOLE;
}

export const xss = flowRule({
  id: 'xss',
  throughVictim: true,
  title: 'Cross-site scripting',
  description:
    'Input becomes part of a page as markup, so whoever supplies it runs script in the browser of ' +
    'whoever opens the page.',
  help: 'Escape the input for the place where it goes, or render it through a template that escapes.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-79',
  stride: 'Tampering',
  limits:
    'Attributes that are read from the page count only in a published package. The environments of templates are followed only in Python.',
  example: {
    buggy: `export const greet = (req, res) => res.send(\`<h1>Hello \${req.query.name}</h1>\`);`,
    fixed: `import escape from 'escape-html';

export const greet = (req, res) => res.send(\`<h1>Hello \${escape(req.query.name)}</h1>\`);`,
  },
  alsoFor: {
    python: {
      help: 'Escape the input with markupsafe.escape or format_html, or render it through a template that escapes.',
      example: flaskExample(
        'from markupsafe import escape',
        'f"<h1>Hello {request.args[\'name\']}</h1>"',
        'f"<h1>Hello {escape(request.args[\'name\'])}</h1>"',
      ),
    },
  },
  reaches: 'reaches a page as HTML',
  sinkNote: 'the browser reads this as markup',
  payloads: HTML_VECTORS.map(({ payload }) => payload),
  wording(state, payload) {
    if (!(state & IN_SCRIPT)) return undefined;
    return { payload: payload.replace(/^</, '</script><').replace(/^(["']) .*/, '$1-alert(1)-$1') };
  },
  isExposed: (r, sink) => isRendered(r, sink.within ?? sink),
  // A script that trusts its server's replies does so throughout, rightly or not.
  weigh: ({ program }, { sink, state, lead }) => ({
    failedAt:
      !(state & RAW) && lead.told?.story.source.input.startsWith('response')
        ? program.moduleOf(sink.node).base
        : undefined,
  }),
  moreSinks: echoedErrors,
  alsoHunt: huntErrorPages,
  policy: {
    kind: 'html',
    vectors: HTML_VECTORS,
    trustsTypes: true,
    initial(variety) {
      if (variety === 'url') return Html.Scheme;
      if (variety === 'raw' || variety === 'plugins') return Html.Tag | RAW;
      return (
        Html.Tag |
        (variety?.endsWith('response') ? RESPONSE : 0) |
        (variety === 'selector' ? SELECTOR : 0)
      );
    },
    concat(state, before) {
      if (before === '') return state;
      if (state & SELECTOR && !before.trimStart().startsWith('<')) return 0;
      state = (state & ~(SELECTOR | Html.Scheme)) | (before.includes('<') ? IN_MARKUP : 0);
      if (!isAlive(state)) return 0;
      const attacks = attacksAfter(before);
      if (attacks) return withVectors(state, attacks) | (openScript(before) ? IN_SCRIPT : 0);
      const quote = state & UNQUOTED ? quoteVector(openQuote(before)) : 0;
      return quote ? (state & ~UNQUOTED) | quote : state;
    },
    // A link that is joined from a list starts with its first part.
    listed: (state, first) => (state & Bit.Built && first !== '' ? state & ~Html.Scheme : state),
    fromStart: (state) => (state & Html.Scheme ? state | AT_START : state),
    takesOnlyText: (state) => (state & (RESPONSE | Bit.Text)) === RESPONSE,
    // An attribute's value in quotes of its own.
    quoted: (state) => (state & (Html.DoubleQuote | Html.SingleQuote | Html.Scheme) ? state : 0),
    effect(state, effect) {
      if (effect === 'json') {
        // A body that is nothing but JSON is not rendered, whatever its type.
        if (state & (RESPONSE | SELECTOR) && !(state & Bit.Built)) return 0;
        return state & ~(Html.Scheme | Html.Script);
      }
      if (effect === 'part' && state & AT_START) return state & ~AT_START;
      if (effect === 'parse-url' && !(state & Bit.Decoded)) return state | URL_PATH;
      return effect === 'part' || effect === 'query' || effect === 'replace'
        ? state | CUT_OUT
        : state;
    },
    check: (state, check, shared) => shared(fixesScheme(check) ? state & ~Html.Scheme : state),
    fromRemote(state, origin) {
      const { channel, record } = origin.row;
      if (!isCrossSite(origin) || !isText(state, origin)) return 0;
      const isWholeUrl =
        (channel === 'location' || channel === 'url') && !record && !(state & CUT_OUT);
      if (isWholeUrl && state & SELECTOR) return 0;
      if (/^(?:location|url)$/.test(channel) && !record && state & URL_PATH)
        state &= Html.SingleQuote | ~Bit.Vectors;
      if (isWholeUrl || /^(?:response|push|page|shown)$/.test(channel)) state &= ~Html.Scheme;
      switch (channel) {
        // A browser encodes these characters in every part of a link that it opens.
        case 'location':
          return record || state & (Bit.Decoded | (Bit.Vectors & ~(Html.DoubleQuote | Html.Space)))
            ? state
            : state & ~Bit.Unvetted;
        case 'response':
        case 'push': {
          const isMeant = origin.fields.some((field) => /html|saniti[sz]ed/i.test(field));
          if (isMeant || state & (RESPONSE | SELECTOR)) return 0;
          // A server that renders for jQuery usually escapes; one that serves React relies on React.
          const isTyped = state & IN_MARKUP && TYPED_FIELD.test(origin.fields.at(-1) ?? '');
          const isLikely =
            state & RAW || isTyped || (channel === 'push' && origin.fields.length > 0);
          return isLikely ? state : state & ~Bit.Unvetted;
        }
        case 'authored':
          return state & (RESPONSE | SELECTOR) ? 0 : state;
        // Text that is only put back, like a button's label, is the application's own.
        case 'shown':
          return state & IN_MARKUP && !(state & RESPONSE) ? state : 0;
        // A server has no page to read from.
        case 'page':
          return state & RESPONSE ? 0 : state;
        case 'option':
          return (state & (SELECTOR | IN_MARKUP)) !== 0 &&
            origin.fields.length > 0 &&
            !MARKUP_NAME.test(origin.fields.join())
            ? state
            : 0;
        default:
          return state;
      }
    },
    fromLibrary: (state, name) =>
      isAlive(state & ~Html.Scheme) &&
      ((state & (IN_MARKUP | RAW)) !== 0 || (TEXT_NAME.test(name) && !(state & SELECTOR))) &&
      !(state & RESPONSE) &&
      !MARKUP_NAME.test(name),
  },
});
