import { onlyText } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { inQuotes, unescaped } from './shared/quoting.js';

export const xpathInjection = flowRule({
  id: 'xpath-injection',
  title: 'XPath injection',
  description:
    'Input becomes part of an XPath expression, so whoever supplies it can select other parts of ' +
    'the document, or get past a test in it.',
  help: 'Keep the expression fixed, and pass the input as a variable or compare it in code.',
  severity: 'Medium',
  category: 'security',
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
  payloads: ['//*', "' or '1'='1", '" or "1"="1'],
  policy: {
    kind: 'xpath',
    vectors: [unescaped('/'), unescaped("'"), unescaped('"')],
    initial: () => 1,
    concat: inQuotes,
    fromRemote: onlyText,
  },
});
