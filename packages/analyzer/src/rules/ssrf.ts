import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { urlPayloads, urlPolicy } from './shared/url-policy.js';

export const ssrf = flowRule({
  id: 'ssrf',
  isFixedAtInput: true,
  title: 'Server-side request forgery',
  description:
    'Input chooses the host of a request that the server makes, so whoever supplies it reaches ' +
    'services that only the server can see.',
  help: 'Parse the URL and compare its host with a fixed list, or put the input after a fixed host and a slash.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-918',
  stride: 'InfoDisclosure',
  limits:
    "A filtering agent of a JavaScript client is not seen. A Python client with a transport of the program's own gives a hypothesis.",
  example: {
    buggy: `export const preview = (req, res) => fetch(req.query.url);`,
    fixed: `export const preview = (req, res) => fetch(\`https://cdn.example.com/\${req.query.name}\`);`,
  },
  alsoFor: {
    python: {
      help: 'Parse the URL and compare its host with a fixed list, or put the input after a fixed host and a slash.',
      example: flaskExample(
        'import requests',
        "requests.get(request.args['url']).json()",
        'requests.get(f"https://cdn.example.com/{request.args[\'name\']}").json()',
      ),
    },
  },
  reaches: 'chooses the host of a request',
  sinkNote: 'the server sends a request here',
  payloads: urlPayloads('http://localhost:8080/admin'),
  varietyQuestions: {
    'own-transport': "Does the client's own transport refuse private addresses?",
  },
  policy: urlPolicy('request'),
});
