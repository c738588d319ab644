import { NONE } from '@bug-hunter/code-index/internal';
import type { Conduct } from '../../access/conduct.js';
import { byHandler, reads } from '../../access/siblings.js';
import { adds, type Touch } from '../../access/touches.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import { Words } from '../../map/access/words.js';
import type { Rule } from '../rule.js';
import { isPublicOnPurpose } from './policy.js';
import { bestOfEach, deedOf, leadOfDeed, requestTo } from './telling.js';

/** So many guarded routes of one store show a policy, or so many under one path. */
const [FEWEST, FEWEST_IN_AREA] = [2, 3];
/** What a path or a handler is called when it is there for visitors. */
const FOR_VISITORS =
  /public|share|embed|status|health|feed|rss|sitemap|avatar|logo|icon|hook|subscri|contact|invit|verif|confirm|activat|onboard|install|init|auth|well-known|manifest|config|settings|exist|availab|track|analytic|beacon|cron/i;

const isGuarded = ({ entrance: { access } }: Conduct): boolean =>
  access === 'user' || access === 'role';

/** It is a way in. */
function isDoorway({ r }: Hunt, { entrance }: Conduct): boolean {
  const name = `${entrance.path.text} ${r.program.text(entrance.handler)}`;
  return Words.doorway.test(name) || Words.firstSteps.test(name);
}

interface Case {
  guarded: Conduct[];
  isStrong: boolean;
}

const NO_CASE: Case = { guarded: [], isStrong: false };

/** How the other routes of the store treat a caller who is not signed in. */
function ofStore(hunt: Hunt, conduct: Conduct, isOpen: (one: Conduct) => boolean): Case {
  const { main: touch, entrance, takesSecret } = conduct;
  if (!touch || takesSecret || touch.scope.is === 'sure') return NO_CASE;
  const { id } = touch.operation;
  const all = hunt.siblings.deeds(id, conduct).filter((one) => one.touch.operation.id === id);
  const guarded = byHandler(
    all.filter((one) => isGuarded(one.conduct) && (one.touch.changes || !touch.changes)),
  );
  const isAlike = (one: Touch): boolean =>
    one.changes === touch.changes && adds(one) === adds(touch);
  const open = byHandler(
    all.filter(
      (one) => one.touch === one.conduct.main && isAlike(one.touch) && isOpen(one.conduct),
    ),
  );
  if (guarded.length < Math.max(FEWEST, FEWEST * open.length)) return NO_CASE;
  const near = hunt.siblings.neighbours(conduct);
  const isAlone =
    !near.some(isOpen) &&
    near.filter((one) => isGuarded(one) && (touch.changes || one.main?.changes === false)).length >=
      FEWEST;
  const isDestructive =
    touch.changes &&
    (entrance.kind === 'action' || (!adds(touch) && touch.keys.some(({ input }) => input)));
  return {
    guarded: guarded.map((one) => one.conduct),
    isStrong: open.length === 0 && touch.scope.is === 'none' && (isAlone || isDestructive),
  };
}

function leadOf(hunt: Hunt, conduct: Conduct): Lead[] {
  const { siblings, locator, r } = hunt;
  const { entrance, main: touch } = conduct;
  const isOpen = (one: Conduct): boolean =>
    one.entrance.access === 'public' && !one.takesSecret && !isDoorway(hunt, one);
  const byStore = ofStore(hunt, conduct, isOpen);
  // Many an application lets anyone read what only its members may change.
  const isLike = (one: Conduct): boolean =>
    one.entrance.access !== 'unknown' && (!reads(conduct) || reads(one));
  const area = siblings.area(conduct, touch?.changes ? FEWEST : FEWEST_IN_AREA, isLike);
  // A token is no key here if the guarded routes take one too.
  const isKeyed = conduct.takesSecret && !area.some((one) => one.takesSecret);
  const doesMuch = touch !== undefined || !reads(conduct);
  const isOdd = area.length > 0 && area.every(isGuarded) && !isKeyed && doesMuch;
  const guarded = isOdd ? area : byStore.guarded;
  if (guarded.length === 0) return [];
  const isMeant =
    FOR_VISITORS.test(`${entrance.path.text} ${r.program.text(entrance.handler)}`) ||
    area.filter(isOpen).length > area.filter(isGuarded).length;
  const isSure =
    (isOdd || byStore.isStrong) &&
    (entrance.kind === 'http' || (entrance.kind !== 'socket' && !reads(conduct))) &&
    !conduct.testsCaller &&
    !(reads(conduct) && conduct.gates.length > 0 && touch?.scope.is !== 'none') &&
    !isMeant;
  const title = titleOf(entrance);
  return [
    leadOfDeed(
      hunt,
      { conduct, touch },
      {
        start: locator.step('source', entrance.start, `anyone may call ${title}`),
        lacks: 'for a caller who is not signed in',
        claim: `${title} is public and ${deedOf(conduct)}, where ${guarded.length} ${isOdd ? 'routes beside it' : 'other routes of that store'} ask who calls.`,
        trigger: requestTo(entrance),
        witnesses: guarded.map((one) => ({
          conduct: one,
          check: one.entrance.check?.node ?? one.entrance.site,
        })),
        question: isSure ? undefined : `Is ${title} meant to be public?`,
      },
    ),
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
  description:
    'A route that changes or reveals stored data is public, while the other routes of that store are not.',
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
      .filter(
        (conduct) =>
          conduct.entrance.handler !== NONE &&
          !/^(?:OPTIONS|HEAD)$/.test(conduct.entrance.method ?? '') &&
          !isDoorway(hunt, conduct),
      )
      .flatMap((conduct) => leadOf(hunt, conduct));
    for (const lead of bestOfEach(leads)) hunt.report(missingAuthentication, lead);
  },
};
