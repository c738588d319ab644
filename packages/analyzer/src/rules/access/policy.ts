import { NONE } from '@bug-hunter/code-index/internal';
import type { AccessPolicy } from '@bug-hunter/contracts/internal';
import { BY_EXPOSURE, groupBy, statedAccess } from '@bug-hunter/contracts/internal';
import { matchesPattern, mayMatchPattern } from '@bug-hunter/contracts/internal';
import { refOf, titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { ginExample } from './go-examples.js';
import { headOf } from './telling.js';

/** How an entry point differs from what the team has stated. */
interface Breach {
  entrance: Entrance;
  /** Completes "The access policy …". */
  demand: string;
  question: string | undefined;
}

/** Whether the config's `access.public` lists it. */
export function isPublicOnPurpose(cx: RuleContext, entrance: Entrance): boolean {
  return statedAccess(refOf(entrance), cx.access)?.access === 'public';
}

/** The policy's patterns that match an entry point, be it in scope or not. */
export function matchedPatterns({ r, access }: RuleContext): string[] {
  const patterns = [...(access.public ?? []), ...(access.role ?? [])];
  const routes = patterns.length === 0 ? [] : r.entrances.all.map(refOf);
  return patterns.filter((pattern) =>
    routes.some((route) => matchesPattern(route, pattern) || mayMatchPattern(route, pattern)),
  );
}

function breachOf(entrance: Entrance, policy: AccessPolicy): Breach[] {
  const { access, kind } = entrance;
  const route = refOf(entrance);
  const stated = statedAccess(route, policy);
  if (access === 'role' || kind === 'job' || stated?.access === 'public') return [];
  const perhaps = (patterns: readonly string[] = []): string | undefined =>
    patterns.find((pattern) => mayMatchPattern(route, pattern));
  const breach = (demand: string, ifUnknown: string, unsure: string | undefined): Breach[] => {
    const ofPath = unsure && `Does its whole path match "${unsure}"? A part of it is not known.`;
    return [{ entrance, demand, question: access === 'unknown' ? ifUnknown : ofPath }];
  };
  const forRole = (pattern: string, unsure?: string): Breach[] =>
    breach(`asks for a role at "${pattern}"`, 'Does it refuse a user who has no role?', unsure);
  if (stated) return forRole(stated.pattern);
  if (policy.public && access !== 'user') {
    const question = 'Does it refuse a caller who is not signed in?';
    return breach('does not list it as public', question, perhaps(policy.public));
  }
  const pattern = perhaps(policy.role);
  return pattern === undefined ? [] : forRole(pattern, pattern);
}

const STATES = {
  public: 'is public',
  user: 'is open to every signed-in user',
  unknown: 'may be open',
  role: 'needs a role',
} as const;

function report(cx: RuleContext, node: number, breaches: readonly Breach[]): void {
  const rank = ({ entrance, question }: Breach): number =>
    BY_EXPOSURE.indexOf(entrance.access) + (question ? BY_EXPOSURE.length : 0);
  const [first, ...others] = breaches.toSorted((a, b) => rank(a) - rank(b));
  if (!first) return;
  const { entrance, demand, question } = first;
  const { access, check } = entrance;
  const alike = others.filter((one) => !one.question === !question);
  const anchor = headOf(cx, node, entrance);
  const caller = access === 'user' ? 'As any signed-in user' : 'With no session or key';
  const rule = access === 'user' ? { ...accessPolicy, cwe: 'CWE-862' } : accessPolicy;
  const lead: Lead = {
    node,
    anchor,
    trace: [...(check ? [cx.locator.step('step', check.node, check.note)] : []), anchor],
    claim: `${titleOf(entrance)} ${STATES[access]}, but the access policy ${demand}.`,
    trigger: `${caller}, ${titleOf(entrance)}`,
    tier: 'shown',
    entrances: [first, ...alike].map((one) => one.entrance),
    reach: access,
    questions: question ? [question] : [],
  };
  cx.report(lead, rule);
}

const express = (guard: string): string => `const express = require('express');
const app = express();
const admin = (req, res, next) => (req.user?.isAdmin ? next() : res.sendStatus(403));
app.get('/health', (req, res) => res.send('ok'));
app.get('/admin/stats', ${guard}(req, res) => res.json(process.memoryUsage()));`;

const flask = (guard: string): string => `from flask import Flask
from flask_login import login_required

app = Flask(__name__)

@app.get('/health')
def health():
    return 'ok'

@app.get('/reports')
${guard}def reports():
    return {'open': 3}`;

const gin = (guard: string): string => `r.GET("/health", func(c *gin.Context) { c.Status(200) })
r.GET("/reports", ${guard}func(c *gin.Context) { c.JSON(200, gin.H{"open": 3}) })`;

export const accessPolicy: Rule = {
  id: 'access-policy',
  title: 'A route breaks the access policy',
  description:
    'A route is more open than `access` in the config file allows: it is public and `public` ' +
    'does not list it (CWE-306), or `role` lists it and any signed-in user may call it (CWE-862).',
  help: 'Put the check before the handler. If the route is meant to be open, change `access` in the config.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-306',
  stride: 'ElevationOfPrivilege',
  limits:
    'It is silent with no policy, and for jobs. Any role or permission satisfies `role`. A route whose access is `unknown`, or whose path is known only in part and may match, is a hypothesis. A check in a gateway is not seen.',
  example: {
    access: { public: ['/health'], role: ['/admin/*'] },
    buggy: express(''),
    fixed: express('admin, '),
  },
  alsoFor: {
    go: {
      help: 'Put a middleware that checks the caller before the handler. If the route is meant to be open, change `access` in the config.',
      example: { ...ginExample(gin, '', 'signedIn, '), access: { public: ['/health'] } },
    },
    python: {
      help: 'Give the view a decorator, a mixin or a dependency that checks the caller. If it is meant to be open, change `access` in the config.',
      example: {
        file: 'app.py',
        access: { public: ['/health'] },
        buggy: flask(''),
        fixed: flask('@login_required\n'),
      },
    },
  },
  run(cx) {
    if (!cx.access.public && !cx.access.role) return;
    const { all } = cx.r.entrances;
    const bySite = groupBy(all, ({ site }) => site);
    // A helper that adds many routes says nothing of any one of them.
    const placeOf = ({ entrance: { site, start } }: Breach): number =>
      site !== NONE &&
      cx.inScope(cx.locator.file(site)) &&
      bySite.get(site)?.every((other) => other.start === start)
        ? site
        : start;
    const breaches = all.flatMap((entrance) => breachOf(entrance, cx.access));
    for (const [node, here] of groupBy(breaches, placeOf)) report(cx, node, here);
  },
};
