import { deedsOf } from '../../access/siblings.js';
import type { Lead } from '../../evidence/lead.js';
import type { Rule } from '../rule.js';
import { ginExample } from './go-examples.js';
import { listedRecords } from './listed-records.js';
import { missingPermissionCheck } from './missing-permission.js';
import { pickedRecords } from './picked-records.js';
import { bestOfEach } from './telling.js';
import { unfilteredWrites } from './unfiltered-writes.js';

const notes = (filter: string): string => `import { PrismaClient } from '@prisma/client';
import express from 'express';

const prisma = new PrismaClient();
const app = express();
app.use((req, res, next) => (req.user ? next() : res.sendStatus(401)));
app.get('/notes', async (req, res) => {
  res.json(await prisma.note.findMany({ where: { ownerId: req.user.id } }));
});
app.delete('/notes/:id', async (req, res) => {
  res.json(await prisma.note.deleteMany({ where: { ${filter} } }));
});`;

const views = (filter: string): string => `from flask import Flask
from flask_login import current_user, login_required
from models import Note

app = Flask(__name__)

@app.get('/notes')
@login_required
def notes():
    return [note.text for note in Note.query.filter_by(owner_id=current_user.id)]

@app.get('/notes/<int:note_id>')
@login_required
def note(note_id):
    return Note.query.filter_by(${filter}).first_or_404().text`;

const routes = (filter: string): string => `r.GET("/notes", signedIn, func(c *gin.Context) {
	var notes []Note
	db.Find(&notes, "user_id = ?", c.MustGet("user").(User).ID)
	c.JSON(200, notes)
})
r.DELETE("/notes/:id", signedIn, func(c *gin.Context) {
	db.Delete(&Note{}, ${filter})
})`;

const HELP =
  "Put the caller, or the tenant that was checked, in the query's filter, or compare the record's owner before it is used.";

export const uncheckedOwner: Rule = {
  id: 'unchecked-owner',
  title: "Someone else's record",
  description:
    'Input chooses a record, and nothing ties it to the caller or its tenant, though other routes ' +
    'do. The route may check one identifier and use another, take the id of the user from the request, or list the records of all.',
  help: HELP,
  severity: 'High',
  category: 'security',
  cwe: 'CWE-639',
  stride: 'ElevationOfPrivilege',
  limits:
    'It needs a sibling that makes the check. Any test that takes the input together with the caller counts, be it the right one or not. Row policies in the database are not seen.',
  example: {
    buggy: notes('id: req.params.id'),
    fixed: notes('id: req.params.id, ownerId: req.user.id'),
  },
  alsoFor: {
    go: {
      help: HELP,
      example: ginExample(
        routes,
        '"id = ?", c.Param("id")',
        '"id = ? AND user_id = ?", c.Param("id"), c.MustGet("user").(User).ID',
      ),
    },
    python: {
      help: HELP,
      example: {
        file: 'app.py',
        buggy: views('id=note_id'),
        fixed: views('id=note_id, owner_id=current_user.id'),
      },
    },
  },
  run(cx) {
    const guarded = cx.siblings.all.filter(
      ({ entrance }) => entrance.access !== 'public' && !entrance.isForPeers,
    );
    for (const { entrance, isCut } of guarded)
      if (isCut) cx.giveUp(entrance.start, 'the route is too long to follow to its end');
    const deeds = guarded.flatMap(deedsOf);
    const finders = [pickedRecords, listedRecords];
    if (cx.r.language.isTyped) finders.push(unfilteredWrites);
    const leads = finders.flatMap((find) => deeds.flatMap((deed) => find(cx, deed)));
    // The right that it lacks would keep its caller from the record too.
    const isNew = ({ anchor }: Lead): boolean =>
      !anchor || !cx.findings.has(missingPermissionCheck, anchor);
    for (const lead of bestOfEach(leads).filter(isNew)) cx.report(lead);
  },
};
