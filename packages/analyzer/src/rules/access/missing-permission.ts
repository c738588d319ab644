import { NONE } from '@bug-hunter/code-index/internal';
import type { Conduct } from '../../access/conduct.js';
import { Names } from '../../access/names.js';
import { Rank, byHandler, hasOwnGate, reads, type Deed } from '../../access/siblings.js';
import { adds, type Touch } from '../../access/touches.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import type { Rule } from '../rule.js';
import { bestOfEach, deedOf, guardOf, leadOfDeed, requestTo } from './telling.js';

/** Siblings show a policy when this many agree, and this many for each that does not. */
const [FEWEST, FOR_EACH] = [2, 4];

const needsRight = ({ entrance, rights }: Conduct): boolean =>
  entrance.access === 'role' || rights.some(({ isNamed }) => isNamed);

/** The siblings that do the like, by whether they ask for a right. */
function sides(
  { siblings }: Hunt,
  { conduct, touch }: Deed,
  alike: readonly Deed[],
): { asking: Deed[]; plain: Deed[] } {
  const isScoped = ({ scope, isOwn, data }: Touch): boolean =>
    scope.is !== 'none' || isOwn || data.some(({ tie }) => tie.is === 'sure');
  // Whoever may change any record needs a right that the owner of one does not.
  const isAsNarrow = (one: Touch, other: Touch): boolean =>
    (isScoped(one) || !isScoped(other)) && (one.isPersonal || !other.isPersonal);
  const checksAlike = ({ tied }: Conduct): boolean =>
    conduct.tied.length === 0 || tied.some(({ node }) => node === conduct.tied[0]?.node);
  const all = byHandler(alike.filter((one) => one.touch === one.conduct.main));
  return {
    asking: all.filter(
      (one) => needsRight(one.conduct) && isAsNarrow(one.touch, touch) && checksAlike(one.conduct),
    ),
    plain: all.filter(
      (one) => siblings.rankOf(one.conduct) <= Rank.Member && isAsNarrow(touch, one.touch),
    ),
  };
}

const deletes = ({ touches, main }: Conduct): boolean =>
  touches.some(
    ({ operation }) => operation.verb === 'delete' && operation.id === main?.operation.id,
  );

/** A route that only says what would happen needs less than the one that does it. */
const ASKS_ONLY = /(?:test|validat|preview|check|search|query)\w*\/?$/i;

/** It writes the caller into the store that it is there for, or filters by that. */
const isOwnBusiness = ({ touches, main }: Conduct): boolean =>
  touches.some(
    ({ operation, isPersonal, data }) =>
      operation.id === main?.operation.id &&
      (isPersonal ||
        data.some(({ isCaller, names }) => isCaller && Names.person.test(names ?? ''))),
  );

/** It keeps to a tenant of the caller's, whose plain members are often meant to do more than read. */
const isKept = ({ tied }: Conduct): boolean => tied.length > 0;

interface Case {
  asking: Conduct[];
  isStrong: boolean;
}

const NO_CASE: Case = { asking: [], isStrong: false };

/** What the routes ask that do the like to its store or, failing those, that delete. */
function ofStore(hunt: Hunt, conduct: Conduct): Case {
  const { siblings } = hunt;
  const { entrance, main: touch } = conduct;
  if (!touch) return NO_CASE;
  const deed = { conduct, touch };
  const { id } = touch.operation;
  const alike = siblings
    .deeds(id, conduct)
    .filter((one) => one.touch.operation.id === id && one.touch.changes === touch.changes);
  const ofAction = (): Deed[] =>
    siblings.all.flatMap((one) =>
      one.main && one.entrance.handler !== entrance.handler && deletes(one)
        ? { conduct: one, touch: one.main }
        : [],
    );
  const own = sides(hunt, deed, alike);
  const isOfAny = touch.changes && !touch.isOwn && touch.scope.is === 'none';
  const isByAction =
    own.asking.length < FEWEST && isOfAny && deletes(conduct) && conduct.tied.length === 0;
  const { asking, plain } = isByAction ? sides(hunt, deed, ofAction()) : own;
  if (asking.length < Math.max(FEWEST, plain.length)) return NO_CASE;
  const near = siblings.neighbours(conduct);
  const isAmongThem = asking.filter((one) => near.includes(one.conduct)).length >= FEWEST;
  // Most applications let more people read, or add, than change.
  const isLesser = !touch.changes || (adds(touch) && !asking.some((one) => adds(one.touch)));
  const isClear = isAmongThem || (isOfAny && asking.length >= (isByAction ? FOR_EACH : FEWEST));
  return {
    asking: asking.map((one) => one.conduct),
    isStrong:
      !isLesser &&
      isClear &&
      !isOwnBusiness(conduct) &&
      (!isKept(conduct) || asking.length >= FOR_EACH) &&
      asking.length >= FOR_EACH * plain.length,
  };
}

/** What the routes under its path ask, of those that read if it reads, and else of those that do not. */
function ofArea({ siblings }: Hunt, conduct: Conduct): Case {
  const isLike = (one: Conduct): boolean =>
    one.entrance.access !== 'unknown' &&
    (reads(one) || !reads(conduct)) &&
    (!reads(one) || reads(conduct) || needsRight(one));
  const area = siblings.area(conduct, reads(conduct) ? FEWEST + 1 : FEWEST, isLike);
  const isOwn = isOwnBusiness(conduct) && !area.some(({ main }) => main?.isPersonal);
  const isChecked =
    conduct.tied.length > 0 &&
    !area.some(({ tied }) => tied.some(({ node }) => node === conduct.tied[0]?.node));
  if (area.length === 0 || !area.every(needsRight) || isOwn || isChecked) return NO_CASE;
  return {
    asking: area,
    isStrong:
      !conduct.testsCaller &&
      !reads(conduct) &&
      !isKept(conduct) &&
      (conduct.main !== undefined || conduct.entrance.kind === 'http') &&
      !ASKS_ONLY.test(conduct.entrance.path.text),
  };
}

function leadOf(hunt: Hunt, conduct: Conduct): Lead[] {
  const { entrance, main: touch } = conduct;
  // Whose records an id of a user may name is for `unchecked-owner` to say.
  const namesUser = touch?.keys.some(
    ({ input, names = '' }) => input && names !== touch.operation.id && Names.person.test(names),
  );
  if (namesUser || entrance.access === 'unknown' || entrance.handler === NONE) return [];
  const cases = [ofStore(hunt, conduct), ofArea(hunt, conduct)];
  const { asking, isStrong } =
    cases.find((one) => one.isStrong) ?? cases.find((one) => one !== NO_CASE) ?? NO_CASE;
  if (asking.length === 0) return [];
  const witnesses = asking.map(guardOf);
  const isSure =
    isStrong && conduct.isWhole && !conduct.takesSecret && !hasOwnGate(conduct, witnesses);
  const title = titleOf(entrance);
  return [
    leadOfDeed(
      hunt,
      { conduct, touch },
      {
        start: hunt.locator.step('source', entrance.start, `any signed-in user may call ${title}`),
        lacks: 'for a caller with no role',
        claim: `${title} ${deedOf(conduct)} for any signed-in user, where ${asking.length} routes like it ask for a role or a permission.`,
        trigger: requestTo(entrance),
        witnesses,
        question: isSure ? undefined : `Is every signed-in user meant to call ${title}?`,
      },
    ),
  ];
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
  stride: 'ElevationOfPrivilege',
  limits:
    'Any role or permission counts, so a route that asks for the wrong one is missed. It needs two siblings that ask for one.',
  example: { buggy: plans(''), fixed: plans('admin, ') },
  alsoFor: {
    python: {
      help: HELP,
      example: {
        file: 'app.py',
        buggy: views('auth_required()'),
        fixed: views("roles_required('admin')"),
      },
    },
  },
  hunt(hunt) {
    const { siblings } = hunt;
    const leads = siblings.all
      .filter((one) => siblings.rankOf(one) === Rank.Member && !one.entrance.isForPeers)
      .flatMap((conduct) => leadOf(hunt, conduct));
    for (const lead of bestOfEach(leads)) hunt.report(missingPermissionCheck, lead);
  },
};
