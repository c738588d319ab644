import { Op } from '@bug-hunter/code-index/internal';
import { screenOf } from '../checks/screens.js';
import type { Resolution } from '../resolve/resolution.js';
import { flowRule, type Found } from './flow-rule.js';
import { reportLoadedPages } from './loaded-pages.js';
import { mayPinAddress, pastBlockList } from './shared/block-lists.js';
import { isBlind } from './shared/blind-requests.js';
import { hasOwnAgent } from './shared/filtering-agents.js';
import { hasOwnDialer } from './shared/filtering-dialers.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { isOfOperator, isSignedIn } from './shared/operators.js';
import { isRelayed } from './shared/relayed-replies.js';
import { fitUrl, namesService, urlPolicy, type UrlName } from './shared/url-policy.js';
import { pastUserName } from './shared/user-names.js';

/** Whether the node's file uses what only a browser has. */
function isOfPage({ program }: Resolution, node: number): boolean {
  return program
    .nodes(Op.Global)
    .filter((at) => /^(?:window|document)$/.test(program.text(at)))
    .some((at) => program.moduleOf(at) === program.moduleOf(node));
}

function questionOn(
  r: Resolution,
  { sink, state, lead, checks }: Found<UrlName>,
): string | undefined {
  // A parameter's declared type matches the plain client's row as well.
  const hasOwnTransport = r.library.sinks
    .get('request')
    .some(({ site, row }) => site === sink.site && row.variety === 'own-transport');
  if (hasOwnTransport || hasOwnAgent(r, sink) || hasOwnDialer(r, sink))
    return "Does the client's own transport refuse private addresses?";
  if (!lead.entrances?.length && isOfPage(r, sink.node))
    return 'Does this code run on a server, and not only in a browser?';
  if (r.language.isTyped && sink.row.variety === 'host') {
    if (screenOf(r, r.program.owner(sink.node)))
      return 'Is the connection made to the address that was checked, and to no other?';
    if (state.has('userInfo')) return 'Can the input choose more than the port?';
  }
  const screens = checks.filter((check) => check.is === 'screened');
  if (screens.some(({ isResolved }) => isResolved) && mayPinAddress(r, sink))
    return 'Is the request sent to the address that was checked, and to no other?';
  // A block-list shows that private services are meant to be out of reach.
  if (screens.length === 0 && namesService(state) && isSignedIn(r, lead) && !isRelayed(r, sink))
    return 'The caller is signed in, and names a service to connect to. Should they be kept from naming a private one?';
  if (screens.length === 0 && isOfOperator(r, lead))
    return 'Only those who run the server choose this address. Should they be kept from naming a private one?';
  return undefined;
}

export const ssrf = flowRule({
  id: 'ssrf',
  isFixedAtInput: true,
  title: 'Server-side request forgery',
  description:
    'Input chooses the host of a request that the server makes, so whoever supplies it reaches ' +
    'services that only the server can see.',
  help: 'Parse the URL and compare its host with a fixed list, or put the input after a fixed host and a slash.',
  severity: 'High',
  cwe: 'CWE-918',
  stride: 'InfoDisclosure',
  limits:
    "A client with a filtering agent, or with a name look-up or a transport of the program's own, gives a hypothesis. So does the address of a service that a signed-in user connects, unless a block-list guards it or, in Go, its reply is handed on unparsed. A request whose reply is not read is Medium.",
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
    go: {
      help: 'Parse the URL and compare its host with a fixed list, or dial through a net.Dialer whose Control refuses private addresses.',
      example: goExample(
        [],
        'http.Get(r.FormValue("url"))',
        'http.Get("https://cdn.example.com/" + r.FormValue("name"))',
      ),
    },
  },
  reaches: 'chooses the host of a request',
  sinkNote: 'the server sends a request here',
  // A parsed URL is a sink as a whole, and by its host only where the code writes that.
  isExposed: (r, { node, steps: [field] }) =>
    field === undefined || !r.isA(node, 'Url') || r.constants.fieldValues(node, field).length > 0,
  fit: fitUrl,
  pastChecks: (r, sink, checks, payload) =>
    pastUserName(r, checks, payload) ?? pastBlockList(r, sink, checks, payload),
  weigh: (r, found) => ({
    question: questionOn(r, found),
    severity: isBlind(r, found.sink) ? 'Medium' : undefined,
  }),
  alsoRun: reportLoadedPages,
  policy: urlPolicy('request', 'http://localhost:8080/admin'),
});
