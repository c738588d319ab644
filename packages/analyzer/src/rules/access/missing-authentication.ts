import type { Conduct } from '../../access/conduct.js';
import { byHandler, type Deed } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import { Words } from '../../map/access/words.js';
import type { Rule } from '../rule.js';
import { isPublicOnPurpose } from './policy.js';
import { bestOfEach, guardOf, leadOfDeed, requestTo, verbOf } from './telling.js';

const FEWEST = 2;
/** What a path or a handler is called when it is there for visitors. */
const FOR_VISITORS =
  /public|share|embed|status|health|feed|rss|sitemap|avatar|logo|icon|hook|subscri|contact|invit|verif|confirm|activat|onboard|install|init|auth|well-known|manifest|config|settings|exist|availab|track|analytic|beacon|cron/i;

const isGuarded = ({ entrance: { access } }: Conduct): boolean => access === 'user' || access === 'role';

/** It is a way in, or it lets in whoever knows a secret. */
function isDoorway({ r }: Hunt, { entrance, takesSecret }: Conduct): boolean {
  const name = `${entrance.path.text} ${r.program.text(entrance.handler)}`;
  return takesSecret || Words.doorway.test(name) || Words.firstSteps.test(name);
}

function leadOf(hunt: Hunt, deed: Deed): Lead[] {
  const { siblings, locator } = hunt;
  const { conduct, touch } = deed;
  const { entrance } = conduct;
  const { id, store, verb } = touch.operation;
  if (touch.scope.is === 'sure' || touch !== conduct.main) return [];
  const isAlike = ({ touch: one }: Deed): boolean =>
    one.operation.id === id && (touch.changes ? one.changes && (one.operation.verb === 'create') === (verb === 'create') : one.isShown && !one.changes);
  const ofStore = siblings.deeds(id, conduct).filter(({ touch: one }) => one.operation.id === id);
  const isOpen = (one: Conduct): boolean => one.entrance.access === 'public' && !isDoorway(hunt, one);
  const guarded = byHandler(ofStore.filter((one) => isGuarded(one.conduct) && (one.touch.changes || !touch.changes)));
  const open = ofStore.filter((one) => one.touch === one.conduct.main && isAlike(one) && isOpen(one.conduct));
  if (guarded.length < FEWEST || byHandler(open).length * FEWEST > guarded.length) return [];
  const near = siblings.neighbours(conduct);
  const peers = near.filter((one) => isGuarded(one) && (touch.changes || one.main?.changes === false));
  const isAlone = peers.length >= FEWEST && !near.some(isOpen);
  const area = entrance.path.text.replace(/\/(?:\{.*|[^/]*\/?)$/, '/');
  const inArea = entrance.kind === 'http' ? siblings.all.filter((one) => one !== conduct && one.entrance.path.text.startsWith(area)) : [];
  const isMeant = FOR_VISITORS.test(`${entrance.path.text} ${hunt.r.program.text(entrance.handler)}`) || inArea.filter(isOpen).length > inArea.filter(isGuarded).length;
  const isDestructive = touch.changes && verb !== 'create' && verb !== 'save' && touch.keys.some(({ input }) => input) && entrance.method !== 'GET';
  const isSure = conduct.isWhole && entrance.kind !== 'socket' && touch.scope.is === 'none' && !conduct.readsCaller && !isMeant && open.length === 0 && (isAlone || isDestructive || (entrance.kind === 'action' && touch.changes));
  const title = titleOf(entrance);
  return [
    leadOfDeed(hunt, deed, {
      start: locator.step('source', entrance.start, `anyone may call ${title}`),
      lacks: 'for a caller who is not signed in',
      claim: `${title} is public and ${verbOf(deed)} ${store}, where ${guarded.length} other routes ask who calls.`,
      trigger: requestTo(entrance),
      witnesses: guarded.map(({ conduct: one }) => ({ conduct: one, check: one.entrance.check?.node ?? guardOf(one).check })),
      question: isSure ? undefined : `Is ${title} meant to be public?`,
    }),
  ];
}

const notes = (guard: string): string => `import { PrismaClient } from '@prisma/client';
import express from 'express';

const { note } = new PrismaClient();
const app = express();
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
app.post('/notes', signedIn, async (req, res) => res.json(await note.create({ data: {} })));
app.delete('/notes', signedIn, async (req, res) => res.json(await note.deleteMany()));
app.delete('/notes/:id', ${guard}async (req, res) => {
  res.json(await note.delete({ where: { id: req.params.id } }));
});`;

const views = (guard: string): string => `from flask import Flask
from flask_login import login_required
from models import Note

app = Flask(__name__)

@app.get('/notes')
@login_required
def notes():
    return [note.text for note in Note.query.filter_by(is_done=False)]

@app.get('/done')
@login_required
def done():
    return [note.text for note in Note.query.filter_by(is_done=True)]

@app.get('/notes/<int:note_id>')
${guard}def note(note_id):
    return Note.query.filter_by(id=note_id).first_or_404().text`;

const OR_SAY_SO = 'If it is meant to be open, list it under `access.public` in the config.';

export const missingAuthentication: Rule = {
  id: 'missing-authentication',
  title: 'No authentication',
  description: 'A route that changes or reveals stored data is public, while the other routes of that store are not.',
  help: `Give the route the check of its siblings. ${OR_SAY_SO}`,
  severity: 'High',
  category: 'security',
  cwe: 'CWE-306',
  stride: 'Spoofing',
  limits:
    'It is silent on routes that sign a caller in or take a token, and on those whose access is `unknown`. A check in a gateway is not seen.',
  example: { buggy: notes(''), fixed: notes('signedIn, ') },
  alsoFor: {
    python: {
      help: `Give the view the decorator or the dependency of its siblings. ${OR_SAY_SO}`,
      example: { file: 'app.py', buggy: views(''), fixed: views('@login_required\n') },
    },
  },
  hunt(hunt) {
    const leads = hunt.siblings.all
      .filter(({ entrance }) => entrance.access === 'public' && !isPublicOnPurpose(hunt, entrance))
      .filter((conduct) => !isDoorway(hunt, conduct))
      .flatMap((conduct) => conduct.touches.flatMap((touch) => leadOf(hunt, { conduct, touch })));
    for (const lead of bestOfEach(leads)) hunt.report(missingAuthentication, lead);
  },
};
