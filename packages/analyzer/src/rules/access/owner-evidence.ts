import type { Cell } from '../../access/cells.js';
import { hasOwnGate, sharesTie, type Conduct } from '../../access/conduct.js';
import { isIdentifier } from '../../access/names.js';
import { Rank, byHandler, type Deed, type Siblings } from '../../access/siblings.js';
import type { Touch } from '../../access/touches.js';
import { tableKey } from '../../stores/sql.js';
import type { Case, Witness } from './telling.js';

/** Siblings show a policy when this many agree, and this many for each that does not. */
const [FEWEST, FOR_EACH] = [2, 3];

/** Such a word in a path speaks of some other caller than a member. */
const NOT_FOR_MEMBERS = /admin|staff|moderat|hook|cron|internal/gi;

/** Whether neither its gates nor its path set a route apart from those that make the check. */
export function hasSameCallers(own: Conduct, witnesses: readonly Witness[]): boolean {
  const isShared = (word: string): boolean =>
    witnesses.some(({ conduct }) => conduct.entrance.path.text.includes(word));
  return (
    !hasOwnGate(own, witnesses) &&
    (own.entrance.path.text.match(NOT_FOR_MEMBERS) ?? []).every(isShared)
  );
}

export function witnessOf({ conduct, touch: { scope, operation } }: Deed): Witness {
  return {
    conduct,
    check: scope.is === 'sure' ? scope.node : (conduct.tied[0]?.node ?? operation.site),
  };
}

/** Whether it asks for a right that is over no one record, and so may be over all of them. */
export function isOverAll(siblings: Siblings, conduct: Conduct): boolean {
  return siblings.rankOf(conduct) > Rank.Member && conduct.tied.length === 0;
}

const picks = ({ keys }: Touch, kind: string): Cell[] =>
  keys.filter(({ input, names }) => input && names === kind);

/** The siblings whose checks say something of the route. */
function peersOf(siblings: Siblings, own: Conduct, all: readonly Deed[]): Deed[] {
  const { rights, entrance } = own;
  if (!isOverAll(siblings, own))
    return all.filter(({ conduct }) => conduct.entrance.access !== 'public');
  const hasSameRight = (other: Conduct): boolean =>
    other.entrance.access === entrance.access &&
    (rights.length === 0
      ? other.entrance.check?.node === entrance.check?.node
      : rights.every(({ name }) => other.rights.some((one) => one.name === name)));
  // Only a filter of the same store by the caller's tenant shows that the right ends there.
  const isByTenant = ({ operation, keys }: Touch): boolean =>
    keys.some(({ input }) => !input) &&
    own.touches.some((one) => one.operation.id === operation.id);
  return all.filter(({ conduct, touch }) => hasSameRight(conduct) && isByTenant(touch));
}

/** The routes that are there to show records of the store, whoever owns them. */
function openReads(siblings: Siblings, own: Conduct, store: string): Deed[] {
  return siblings
    .using(store, own)
    .filter(
      ({ conduct, touch }) =>
        touch === conduct.main && !touch.changes && !touch.follows && touch.scope.is === 'none',
    );
}

/** Whether a caller with no more rights can list every record of the store. */
export function isListed(siblings: Siblings, own: Conduct, store: string): boolean {
  return openReads(siblings, own, store).some(({ conduct, touch }) => {
    const rank = siblings.rankOf(conduct);
    const picksOne = touch.keys.some(
      ({ names, input }) => names ?? (input && rank === Rank.Anyone),
    );
    return rank <= siblings.rankOf(own) && !picksOne;
  });
}

/** Whether that is so, or anyone may read one. */
function isShared(siblings: Siblings, own: Conduct, store: string): boolean {
  const isPublic = ({ conduct }: Deed): boolean => conduct.entrance.access === 'public';
  return isListed(siblings, own, store) || openReads(siblings, own, store).some(isPublic);
}

/** How the other routes treat a kind of record that this one lets any input pick. */
export function ofKind(siblings: Siblings, { conduct, touch }: Deed, kind: string): Case {
  const all = siblings.naming(kind, conduct);
  const peers = peersOf(siblings, conduct, all);
  const picking = (deeds: readonly Deed[], is: Cell['tie']['is']): Deed[] =>
    byHandler(
      deeds
        .filter((one) => (one.conduct.main?.changes ?? false) === touch.changes)
        .filter((one) => picks(one.touch, kind).some(({ tie }) => tie.is === is)),
    );
  const rank = siblings.rankOf(conduct);
  const asOpen = all.filter(
    (one) => siblings.rankOf(one.conduct) <= rank && (one.touch.changes || one.touch.isShown),
  );
  const [tying, open] = [picking(peers, 'sure'), picking(asOpen, 'none')];
  const lists = peers.filter(({ conduct: other, touch: one }) => {
    const isScoped =
      one.scope.is === 'sure' || (one.scope.is === 'maybe' && sharesTie(other, conduct));
    const isList =
      one.operation.id === kind && one.operation.verb === 'read' && picks(one, kind).length === 0;
    return isList && one.isShown && isScoped && other.main?.adds !== true;
  });
  const isHidden = !isShared(siblings, conduct, kind);
  // Where each caller lists only its own, the others' are not meant to be picked either.
  const isPrivate = touch.operation.id === kind && lists.length > 0 && isHidden;
  const agreeing = tying.length + Number(touch.changes && tying.length > 0 && lists.length > 0);
  const isCustom =
    agreeing >= Math.max(FEWEST, FOR_EACH * open.length) && (touch.changes || isHidden);
  return {
    witnesses: byHandler([...tying, ...lists]).map(witnessOf),
    isStrong: isCustom || isPrivate,
  };
}

/** How the other routes fill a column that says whose a record is. */
export function ofPerson(siblings: Siblings, { conduct, touch }: Deed, cell: Cell): Case {
  const { id, verb } = touch.operation;
  const person = cell.names ?? id;
  const isMine = ({ isCaller, names, column }: Cell): boolean =>
    isCaller && (names ?? (isIdentifier(column) ? id : tableKey(column))) === person;
  const filtering = (deeds: readonly Deed[]): Witness[] =>
    byHandler(peersOf(siblings, conduct, deeds).filter((one) => one.touch.keys.some(isMine))).map(
      witnessOf,
    );
  const ofStore = filtering(siblings.using(id, conduct));
  if (ofStore.length > 0)
    return {
      witnesses: ofStore,
      isStrong: cell.isOverride || touch.changes || !isShared(siblings, conduct, id),
    };
  // With no word on this store, what the application does with all others counts.
  const ofAny =
    verb === 'delete' || verb === 'update' ? filtering(siblings.naming(person, conduct)) : [];
  return { witnesses: ofAny, isStrong: ofAny.length >= FEWEST * FOR_EACH };
}

/** Whether many routes let input pick such a record, and none checks it. Its owner then means nothing to the application. */
export function isNeverChecked(siblings: Siblings, { conduct }: Deed, kind: string): boolean {
  const picking = siblings
    .naming(kind, conduct)
    .filter(({ touch }) => picks(touch, kind).length > 0);
  const isTied = ({ touch }: Deed): boolean =>
    picks(touch, kind).some(({ tie }) => tie.is === 'sure');
  return !picking.some(isTied) && byHandler(picking).length > FEWEST * FOR_EACH;
}

/** How the other routes keep to the caller's tenant, for a route that lets input pick the tenant itself. */
export function ofTenant(siblings: Siblings, { conduct, touch }: Deed, kind: string): Case {
  const isByIt = ({ isCaller, names }: Cell): boolean => isCaller && names === kind;
  const witnesses = byHandler(
    peersOf(siblings, conduct, siblings.naming(kind, conduct)).filter((one) =>
      one.touch.keys.some(isByIt),
    ),
  ).map(witnessOf);
  const isHidden = touch.changes || !isShared(siblings, conduct, kind);
  return { witnesses, isStrong: isHidden && witnesses.length >= FEWEST * FOR_EACH };
}

/** A record that is added under someone else's does harm when those who list that one's see it. */
export function ofParent(siblings: Siblings, deed: Deed, kind: string, isInPath: boolean): Case {
  const { conduct, touch } = deed;
  const { witnesses, isStrong } = ofKind(siblings, deed, kind);
  const isByParent = ({ names, tie }: Cell): boolean => names === kind && tie.is === 'sure';
  const isSeen = siblings
    .using(touch.operation.id, conduct)
    .some(({ touch: one }) => one.isShown && !one.isPersonal && one.keys.some(isByParent));
  return {
    witnesses: isSeen || isInPath || isStrong ? witnesses : [],
    // A client that is made for the caller may keep its rows apart.
    isStrong: isStrong && touch.scope.is === 'none' && (isSeen || (isInPath && !touch.isPersonal)),
  };
}
