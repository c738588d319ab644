import { flowRule } from './flow-rule.js';
import { hasOwnAgent } from './shared/filtering-agents.js';
import { flaskExample } from './shared/flask-example.js';
import { sinksOf } from './shared/sinks.js';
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
    "A client with a filtering agent, or with a name look-up or a transport of the program's own, gives a hypothesis. So does a host whose address is looked up and tested first.",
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
  isExposed: (r, sink) => sink.row.variety !== undefined || !hasOwnAgent(r, sink),
  moreSinks: (r) =>
    sinksOf(r, 'request')
      .filter((sink) => sink.row.variety === undefined && hasOwnAgent(r, sink))
      .map((sink) => ({ ...sink, row: { ...sink.row, variety: 'own-transport' } })),
  policy: urlPolicy('request'),
});
