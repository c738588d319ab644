import type { Check } from '../checks/knowledge.js';
import { HOLE } from '../resolve/constants.js';
import { isCrossSite, isText } from '../taint/policy.js';
import { SAFE } from '../taint/state.js';
import { flowRule } from './flow-rule.js';
import { echoedErrors, reportErrorPages } from './shared/echoed-errors.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { HTML_VECTORS, attacksAfter, openScript } from './shared/html-context.js';
import { openQuote, quoteVector } from './shared/quoting.js';
import { isRendered, typesAt } from './shared/rendered.js';
import { writtenReplies } from './shared/written-replies.js';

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
    go: {
      help: 'Render the input through html/template as a plain string, or escape it with html.EscapeString. Convert to template.HTML only what a sanitizer such as bluemonday has cleaned, and give a reply that is no page its Content-Type.',
      example: goExample(
        ['fmt', 'html'],
        'fmt.Fprintf(w, "<h1>Hello %s</h1>", r.FormValue("name"))',
        'fmt.Fprintf(w, "<h1>Hello %s</h1>", html.EscapeString(r.FormValue("name")))',
      ),
    },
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
  wording(state, payload) {
    if (state.has('detected')) return { payload: '<script>alert(1)</script>' };
    if (!state.has('inScript')) return undefined;
    return { payload: payload.replace(/^</, '</script><').replace(/^(["']) .*/, '$1-alert(1)-$1') };
  },
  varietyOf: (r, { row, site }) =>
    row.variety === 'detected-response' && typesAt(r, site).length > 0 ? 'response' : row.variety,
  isExposed: (r, sink) => isRendered(r, sink.within ?? sink),
  // A script that trusts its server's replies does so throughout, rightly or not.
  weigh: ({ program }, { sink, state, lead }) => ({
    failedAt:
      !state.has('raw') && lead.told?.story.source.input.startsWith('response')
        ? program.moduleOf(sink.node).base
        : undefined,
  }),
  moreSinks: (r) => [...echoedErrors(r), ...writtenReplies(r)],
  alsoRun: reportErrorPages,
  policy: {
    kind: 'html',
    vectors: HTML_VECTORS,
    facts: {
      response: 'The sink sends text as HTML, but a record as JSON.',
      cssSelector: 'It reads text as HTML only if it starts with `<`, and else as a CSS selector.',
      detected: 'The reply has no type, and is HTML only if its text starts with a tag.',
      inMarkup: 'Markup is written around the value.',
      cutOut: 'The value is cut out of a longer text, so it may start with anything.',
      raw: "The sink is a framework's one way round its own escaping.",
      inScript: 'The value is inside a `<script>`.',
      urlPath: 'It is the path of a parsed URL, which is encoded if that URL is of the web.',
      atStart: 'It is the start of the text that the next step cuts it from.',
    },
    trustsTypes: true,
    initial(variety) {
      if (variety === 'url') return ['scheme'];
      if (variety === 'attributes') return ['space', 'raw'];
      if (variety === 'script') return ['script', 'tag', 'inScript', 'raw'];
      if (variety === 'detected-response') return ['tag', 'response', 'detected'];
      if (variety === 'raw' || variety === 'plugins') return ['tag', 'raw'];
      if (variety === 'selector') return ['tag', 'cssSelector'];
      return ['tag', variety?.endsWith('response') && 'response'];
    },
    concat(state, before) {
      if (before === '') return state;
      if (state.has('cssSelector') && !before.trimStart().startsWith('<')) return SAFE;
      if (state.has('detected') && /^\s*[^<\s\0]/.test(before)) return SAFE;
      if (state.has('detected') && before.startsWith(HOLE)) state = state.inDoubt();
      state = state
        .without('cssSelector', 'detected', 'scheme')
        .with(before.includes('<') && 'inMarkup');
      if (!state.isOpen) return SAFE;
      const attacks = attacksAfter(before);
      if (attacks) return state.openTo(...attacks).with(openScript(before) && 'inScript');
      const quote = state.hasAny('space', 'script') && quoteVector(openQuote(before));
      return quote ? state.without('space', 'script').with(quote) : state;
    },
    // A link that is joined from a list starts with its first part.
    listed: (state, first) =>
      state.has('built') && first !== '' ? state.without('scheme') : state,
    fromStart: (state) => (state.has('scheme') ? state.with('atStart') : state),
    takesOnlyText: (state) => state.has('response') && !state.has('text'),
    // An attribute's value in quotes of its own.
    quoted: (state) => (state.hasAny('doubleQuote', 'singleQuote', 'scheme') ? state : SAFE),
    effect(state, effect) {
      if (effect === 'json') {
        // A body that is nothing but JSON is not rendered, whatever its type.
        if (state.hasAny('response', 'cssSelector') && !state.has('built')) return SAFE;
        return state.without('scheme', 'script');
      }
      if (effect === 'join' && state.has('detected')) return state.inDoubt();
      if (effect === 'part' && state.has('atStart')) return state.without('atStart');
      if (effect === 'parse-url' && !state.has('decoded')) return state.with('urlPath');
      return effect === 'part' || effect === 'query' || effect === 'replace'
        ? state.with('cutOut')
        : state;
    },
    check: (state, check, shared) => shared(fixesScheme(check) ? state.without('scheme') : state),
    fromRemote(state, origin) {
      const { channel, record } = origin.row;
      if (!isCrossSite(origin) || !isText(state, origin)) return SAFE;
      const isWholeUrl =
        (channel === 'location' || channel === 'url') && !record && !state.has('cutOut');
      if (isWholeUrl && state.has('cssSelector')) return SAFE;
      if (/^(?:location|url)$/.test(channel) && !record && state.has('urlPath'))
        state = state.keepOnly('singleQuote');
      if (isWholeUrl || /^(?:response|push|page|shown)$/.test(channel))
        state = state.without('scheme');
      switch (channel) {
        // A browser encodes these characters in every part of a link that it opens.
        case 'location':
          return record ||
            state.hasAny('decoded', 'tag', 'singleQuote', 'scheme', 'script', 'entity')
            ? state
            : state.inDoubt();
        case 'response':
        case 'push': {
          const isMeant = origin.fields.some((field) => /html|saniti[sz]ed/i.test(field));
          if (isMeant || state.hasAny('response', 'cssSelector')) return SAFE;
          // A server that renders for jQuery usually escapes; one that serves React relies on React.
          const isTyped = state.has('inMarkup') && TYPED_FIELD.test(origin.fields.at(-1) ?? '');
          const isLikely =
            state.has('raw') || isTyped || (channel === 'push' && origin.fields.length > 0);
          return isLikely ? state : state.inDoubt();
        }
        case 'authored':
          return state.hasAny('response', 'cssSelector') ? SAFE : state;
        // Text that is only put back, like a button's label, is the application's own.
        case 'shown':
          return state.has('inMarkup') && !state.has('response') ? state : SAFE;
        // A server has no page to read from.
        case 'page':
          return state.has('response') ? SAFE : state;
        case 'option':
          return state.hasAny('cssSelector', 'inMarkup') &&
            origin.fields.length > 0 &&
            !MARKUP_NAME.test(origin.fields.join())
            ? state
            : SAFE;
        default:
          return state;
      }
    },
    fromLibrary: (state, name) =>
      state.without('scheme').isOpen &&
      (state.hasAny('inMarkup', 'raw') || (TEXT_NAME.test(name) && !state.has('cssSelector'))) &&
      !state.has('response') &&
      !MARKUP_NAME.test(name),
  },
});
