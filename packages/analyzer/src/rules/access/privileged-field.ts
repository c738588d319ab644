import type { Cell } from '../../access/cells.js';
import { Names, namedBy } from '../../access/names.js';
import { Rank, byHandler, deedsOf, type Deed } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { wordsOf } from '../../program/words.js';
import type { RuleContext } from '../../rule-context.js';
import { tableKey } from '../../stores/sql.js';
import type { Rule } from '../rule.js';
import { freeColumn } from '../settings/whole-records.js';
import { grantsOf } from './bound-fields.js';
import { ginExample } from './go-examples.js';
import { isByOwner } from './listed-records.js';
import { bestOfEach, guardOf, leadOfRoute, requestTo, verbOf, type Case } from './telling.js';

/** A column that the request can set, from the input at `node`. */
interface Setting extends Case {
  column: string;
  node: number;
}

/** What has been found for a write and its columns, which many routes may share. */
type Searched = Map<string, ReturnType<typeof freeColumn>>;

const ACCOUNT = /(?:user|account|member|membership)$/;
/** Further from the handler, a value that is made of the body is seldom the body. */
const MAX_CALLS = 4;

/** The fields of an account that a plain caller sets by name, and that checks read as rights. */
function rolesSet({ siblings, r }: RuleContext, deed: Deed): Setting[] {
  const { conduct, touch } = deed;
  if (r.language.isTyped)
    return (touch.takesAll ? [] : grantsOf(siblings, deed))
      .filter(({ witnesses }) => witnesses.length > 0)
      .map(({ input, ...grant }) => ({ ...grant, node: input.node }));
  const { id } = touch.operation;
  if (!ACCOUNT.test(id) || siblings.rankOf(conduct) > Rank.Member || conduct.heedsRights) return [];
  return touch.data.flatMap(({ column, input, isTested }) => {
    if (!input || isTested) return [];
    const readers = siblings.all.filter(({ rightFields }) => rightFields.has(wordsOf(column)));
    // An invitation's token may say which role its holder gets in a team, and so may a check of that team.
    const isStrong = id.endsWith('user')
      ? conduct.tied.length === 0 || touch.isPersonal
      : !conduct.takesSecret && touch.isPersonal;
    return readers.length > 0
      ? { column, node: input.node, witnesses: byHandler(readers.map(guardOf)), isStrong }
      : [];
  });
}

/** A column by which other routes keep to the caller's records, and that comes with a whole body. */
function ownerSet(cx: RuleContext, { conduct, touch }: Deed, searched: Searched): Setting[] {
  const { siblings } = cx;
  const { operation, calls, data } = touch;
  if (
    !touch.takesAll ||
    calls.length > MAX_CALLS ||
    siblings.rankOf(conduct) === Rank.Administrator
  )
    return [];
  const subjectOf = (column: string): string => namedBy(column) ?? tableKey(column);
  const { isTyped } = cx.r.language;
  const isSent = ({ input, isExamined }: Cell): boolean => isTyped && !!input && !isExamined;
  const fixed = new Set(data.filter((one) => !isSent(one)).map(({ column }) => subjectOf(column)));
  const filters = siblings
    .using(operation.id, conduct)
    .flatMap((one) =>
      one.touch.keys
        .filter(isByOwner)
        .map(({ column }) => ({ conduct: one.conduct, check: one.touch.operation.site, column })),
    )
    .filter(({ column }) => !fixed.has(subjectOf(column)));
  // A record that is added under another user's id is for `unchecked-owner` to report.
  if (isTyped)
    return data.flatMap(({ column, input, names = '', tie }) => {
      const witnesses = byHandler(
        filters.filter((one) => subjectOf(one.column) === subjectOf(column)),
      );
      const isFree = input && tie.is === 'none' && !(touch.adds && Names.person.test(names));
      return isFree && witnesses.length > 0
        ? { column, node: input.node, witnesses, isStrong: !conduct.heedsRights }
        : [];
    });
  const columns = [...new Set(filters.map(({ column }) => column))];
  const key = [operation.call, ...columns].join();
  if (!searched.has(key)) searched.set(key, freeColumn(cx, operation, columns));
  const free = searched.get(key);
  const witnesses = byHandler(filters.filter(({ column }) => column === free?.column));
  return free
    ? [{ column: free.column, node: free.flow.origin.node, witnesses, isStrong: true }]
    : [];
}

function leadOf(
  cx: RuleContext,
  { conduct, touch }: Deed,
  { column, node, witnesses, isStrong }: Setting,
): Lead {
  const { entrance, isCut } = conduct;
  const title = titleOf(entrance);
  const isSure = isStrong && !isCut && entrance.access !== 'unknown';
  return leadOfRoute(cx, entrance, touch, {
    source: { node, note: `whoever calls ${title} sends \`${column}\`` },
    lack: `with the \`${column}\` that the request gives`,
    claim: `${title} ${verbOf(touch)} ${touch.operation.store} and lets the request set \`${column}\`, which access checks read.`,
    trigger: `${requestTo(entrance)} with a \`${column}\` of your choice`,
    witnesses,
    question: isSure ? undefined : `May every caller of ${title} set \`${column}\`?`,
  });
}

const notes = (data: string): string => `import { PrismaClient } from '@prisma/client';
import express from 'express';

const { note } = new PrismaClient();
const app = express();
app.use(express.json(), (req, res, next) => (req.user ? next() : res.sendStatus(401)));
app.get('/notes', async (req, res) => {
  res.json(await note.findMany({ where: { ownerId: req.user.id } }));
});
app.post('/notes', async (req, res) => res.json(await note.create({ data: ${data} })));`;

const views = (role: string): string => `from flask import Flask, abort, request
from flask_login import current_user, login_required
from models import User

app = Flask(__name__)

@app.get('/audit')
@login_required
def audit():
    if current_user.role != 'admin':
        abort(403)
    return 'The audit log'

@app.post('/me')
@login_required
def edit():
    changes = {'name': request.form['name']${role}}
    return str(User.query.filter_by(id=current_user.id).update(changes))`;

const routes = (role: string): string => `r.Use(signedIn)
r.GET("/audit", admin, func(c *gin.Context) { c.String(200, "The audit log") })
r.PUT("/me", func(c *gin.Context) {
	var form User
	c.BindJSON(&form)
	me := c.MustGet("user").(User)
	db.Model(&me).Updates(User{Name: form.Name${role}})
})`;

const HELP =
  'Name the fields that a caller may set. Take the owner and the tenant from the session, and change a role only behind a check.';

export const privilegedField: Rule = {
  id: 'privileged-field',
  title: 'A privileged field from the request',
  description:
    'The request can set the owner, the tenant or the role that the access checks of other routes read.',
  help: HELP,
  severity: 'High',
  category: 'security',
  cwe: 'CWE-915',
  stride: 'ElevationOfPrivilege',
  limits:
    'Forms and serializers that list all fields are not read. A whole body that can set a role is left to `mass-assignment`.',
  example: {
    buggy: notes('req.body'),
    fixed: notes('{ text: req.body.text, ownerId: req.user.id }'),
  },
  alsoFor: {
    go: { help: HELP, example: ginExample(routes, ', IsAdmin: form.IsAdmin', '') },
    python: {
      help: HELP,
      example: { file: 'app.py', buggy: views(", 'role': request.form['role']"), fixed: views('') },
    },
  },
  run(cx) {
    const searched: Searched = new Map();
    const leads = cx.siblings.all
      .filter(({ entrance }) => !entrance.isForPeers)
      .flatMap(deedsOf)
      .filter(({ touch }) => touch.operation.verb !== 'read')
      .flatMap((deed) =>
        [...rolesSet(cx, deed), ...ownerSet(cx, deed, searched)].map((one) =>
          leadOf(cx, deed, one),
        ),
      );
    for (const lead of bestOfEach(leads)) cx.report(lead);
  },
};
