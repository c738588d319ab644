import type { Lapse } from '../../access/lapses.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { lateGuards } from './late-guards.js';
import { requestTo } from './telling.js';

const WORDS: Readonly<Record<Lapse['is'], { fault: string; note: string; other: string }>> = {
  promise: {
    fault: 'is not awaited, and its promise is always truthy',
    note: 'its promise is tested',
    other: 'this function is async',
  },
  unawaited: {
    fault: 'is not awaited, so the request goes on before it can throw',
    note: 'nothing waits for it',
    other: 'this function is async',
  },
  unused: {
    fault: 'gives an answer that nothing reads',
    note: 'its answer is dropped',
    other: 'this function answers, and does not throw',
  },
  answers: {
    fault: 'answers the request, and lets it go on',
    note: 'no return follows the refusal',
    other: 'this still runs',
  },
};

/** The lead for a check that cannot refuse, with the routes that rely on it. */
export function leadOfLapse(
  { locator }: RuleContext,
  { is, node, other }: Lapse,
  entrances: readonly Entrance[],
): Lead[] {
  const [first] = entrances;
  if (!first) return [];
  const words = WORDS[is];
  const anchor = locator.step(is === 'answers' ? 'source' : 'sink', node, words.note);
  const beside = locator.step(is === 'answers' ? 'sink' : 'source', other, words.other);
  return [
    {
      node,
      anchor,
      trace: is === 'answers' ? [anchor, beside] : [beside, anchor],
      claim: `The access check \`${locator.quote(node)}\` of ${titleOf(first)} ${words.fault}.`,
      trigger: `${requestTo(first)} as a caller whom the check should refuse`,
      tier: 'shown',
      entrances,
    },
  ];
}

const remove = (check: string): string => `import express from 'express';

const app = express();
const canDelete = (user) => user.role === 'admin';
app.delete('/notes/:id', (req, res) => {
  ${check}
  res.json(app.locals.notes.delete(req.params.id));
});`;

const report = (decorators: string): string => `from flask import Flask
from flask_login import login_required

app = Flask(__name__)

${decorators}
def report():
    return {'open': 3}`;

export const ineffectiveAccessCheck: Rule = {
  id: 'ineffective-access-check',
  title: 'A check that cannot refuse',
  description:
    'A route makes an access check that cannot stop the request: its answer is dropped, it is not ' +
    'awaited, it answers and falls through, or its decorator or middleware comes too late.',
  help: 'Await the check, act on its answer and return after a refusal. Put a middleware before the handler.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-863',
  unproven: true,
  stride: 'ElevationOfPrivilege',
  limits:
    'A check whose promise is tested, or whose coroutine is dropped, is reported by `missing-await`, as CWE-863.',
  example: {
    buggy: remove('canDelete(req.user);'),
    fixed: remove('if (!canDelete(req.user)) return res.sendStatus(403);'),
  },
  alsoFor: {
    python: {
      help: 'Return the refusal, act on the answer of the check, and put its decorator below the one that adds the route.',
      example: {
        file: 'app.py',
        buggy: report("@login_required\n@app.get('/report')"),
        fixed: report("@app.get('/report')\n@login_required"),
      },
    },
  },
  run(cx) {
    const { hasPythonObjects } = cx.r.language;
    for (const { lapse, entrances } of cx.siblings.lapses.values()) {
      if (lapse.is === 'promise' || (lapse.is === 'unawaited' && hasPythonObjects)) continue;
      for (const lead of leadOfLapse(cx, lapse, entrances)) cx.report(lead);
    }
    for (const lead of lateGuards(cx)) cx.report(lead);
  },
};
