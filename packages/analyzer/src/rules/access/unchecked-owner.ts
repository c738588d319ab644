import type { Conduct } from '../../access/conduct.js';
import { tableKey } from '../../stores/sql.js';
import { Names, isIdentifier, isOwnerColumn, namedBy } from '../../access/names.js';
import { Rank, byHandler, hasOwnGate, reads, type Deed } from '../../access/siblings.js';
import { adds as isNew, type Cell, type Touch } from '../../access/touches.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { Hunt } from '../../hunt.js';
import type { Rule } from '../rule.js';
import { bestOfEach, leadOfDeed, requestTo, verbOf, type Witness } from './telling.js';

/** Siblings show a policy when this many agree, and this many for each that does not. */
const [FEWEST, FOR_EACH] = [2, 3];

/** A route at such a path has some other kind of caller. */
const NOT_FOR_MEMBERS = /admin|staff|moderat|hook|cron|internal/i;

interface Case {
  witnesses: Witness[];
  isStrong: boolean;
}

const witnessOf = ({ conduct, touch }: Deed): Witness => ({
  conduct,
  check:
    touch.scope.is === 'sure' ? touch.scope.node : (conduct.tied[0]?.node ?? touch.operation.site),
});

const picks = ({ keys }: Pick<Touch, 'keys'>, kind: string): Cell[] =>
  keys.filter(({ input, names }) => input && names === kind);

/** The siblings whose checks say something of the route: it needs no more than they do. */
function peersOf({ siblings }: Hunt, own: Conduct, all: readonly Deed[]): Deed[] {
  const isOverAll = siblings.rankOf(own) > Rank.Member && own.tied.length === 0;
  if (!isOverAll) return all.filter(({ conduct }) => conduct.entrance.access !== 'public');
  // A right that is over no record may be one over all of them, unless its other routes check.
  const isSame = ({ rights, entrance }: Conduct): boolean =>
    rights.length === 0
      ? entrance.access === 'role' && entrance.check?.node === own.entrance.check?.node
      : own.rights.length > 0 &&
        own.rights.every(({ name }) => rights.some((one) => one.name === name));
  return all.filter(({ conduct }) => isSame(conduct));
}

/** Whether a caller with no more rights is shown any record of the store. */
function isListed({ siblings }: Hunt, own: Conduct, id: string, orSingly: boolean = true): boolean {
  return siblings.deeds(id, own).some(({ conduct, touch }) => {
    const { operation, scope, follows, keys, changes } = touch;
    if (operation.id !== id || touch !== conduct.main || changes || scope.is !== 'none' || follows)
      return false;
    const { access } = conduct.entrance;
    return (
      (access === 'public' && orSingly) ||
      (siblings.rankOf(conduct) <= siblings.rankOf(own) &&
        !keys.some(({ names, input }) => names ?? (input && access === 'public')))
    );
  });
}

/** How the other routes treat a kind of record that this one lets any input pick. */
function ofKind(hunt: Hunt, { conduct, touch }: Deed, kind: string): Case {
  const { siblings } = hunt;
  const all = siblings.deeds(kind, conduct);
  const peers = peersOf(hunt, conduct, all);
  const isAlike = ({ conduct: one }: Deed): boolean =>
    (one.main?.changes ?? false) === touch.changes;
  const picking = (deeds: readonly Deed[], tie: Cell['tie']['is']): Deed[] =>
    byHandler(
      deeds.filter(
        (one) => isAlike(one) && picks(one.touch, kind).some((cell) => cell.tie.is === tie),
      ),
    );
  const tying = picking(peers, 'sure');
  const open = picking(
    all.filter(
      (one) =>
        siblings.rankOf(one.conduct) <= siblings.rankOf(conduct) &&
        (one.touch.changes || one.touch.isShown),
    ),
    'none',
  );
  const sharesCheck = ({ tied }: Conduct): boolean =>
    tied.some(({ node }) => conduct.tied.some((own) => own.node === node));
  const lists = peers.filter(
    ({ conduct: one, touch: { operation, isShown, scope, keys } }) =>
      operation.id === kind &&
      operation.verb === 'read' &&
      isShown &&
      picks({ keys }, kind).length === 0 &&
      (scope.is === 'sure' || (scope.is === 'maybe' && sharesCheck(one))),
  );
  const isShared = isListed(hunt, conduct, kind);
  const isPrivate = touch.operation.id === kind && lists.length > 0 && !isShared;
  const isCustom =
    tying.length + (touch.changes && tying.length > 0 ? Math.min(lists.length, 1) : 0) >=
      Math.max(FEWEST, FOR_EACH * open.length) &&
    (touch.changes || !isShared);
  return {
    witnesses: byHandler([...tying, ...lists]).map(witnessOf),
    isStrong: isCustom || isPrivate,
  };
}

/** How the other routes fill a column that says whose a record is. */
function ofPerson(hunt: Hunt, { conduct, touch }: Deed, cell: Cell): Case {
  const { id, verb } = touch.operation;
  const person = cell.names ?? id;
  const isMine = ({ isCaller, names, column }: Cell): boolean =>
    isCaller && (names ?? (isIdentifier(column) ? id : tableKey(column))) === person;
  const filtering = (kind: string): Deed[] =>
    byHandler(
      peersOf(hunt, conduct, hunt.siblings.deeds(kind, conduct)).filter(
        (one) => (kind !== id || one.touch.operation.id === id) && one.touch.keys.some(isMine),
      ),
    );
  const ofStore = filtering(id);
  const isOpen = !touch.changes && isListed(hunt, conduct, id);
  if (ofStore.length > 0)
    return { witnesses: ofStore.map(witnessOf), isStrong: cell.isOverride || !isOpen };
  // With no word on this store, what the application does with all others counts.
  const ofAny = verb === 'delete' || verb === 'update' ? filtering(person) : [];
  return { witnesses: ofAny.map(witnessOf), isStrong: ofAny.length >= FEWEST * FOR_EACH };
}

/** A record that is added under another's is seen by those who list that one's. */
function ofParent(hunt: Hunt, deed: Deed, cell: Cell, kind: string): Case {
  const { witnesses, isStrong } = ofKind(hunt, deed, kind);
  const isSeen = hunt.siblings
    .deeds(deed.touch.operation.id, deed.conduct)
    .some(
      ({ touch }) =>
        touch.operation.id === deed.touch.operation.id &&
        touch.isShown &&
        !touch.isPersonal &&
        touch.keys.some(({ names, tie }) => names === kind && tie.is === 'sure'),
    );
  const isInPath = deed.conduct.entrance.path.placeholders.some(
    ({ name }) => name === cell.input?.name,
  );
  return {
    witnesses: isSeen || isInPath || isStrong ? witnesses : [],
    isStrong: isStrong && (isSeen || (isInPath && !deed.touch.isPersonal)),
  };
}

function leadsOf(hunt: Hunt, deed: Deed): Lead[] {
  const { conduct, touch } = deed;
  const { entrance } = conduct;
  const { operation } = touch;
  const adds = isNew(touch);
  const cells = adds
    ? touch.data
    : touch.keys.filter(
        ({ isOverride }) => touch.scope.is === 'none' || (isOverride && touch.scope.is === 'maybe'),
      );
  return cells.flatMap((cell): Lead[] => {
    const { input, names: kind, tie } = cell;
    if (!input || kind === undefined || (tie.is !== 'none' && (adds || !cell.isOverride)))
      return [];
    if (!touch.changes && !touch.isShown && !touch.feeds && !cell.isOverride) return [];
    const isPerson =
      Names.person.test(kind) ||
      (kind === operation.id && Names.person.test(namedBy(input.name) ?? ''));
    // A right that is over no record is one to manage others.
    if (
      isPerson &&
      kind !== operation.id &&
      hunt.siblings.rankOf(conduct) > Rank.Member &&
      conduct.tied.length === 0
    )
      return [];
    if (
      adds &&
      (kind === operation.id || (isPerson && touch.data.some((one) => one.tie.is !== 'none')))
    )
      return [];
    if (isPerson && kind === operation.id && !touch.changes && reads(conduct) && !cell.isOverride)
      return [];
    if (
      isPerson &&
      kind === operation.id &&
      !touch.changes &&
      !cell.isOverride &&
      entrance.path.placeholders.length === 0
    )
      return [];
    const { witnesses, isStrong } =
      isPerson && (kind !== operation.id || cell.isOverride)
        ? ofPerson(hunt, deed, cell)
        : adds
          ? ofParent(hunt, deed, cell, kind)
          : ofKind(hunt, deed, kind);
    // What could not be read is no such check, if those that make one have it too.
    const isRead =
      entrance.access !== 'unknown' ||
      (conduct.rights.length === 0 &&
        witnesses.some((one) => one.conduct.entrance.check?.node === entrance.check?.node));
    if (witnesses.length === 0 || (entrance.access === 'unknown' && !isStrong)) return [];
    const isCentral =
      operation.id === conduct.main?.operation.id ||
      cell.isOverride ||
      entrance.path.placeholders.some(({ name }) => name === input.name);
    const title = titleOf(entrance);
    const checks = conduct.tied.find(
      ({ name }) =>
        name !== input.name && entrance.path.placeholders.some((one) => one.name === name),
    );
    const lacks = checks
      ? `It checks \`${checks.name}\`, and nothing ties \`${input.name}\` to that`
      : 'Nothing ties it to the caller';
    const isSure =
      isStrong &&
      conduct.isWhole &&
      isRead &&
      isCentral &&
      !hasOwnGate(conduct, witnesses) &&
      !NOT_FOR_MEMBERS.test(entrance.path.text);
    return [
      leadOfDeed(hunt, deed, {
        start: hunt.locator.step(
          'source',
          input.node,
          `whoever calls ${title} chooses \`${input.name}\``,
        ),
        lacks: 'whoever owns the record',
        claim: `${title} ${verbOf(touch)} ${operation.store} by the input \`${input.name}\`. ${lacks}, as other routes do.`,
        trigger: `${requestTo(entrance)} with another user's \`${input.name}\``,
        witnesses,
        question: isSure ? undefined : `May every caller of ${title} use any \`${input.name}\`?`,
      }),
    ];
  });
}

/** A list of every record of a store, whose other routes all keep to the caller's. */
function leadOfList(hunt: Hunt, conduct: Conduct): Lead[] {
  const { entrance, touches } = conduct;
  return touches.flatMap((touch): Lead[] => {
    const { operation, keys, scope } = touch;
    if (
      touch.changes ||
      !touch.isShown ||
      !touch.isMeant ||
      touch.follows ||
      scope.is !== 'none' ||
      keys.some(({ input }) => input)
    )
      return [];
    const isPlain =
      hunt.siblings.rankOf(conduct) <= Rank.Member &&
      entrance.access === 'user' &&
      !conduct.heedsRights;
    const isNarrowed = touches.some(
      (one) => one.operation.id === operation.id && one.scope.is !== 'none',
    );
    if (!isPlain || isNarrowed || Names.person.test(operation.id)) return [];
    const all = hunt.siblings
      .deeds(operation.id, conduct)
      .filter((one) => one.touch.operation.id === operation.id);
    const isOwned = ({ touch: one }: Deed): boolean =>
      one.keys.some(
        ({ isCaller, isDirect, column }) => isCaller && isDirect && isOwnerColumn(column),
      );
    const owned = byHandler(all.filter(isOwned));
    if (owned.length === 0 || isListed(hunt, conduct, operation.id, false)) return [];
    const title = titleOf(entrance);
    const isSure =
      touch === conduct.main &&
      !touch.isFiltered &&
      owned.length >= FEWEST &&
      conduct.isWhole &&
      !hasOwnGate(conduct, owned) &&
      !NOT_FOR_MEMBERS.test(entrance.path.text) &&
      !/count|exist|aggregate/i.test(hunt.r.program.spelling(operation.call));
    return [
      leadOfDeed(
        hunt,
        { conduct, touch },
        {
          start: hunt.locator.step(
            'source',
            entrance.start,
            `any signed-in user may call ${title}`,
          ),
          lacks: 'whoever owns the records',
          claim: `${title} lists ${operation.store} with no filter by the caller, where other routes keep to the caller's.`,
          trigger: `${requestTo(entrance)}, which shows the records of others`,
          witnesses: owned.map(witnessOf),
          question: isSure
            ? undefined
            : `May every caller of ${title} see all of ${operation.store}?`,
        },
      ),
    ];
  });
}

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

const HELP =
  "Put the caller, or the tenant that was checked, in the query's filter, or compare the record's owner before it is used.";

export const uncheckedOwner: Rule = {
  id: 'unchecked-owner',
  title: "Someone else's record",
  description:
    'Input chooses a record, and nothing ties it to the caller or its tenant, though other routes ' +
    'do. The route may check one identifier and use another, or take the id of the user from the request.',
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
    python: {
      help: HELP,
      example: {
        file: 'app.py',
        buggy: views('id=note_id'),
        fixed: views('id=note_id, owner_id=current_user.id'),
      },
    },
  },
  hunt(hunt) {
    const { siblings } = hunt;
    const leads = siblings.all
      .filter((one) => one.entrance.access !== 'public' && !one.entrance.isForPeers)
      .flatMap((conduct) => [
        ...conduct.touches.flatMap((touch) => leadsOf(hunt, { conduct, touch })),
        ...leadOfList(hunt, conduct),
      ]);
    for (const lead of bestOfEach(leads)) hunt.report(uncheckedOwner, lead);
  },
};
