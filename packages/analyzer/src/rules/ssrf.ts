import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { urlPolicy } from './shared/url-policy.js';

export const ssrf = flowRule({
  id: 'ssrf',
  title: 'Server-side request forgery',
  description:
    'Input chooses the host of a request that the server makes, so whoever supplies it reaches ' +
    'services that only the server can see.',
  help: 'Parse the URL and compare its host with a fixed list, or put the input after a fixed host and a slash.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-918',
  stride: 'InfoDisclosure',
  limits: 'A check that the HTTP client itself makes, such as a filtering agent, is not seen.',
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
  payloads: ['http://localhost:8080/admin'],
  policy: urlPolicy('request'),
});
