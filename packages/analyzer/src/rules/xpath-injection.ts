import { sink } from '../models/rows.js';
import { onlyText } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { openQuote, quoteVector, unescaped } from './shared/quoting.js';

export const xpathInjection = flowRule({
  id: 'xpath-injection',
  title: 'XPath injection',
  description:
    'Input becomes part of an XPath expression, so whoever supplies it can select other parts of ' +
    'the document, or get past a test in it.',
  help: 'Keep the expression fixed, and pass the input as a variable or compare it in code.',
  severity: 'Medium',
  cwe: 'CWE-643',
  stride: 'InfoDisclosure',
  limits: 'Only remote input counts, and the document is taken to hold something private.',
  example: {
    buggy: `import { select } from 'xpath';

export const find = (req, res) => res.json(select(\`//user[@name='\${req.query.name}']\`, users));`,
    fixed: `import { select } from 'xpath';

export const find = (req, res) => res.json(select('//user', users).filter((user) => user.getAttribute('name') === req.query.name));`,
  },
  alsoFor: {
    python: {
      help: 'Keep the expression fixed, and pass the input as a variable or compare it in code.',
      example: flaskExample(
        'from store import users',
        `users.xpath("//user[@name='%s']/@mail" % request.args['name'])`,
        `users.xpath('//user[@name=$name]/@mail', name=request.args['name'])`,
      ),
    },
  },
  reaches: 'reaches an XPath expression',
  sinkNote: 'its punctuation is read as XPath',
  models: {
    javascript: [
      sink('xpath', '[libxmljs|libxmljs2].{parseXml,parseXmlString,parseXmlAsync}().{get,find}(0)'),
      sink('xpath', '[xpath].{select,select1,evaluate}(0)'),
      sink('xpath', '[xpath].useNamespaces()(0)'),
    ],
    python: [
      sink('xpath', '#XmlElement.{find,findall,findtext,iterfind}(0)'),
      sink('xpath', '*.xpath(0)'),
      sink('xpath', '#Lxml.XPath(0)'),
    ],
  },
  policy: {
    kind: 'xpath',
    // It is safe once the character of each open vector is refused or escaped.
    vectors: {
      step: unescaped('/', '//*'),
      singleQuote: unescaped("'", "' or '1'='1"),
      doubleQuote: unescaped('"', '" or "1"="1'),
    },
    // Inside a string, only its own quote gets an attack out.
    concat(state, before) {
      const quote = quoteVector(openQuote(before));
      return quote ? state.openTo(quote) : state;
    },
    fromRemote: onlyText,
  },
});
