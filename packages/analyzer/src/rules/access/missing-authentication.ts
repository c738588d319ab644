import { NONE } from '@bug-hunter/code-index/internal';
import { onlyReads, type Conduct } from '../../access/conduct.js';
import { byHandler, type Deed } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { Words } from '../../map/access/words.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { ginExample } from './go-examples.js';
import { isPublicOnPurpose } from './policy.js';
import { NO_CASE, bestOfEach, deedOf, leadOfRoute, requestTo, strongest } from './telling.js';
import type { Case, Witness } from './telling.js';

/** So many guarded routes show a policy, or so many under the path of one that only reads. */
const [FEWEST, FEWEST_READS] = [2, 3];
/** What a path or a handler is called when it is there for visitors. */
const FOR_VISITORS =
  /public|share|embed|status|health|feed|rss|sitemap|avatar|logo|icon|hook|subscri|contact|invit|verif|confirm|activat|onboard|install|init|auth|well-known|manifest|config|settings|exist|availab|track|analytic|beacon|cron/i;

const isGuarded = ({ entrance: { access } }: Conduct): boolean =>
  access === 'user' || access === 'role';

const nameOf = ({ r }: RuleContext, { entrance }: Conduct): string =>
  `${entrance.path.text} ${r.program.text(entrance.handler)}`;

const isDoorway = (cx: RuleContext, conduct: Conduct): boolean =>
  [Words.doorway, Words.firstSteps].some((words) => words.test(nameOf(cx, conduct)));

/** It is public, and not as a way in or for those who know a secret. */
const isOpen = (cx: RuleContext, conduct: Conduct): boolean =>
  conduct.entrance.access === 'public' && !conduct.takesSecret && !isDoorway(cx, conduct);

function signInOf(conduct: Conduct): Witness {
  return { conduct, check: conduct.entrance.check?.node ?? conduct.entrance.site };
}

/** How the other routes of its store treat a caller who is not signed in. */
function ofStore(cx: RuleContext, conduct: Conduct): Case {
  const { main: touch, entrance, takesSecret } = conduct;
  if (!touch || takesSecret || touch.scope.is === 'sure') return NO_CASE;
  const { changes, adds, keys, scope } = touch;
  const all = cx.siblings.using(touch.operation.id, conduct);
  const guarded = byHandler(
    all.filter((one) => isGuarded(one.conduct) && (one.touch.changes || !changes)),
  );
  const isAlike = ({ conduct: { main }, touch: one }: Deed): boolean =>
    one === main && one.changes === changes && one.adds === adds;
  const open = byHandler(all.filter((one) => isAlike(one) && isOpen(cx, one.conduct))).length;
  if (guarded.length < FEWEST * Math.max(open, 1)) return NO_CASE;
  const near = cx.siblings.neighbours(conduct);
  const peers = near.filter((one) => isGuarded(one) && (changes || one.main?.changes === false));
  const isAlone = peers.length >= FEWEST && !near.some((one) => isOpen(cx, one));
  const isDestructive =
    changes && (entrance.kind === 'action' || (!adds && keys.some(({ input }) => input)));
  return {
    witnesses: guarded.map((one) => signInOf(one.conduct)),
    isStrong: open === 0 && scope.is === 'none' && (isAlone || isDestructive),
  };
}

/** The routes under its path. Many an application lets anyone read what only its members may change. */
function areaOf({ siblings }: RuleContext, conduct: Conduct): Conduct[] {
  const isLike = (one: Conduct): boolean =>
    one.entrance.access !== 'unknown' && (onlyReads(one) || !onlyReads(conduct));
  return siblings.area(conduct, conduct.main?.changes ? FEWEST : FEWEST_READS, isLike);
}

function ofArea(conduct: Conduct, area: readonly Conduct[]): Case {
  // A token is no key here if the guarded routes take one too.
  const isKeyed = conduct.takesSecret && !area.some(({ takesSecret }) => takesSecret);
  const acts = conduct.main !== undefined || !onlyReads(conduct);
  return area.length > 0 && area.every(isGuarded) && acts && !isKeyed
    ? { witnesses: area.map(signInOf), isStrong: true }
    : NO_CASE;
}

/** Whether something about the route says that it may be public on purpose. */
function mayBeMeant(cx: RuleContext, conduct: Conduct, area: readonly Conduct[]): boolean {
  const {
    entrance: { kind },
    gates,
    main,
    testsCaller,
  } = conduct;
  // A procedure is made public in so many words, and a gate that lets a reader pass has had its say.
  const isDeclared =
    onlyReads(conduct) && (kind !== 'http' || (gates.length > 0 && main?.scope.is !== 'none'));
  const isAmongOpen = area.filter((one) => isOpen(cx, one)).length > area.filter(isGuarded).length;
  return (
    kind === 'socket' ||
    testsCaller ||
    isDeclared ||
    isAmongOpen ||
    FOR_VISITORS.test(nameOf(cx, conduct))
  );
}

function leadOf(cx: RuleContext, conduct: Conduct): Lead[] {
  const { entrance, main } = conduct;
  const { access, handler, method = '' } = entrance;
  if (access !== 'public' || handler === NONE || /^(?:OPTIONS|HEAD)$/.test(method)) return [];
  if (isDoorway(cx, conduct) || isPublicOnPurpose(cx, entrance)) return [];
  const area = areaOf(cx, conduct);
  const { witnesses, isStrong } = strongest([ofArea(conduct, area), ofStore(cx, conduct)]);
  if (witnesses.length === 0) return [];
  const title = titleOf(entrance);
  const lead = leadOfRoute(cx, entrance, main, {
    source: { node: entrance.start, note: `anyone may call ${title}` },
    lack: 'for a caller who is not signed in',
    claim: `${title} is public and ${deedOf(conduct)}, where routes like it ask who calls.`,
    trigger: requestTo(entrance),
    witnesses,
    question:
      isStrong && !mayBeMeant(cx, conduct, area) ? undefined : `Is ${title} meant to be public?`,
  });
  return [lead];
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

const routes = (guard: string): string => `r.POST("/notes", signedIn, func(c *gin.Context) {
	db.Create(&Note{Text: c.PostForm("text")})
})
r.PUT("/notes/:id", signedIn, func(c *gin.Context) {
	db.Model(&Note{}).Where("id = ?", c.Param("id")).Update("text", c.PostForm("text"))
})
r.DELETE("/notes/:id", ${guard}func(c *gin.Context) {
	db.Delete(&Note{}, "id = ?", c.Param("id"))
})`;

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
  unproven: true,
  stride: 'Spoofing',
  limits:
    'It is silent on routes that sign a caller in or take a token, and on those whose access is `unknown`. A check in a gateway is not seen.',
  example: { buggy: notes(''), fixed: notes('signedIn, ') },
  alsoFor: {
    go: {
      help: `Give the route the middleware of its siblings, or add it to their group. ${OR_SAY_SO}`,
      example: ginExample(routes, '', 'signedIn, '),
    },
    python: {
      help: `Give the view the decorator or the dependency of its siblings. ${OR_SAY_SO}`,
      example: { file: 'app.py', buggy: views(''), fixed: views('@login_required\n') },
    },
  },
  run(cx) {
    const leads = cx.siblings.all.flatMap((conduct) => leadOf(cx, conduct));
    for (const lead of bestOfEach(leads)) cx.report(lead);
  },
};
