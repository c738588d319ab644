import { Op } from '@bug-hunter/code-index/internal';
import { isOfHost } from '../checks/knowledge.js';
import type { Lead } from '../evidence/lead.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { SESSION } from '../stores/tables.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { reportOwnCookies } from './shared/own-cookies.js';
import { fitUrl, urlPolicy } from './shared/url-policy.js';
import { pastUserName } from './shared/user-names.js';

const OF_HEADER = /0=location|\{Location,location\}/;
const MADE = /^(?:HTTP_)?(?:20[12](?:_|$)|CREATED$|ACCEPTED$|Status(?:Created|Accepted)$)/;
const MOVED =
  /^(?:HTTP_)?(?:30\d(?:_|$)|MOVED_|FOUND$|SEE_OTHER$|\w+_REDIRECT$|Status(?:Moved|Found|SeeOther|\w+Redirect))/;

/** Whether a `Location` header names what a request has made, in a reply that no browser follows. */
function namesCreated({ program, bodies }: Resolution, { site, row }: Sink): boolean {
  const isSetter = program.isCall(site) && /^[lL]ocation$/.test(program.spelling(site));
  if (!isSetter && !OF_HEADER.test(row.route)) return false;
  const texts = [...bodies.of(program.owner(site))]
    .filter((at) => program.op(at) === Op.Number || program.op(at) === Op.Member)
    .map((at) => program.text(at));
  return texts.some((text) => MADE.test(text)) && !texts.some((text) => MOVED.test(text));
}

/** Whether another request has left the target. Where all calls are known, its route shows that. */
function isSaved({ language, entrances }: Resolution, sink: Sink, { saved, told }: Lead): boolean {
  if (saved) return saved.record !== SESSION;
  const setting = language.isTyped && told ? [...entrances.reaching(told.story.readAt)] : [];
  return setting.length > 0 && !setting.some((route) => entrances.reaching(sink.site).has(route));
}

export const openRedirect = flowRule({
  id: 'open-redirect',
  isFixedAtInput: true,
  throughVictim: true,
  title: 'Open redirect',
  description:
    'Input starts the target of a redirect, so a link to this site can send its reader to any ' +
    'other. A leading slash is no defence: `//host` names another site.',
  help: 'Redirect to a fixed prefix such as /app/, or parse the target and compare its origin with your own.',
  severity: 'Medium',
  cwe: 'CWE-601',
  stride: 'Spoofing',
  limits:
    'A backslash counts as a slash, except in Python, whose frameworks encode it. A cookie counts only if the application fills it from a link.',
  example: {
    buggy: `export const leave = (req, res) => res.redirect(req.query.next);`,
    fixed: `export const leave = (req, res) => res.redirect(\`/app/\${req.query.next}\`);`,
  },
  alsoFor: {
    go: {
      help: 'Redirect to a fixed prefix such as /app/, or accept only a target that starts with one slash and has no backslash. IsAbs lets //host pass, and an empty Host lets /\\host pass.',
      example: goExample(
        [],
        'http.Redirect(w, r, r.FormValue("next"), http.StatusFound)',
        'http.Redirect(w, r, "/app/?page="+r.FormValue("next"), http.StatusFound)',
      ),
    },
    python: {
      help: 'Redirect to a fixed prefix such as /app/, or pick the target from a fixed list. Django has url_has_allowed_host_and_scheme to check one.',
      example: flaskExample(
        'from flask import redirect',
        "redirect(request.args['next'])",
        "redirect('/app/' + request.args['next'])",
      ),
    },
  },
  reaches: 'chooses the target of a redirect',
  sinkNote: 'the browser is sent here',
  weigh: (r, { sink, lead }) => ({
    question: isSaved(r, sink, lead)
      ? 'Is it the purpose of this route to lead to an address that a user has saved?'
      : undefined,
  }),
  isExposed: (r, sink) => !namesCreated(r, sink),
  varietyOf: ({ language }, { row }) =>
    row.variety ??
    (language.encodesRedirects ? 'encoded' : language.parsesUrlsStrictly ? 'strict' : undefined),
  fit: fitUrl,
  wording(state) {
    if (state.has('pathOnly')) return { payload: '/.//evil.example' };
    // It is a path to the parser, and so survives being cut down to one.
    if (state.has('strict') && state.has('cutOut') && state.has('disguised'))
      return { payload: '/\\evil.example' };
    return state.has('encoded') && state.has('disguised')
      ? { payload: 'https:evil.example' }
      : undefined;
  },
  // Python's parser finds a host after two slashes, but none after four.
  pastChecks: (r, _, checks, payload) =>
    pastUserName(r, checks, payload) ??
    (r.language.encodesRedirects && payload.startsWith('//') && checks.some(isOfHost)
      ? { payload: `//${payload}` }
      : undefined),
  alsoRun: reportOwnCookies,
  policy: urlPolicy('redirect', 'https://evil.example/'),
});
