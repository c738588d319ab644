import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Lapse } from '../../access/lapses.js';
import { callsParameter } from '../../access/targets.js';
import { Refusals } from '../../access/typed/refusals.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { MultiMap } from '../../program/multi-map.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { ginExample } from './go-examples.js';
import { lateGuards } from './late-guards.js';
import { lateUses } from './late-uses.js';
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
  unaborted: {
    fault: 'answers the request, and does not abort it, so the handler still runs',
    note: 'no Abort follows the refusal',
    other: 'Gin goes on when this middleware returns',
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

/** The replies and the results of checks that stop nothing, in the functions that a framework runs. */
function openRefusals(cx: RuleContext): { lapse: Lapse; entrances: Entrance[] }[] {
  const { r } = cx;
  const routes = new MultiMap<number, Entrance>();
  for (const entrance of r.entrances.all) {
    const functions = [entrance.handler, ...entrance.chain.flatMap((stage) => stage.functions)];
    for (const fn of new Set(functions)) if (fn !== NONE) routes.add(fn, entrance);
  }
  if (r.entrances.all.length === 0) return [];
  const refusals = new Refusals(r, cx.stores.operations);
  return [...routes.entries()].flatMap(([fn, entrances]) => {
    const [context, other] = r.program.arguments(fn);
    const isOfGin =
      context !== undefined &&
      other === undefined &&
      r.isA(context, 'GinContext') &&
      r.program.returns(fn).every((value) => r.program.is(value, Op.Literal, 'null')) &&
      !r.bodies.of(fn).some((at) => r.program.isCall(at) && callsParameter(r, at));
    const isMiddleware = isOfGin && entrances.every(({ handler }) => handler !== fn);
    return refusals
      .lapsesOf(fn, isMiddleware)
      .map((lapse) => ({ lapse, entrances: [...entrances] }));
  });
}

const routes = (abort: string): string => `r.Use(signedIn, func(c *gin.Context) {
	if !c.MustGet("user").(User).IsAdmin {
		c.${abort}(403, gin.H{"error": "not allowed"})
		return
	}
})
r.DELETE("/users/:id", func(c *gin.Context) { db.Delete(&User{}, "id = ?", c.Param("id")) })`;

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
    'A check whose promise is tested, or whose coroutine is dropped, is reported by `missing-await`, as CWE-863. In Go, a denial that stops nothing and a `Use` that guards no route are findings.',
  example: {
    buggy: remove('canDelete(req.user);'),
    fixed: remove('if (!canDelete(req.user)) return res.sendStatus(403);'),
  },
  alsoFor: {
    go: {
      help: 'Return after a refusal, and in a Gin middleware call `Abort` too. Test what a check gives, and call `Use` before the routes are added.',
      example: ginExample(routes, 'JSON', 'AbortWithStatusJSON'),
    },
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
    const { hasPythonObjects, isTyped } = cx.r.language;
    // A denial that stops nothing is a fault whoever is meant to get in.
    const certain = { ...ineffectiveAccessCheck, unproven: false };
    for (const { lapse, entrances } of isTyped ? openRefusals(cx) : [])
      for (const lead of leadOfLapse(cx, lapse, entrances))
        cx.report(lead, lapse.is === 'unused' ? undefined : certain);
    for (const lead of isTyped ? lateUses(cx) : []) cx.report(lead, certain);
    for (const { lapse, entrances } of cx.siblings.lapses.values()) {
      if (lapse.is === 'promise' || (lapse.is === 'unawaited' && hasPythonObjects)) continue;
      for (const lead of leadOfLapse(cx, lapse, entrances)) cx.report(lead);
    }
    for (const lead of isTyped ? [] : lateGuards(cx)) cx.report(lead);
  },
};
