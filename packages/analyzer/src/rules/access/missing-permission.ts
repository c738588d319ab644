import { NONE } from '@bug-hunter/code-index/internal';
import { hasOwnGate, type Conduct } from '../../access/conduct.js';
import { Names } from '../../access/names.js';
import { Rank } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { ginExample } from './go-examples.js';
import { ofArea, ofRecord, ofStore } from './permission-evidence.js';
import { bestOfEach, deedOf, leadOfRoute, requestTo, strongest } from './telling.js';

function leadOf(cx: RuleContext, conduct: Conduct): Lead[] {
  const { entrance, main: touch, isCut, takesSecret } = conduct;
  // Whose records an id of a user may name is for `unchecked-owner` to say.
  const namesUser = touch?.keys.some(
    ({ input, names = '' }) => input && names !== touch.operation.id && Names.person.test(names),
  );
  if (namesUser || entrance.access === 'unknown' || entrance.handler === NONE) return [];
  const { witnesses, isStrong } = strongest([
    ofStore(cx.siblings, conduct),
    ofArea(cx.siblings, conduct),
    ofRecord(cx.siblings, conduct),
  ]);
  if (witnesses.length === 0) return [];
  const isSure = isStrong && !isCut && !takesSecret && !hasOwnGate(conduct, witnesses);
  const title = titleOf(entrance);
  const lead = leadOfRoute(cx, entrance, touch, {
    source: { node: entrance.start, note: `any signed-in user may call ${title}` },
    lack: 'for a caller with no role',
    claim: `${title} ${deedOf(conduct)} for any signed-in user, where routes like it ask for a role or a permission.`,
    trigger: requestTo(entrance),
    witnesses,
    question: isSure ? undefined : `Is every signed-in user meant to call ${title}?`,
  });
  return [lead];
}

const plans = (guard: string): string => `import { PrismaClient } from '@prisma/client';
import express from 'express';

const { plan } = new PrismaClient();
const app = express();
const admin = (req, res, next) => (req.user.isAdmin ? next() : res.sendStatus(403));
app.use((req, res, next) => (req.user ? next() : res.sendStatus(401)));
app.post('/plans', admin, async (req, res) => res.json(await plan.create({ data: {} })));
app.delete('/plans', admin, async (req, res) => res.json(await plan.deleteMany()));
app.delete('/plans/:id', ${guard}async (req, res) => {
  res.json(await plan.delete({ where: { id: req.params.id } }));
});`;

const views = (guard: string): string => `from flask import Flask
from flask_security import auth_required, roles_required
from models import Plan

app = Flask(__name__)

@app.post('/plans/<int:plan_id>/close')
@roles_required('admin')
def close(plan_id):
    return str(Plan.query.filter_by(id=plan_id).update({'is_open': False}))

@app.post('/plans/<int:plan_id>/open')
@roles_required('admin')
def reopen(plan_id):
    return str(Plan.query.filter_by(id=plan_id).update({'is_open': True}))

@app.delete('/plans/<int:plan_id>')
@${guard}
def remove(plan_id):
    return str(Plan.query.filter_by(id=plan_id).delete())`;

const routes = (guard: string): string => `r.Use(signedIn)
r.POST("/notes", admin, func(c *gin.Context) {
	db.Create(&Note{Text: c.PostForm("text")})
})
r.PUT("/notes/:id", admin, func(c *gin.Context) {
	db.Model(&Note{}).Where("id = ?", c.Param("id")).Update("text", c.PostForm("text"))
})
r.DELETE("/notes/:id", ${guard}func(c *gin.Context) {
	db.Delete(&Note{}, "id = ?", c.Param("id"))
})`;

const HELP = 'Ask for the role or the permission that its siblings ask for.';

export const missingPermissionCheck: Rule = {
  id: 'missing-permission-check',
  title: 'No permission check',
  description:
    'A route is open to every signed-in user, while the other routes that do the like to its store ask for a role or a permission.',
  help: HELP,
  severity: 'High',
  category: 'security',
  cwe: 'CWE-862',
  unproven: true,
  stride: 'ElevationOfPrivilege',
  limits:
    'Any role or permission counts, so a route that asks for the wrong one is missed. It needs two siblings that ask for one.',
  example: { buggy: plans(''), fixed: plans('admin, ') },
  alsoFor: {
    go: { help: HELP, example: ginExample(routes, '', 'admin, ') },
    python: {
      help: HELP,
      example: {
        file: 'app.py',
        buggy: views('auth_required()'),
        fixed: views("roles_required('admin')"),
      },
    },
  },
  run(cx) {
    const { siblings } = cx;
    const leads = siblings.all
      .filter((one) => siblings.rankOf(one) === Rank.Member && !one.entrance.isForPeers)
      .flatMap((conduct) => leadOf(cx, conduct));
    for (const lead of bestOfEach(leads)) cx.report(lead);
  },
};
