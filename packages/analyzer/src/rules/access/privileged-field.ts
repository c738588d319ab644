import { isOwnerColumn, namedBy } from '../../access/names.js';
import { tableKey } from '../../stores/sql.js';
import { Rank, byHandler, type Deed } from '../../access/siblings.js';
import type { Cell } from '../../access/touches.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import { wordsOf } from '../../program/words.js';
import type { Rule } from '../rule.js';
import { freeColumn } from '../settings/whole-records.js';
import { bestOfEach, guardOf, leadOfDeed, requestTo, verbOf, type Witness } from './telling.js';

type Free = ReturnType<typeof freeColumn>;

const ACCOUNT = /(?:user|account|member|membership)$/;

/** Further from the handler, a value that is made of the body is seldom the body. */
const MAX_CALLS = 4;

/** The routes that keep to the caller's records by a column of the store, with that column. */
function filtersOf({ siblings }: Hunt, { conduct, touch }: Deed): (Witness & { column: string })[] {
  const { id } = touch.operation;
  return siblings
    .deeds(id, conduct)
    .flatMap((one) =>
      one.touch.operation.id === id
        ? one.touch.keys
            .filter(
              ({ isCaller, isDirect, column }) => isCaller && isDirect && isOwnerColumn(column),
            )
            .map(({ column }) => ({
              conduct: one.conduct,
              check: one.touch.operation.site,
              column,
            }))
        : [],
    );
}

/** The routes whose checks read a field of this name off the caller. */
function checksOf({ siblings }: Hunt, column: string): Witness[] {
  return byHandler(siblings.all.filter(({ reads }) => reads.has(wordsOf(column))).map(guardOf));
}

function leadsOf(hunt: Hunt, deed: Deed, known: Map<string, Free>): Lead[] {
  const { conduct, touch } = deed;
  const { entrance } = conduct;
  const { operation } = touch;
  const title = titleOf(entrance);
  const tell = (column: string, node: number, witnesses: Witness[], isSure: boolean): Lead =>
    leadOfDeed(hunt, deed, {
      start: hunt.locator.step('source', node, `whoever calls ${title} sends \`${column}\``),
      lacks: `with the \`${column}\` that the request gives`,
      claim: `${title} ${verbOf(touch)} ${operation.store} and lets the request set \`${column}\`, which access checks read.`,
      trigger: `${requestTo(entrance)} with a \`${column}\` of your choice`,
      witnesses,
      question:
        isSure && conduct.isWhole && entrance.access !== 'unknown'
          ? undefined
          : `May every caller of ${title} set \`${column}\`?`,
    });
  const isPlain = hunt.siblings.rankOf(conduct) <= Rank.Member && !conduct.heedsRights;
  const named = touch.data.flatMap(({ column, input, isTested }: Cell) => {
    const witnesses =
      input && !isTested && isPlain && ACCOUNT.test(operation.id) ? checksOf(hunt, column) : [];
    return input && witnesses.length > 0
      ? tell(column, input.node, witnesses, !conduct.takesSecret || /user$/.test(operation.id))
      : [];
  });
  if (
    !touch.takesAll ||
    touch.calls.length > MAX_CALLS ||
    hunt.siblings.rankOf(conduct) === Rank.Administrator
  )
    return named;
  const filters = filtersOf(hunt, deed);
  const set = new Set(touch.data.map(({ column }) => namedBy(column) ?? tableKey(column)));
  const columns = [...new Set(filters.map(({ column }) => column))].filter(
    (column) => !set.has(namedBy(column) ?? tableKey(column)),
  );
  const key = [operation.call, ...columns].join();
  const free = known.has(key) ? known.get(key) : freeColumn(hunt, operation, columns);
  known.set(key, free);
  const witnesses = byHandler(filters.filter(({ column }) => column === free?.column));
  return free ? [...named, tell(free.column, free.flow.origin.node, witnesses, true)] : named;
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
    python: {
      help: HELP,
      example: { file: 'app.py', buggy: views(", 'role': request.form['role']"), fixed: views('') },
    },
  },
  hunt(hunt) {
    const known = new Map<string, Free>();
    const leads = hunt.siblings.all
      .filter(({ entrance }) => !entrance.isForPeers)
      .flatMap((conduct) =>
        conduct.touches.flatMap((touch) =>
          touch.operation.verb === 'read' ? [] : leadsOf(hunt, { conduct, touch }, known),
        ),
      );
    for (const lead of bestOfEach(leads)) hunt.report(privilegedField, lead);
  },
};
