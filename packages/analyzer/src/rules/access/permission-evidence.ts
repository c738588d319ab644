import { onlyReads, sharesTie, type Conduct } from '../../access/conduct.js';
import { Names } from '../../access/names.js';
import { Rank, byHandler, type Deed, type Siblings } from '../../access/siblings.js';
import type { Touch } from '../../access/touches.js';
import { NO_CASE, guardOf, type Case } from './telling.js';

/** Siblings show a policy when this many agree, and this many for each that does not. */
const [FEWEST, FOR_EACH] = [2, 4];
/** A route that only says what would happen needs less than the one that does it. */
const ASKS_ONLY = /(?:test|validat|preview|check|search|query)\w*\/?$/i;

const needsRight = ({ entrance, rights }: Conduct): boolean =>
  entrance.access === 'role' || rights.some(({ isNamed }) => isNamed);

const deletes = ({ touches, main }: Conduct): boolean =>
  touches.some(({ operation: { verb, id } }) => verb === 'delete' && id === main?.operation.id);

/** It filters the store that it is there for by the caller, or writes the caller into it. */
function isOwnBusiness({ touches, main }: Conduct): boolean {
  const namesCaller = ({ isPersonal, data }: Touch): boolean =>
    isPersonal || data.some(({ isCaller, names = '' }) => isCaller && Names.person.test(names));
  return touches.some((one) => one.operation.id === main?.operation.id && namesCaller(one));
}

/** Whether a sibling checks its record as the route does, so that its right comes on top. */
const checksAlike = (own: Conduct, other: Conduct): boolean =>
  own.tied.length === 0 || sharesTie(own, other);

/** Most applications let more people read, or add, than change. */
function isLesser(own: Conduct, asking: readonly Conduct[]): boolean {
  return (
    onlyReads(own) ||
    own.main?.changes === false ||
    (own.main?.adds === true && !asking.some(({ main }) => main?.adds))
  );
}

/** The siblings that do the like, by whether they ask for a right. */
function sides(
  siblings: Siblings,
  { conduct, touch }: Deed,
  alike: readonly Deed[],
): { asking: Conduct[]; plain: number } {
  const isScoped = ({ scope, isOwn, data }: Touch): boolean =>
    scope.is !== 'none' || isOwn || data.some(({ tie }) => tie.is === 'sure');
  // Whoever may change any record needs a right that the owner of one does not.
  const isAsNarrow = (one: Touch, other: Touch): boolean =>
    (isScoped(one) || !isScoped(other)) && (one.isPersonal || !other.isPersonal);
  const all = byHandler(alike.filter((one) => one.touch === one.conduct.main));
  const asking = all.filter(
    (one) =>
      needsRight(one.conduct) && isAsNarrow(one.touch, touch) && checksAlike(conduct, one.conduct),
  );
  const plain = all.filter(
    (one) => siblings.rankOf(one.conduct) <= Rank.Member && isAsNarrow(touch, one.touch),
  );
  return { asking: asking.map((one) => one.conduct), plain: plain.length };
}

/** What the routes ask that do the like to its store or, failing those, that delete. */
export function ofStore(siblings: Siblings, conduct: Conduct): Case {
  const { entrance, main: touch, tied } = conduct;
  if (!touch) return NO_CASE;
  const deed = { conduct, touch };
  const alike = siblings
    .using(touch.operation.id, conduct)
    .filter((one) => one.touch.changes === touch.changes);
  const deleting = (): Deed[] =>
    siblings.all.flatMap((one) =>
      one.main && one.entrance.handler !== entrance.handler && deletes(one)
        ? { conduct: one, touch: one.main }
        : [],
    );
  const own = sides(siblings, deed, alike);
  const isOfAny = touch.changes && !touch.isOwn && touch.scope.is === 'none';
  const isByAction =
    own.asking.length < FEWEST &&
    isOfAny &&
    deletes(conduct) &&
    tied.length === 0 &&
    !siblings.using(touch.operation.id, conduct).some((one) => one.touch.isPersonal);
  const { asking, plain } = isByAction ? sides(siblings, deed, deleting()) : own;
  if (asking.length < Math.max(FEWEST, plain)) return NO_CASE;
  const near = siblings.neighbours(conduct);
  const isAmongThem = asking.filter((one) => near.includes(one)).length >= FEWEST;
  const isClear = isAmongThem || (isOfAny && (!isByAction || asking.length >= FOR_EACH));
  // The plain members of a tenant are often meant to do more than read.
  const areEnough = asking.length >= FOR_EACH * Math.max(plain, Number(tied.length > 0));
  return {
    witnesses: asking.map(guardOf),
    isStrong: isClear && areEnough && !isLesser(conduct, asking) && !isOwnBusiness(conduct),
  };
}

/** What the routes under its path ask. One that reads counts against a write only if it asks. */
export function ofArea(siblings: Siblings, conduct: Conduct): Case {
  const { entrance, main, tied, testsCaller } = conduct;
  const reads = onlyReads(conduct);
  const isLike = (one: Conduct): boolean =>
    one.entrance.access !== 'unknown' && (onlyReads(one) ? reads || needsRight(one) : !reads);
  const area = siblings.area(conduct, reads ? FEWEST + 1 : FEWEST, isLike);
  const isOwn = isOwnBusiness(conduct) && !area.some((one) => one.main?.isPersonal);
  if (isOwn || !area.every(needsRight) || !area.some((one) => checksAlike(conduct, one)))
    return NO_CASE;
  const acts =
    (main !== undefined || entrance.kind === 'http') && !ASKS_ONLY.test(entrance.path.text);
  return {
    witnesses: area.map(guardOf),
    isStrong: acts && !testsCaller && tied.length === 0 && !isLesser(conduct, area),
  };
}

/** What the routes of a record ask, for a route below them that does the like to that record. */
export function ofRecord(siblings: Siblings, conduct: Conduct): Case {
  const { entrance, main, heedsRights } = conduct;
  const reads = onlyReads(conduct);
  const above = siblings
    .above(conduct)
    .filter((one) => onlyReads(one) === reads && one.entrance.method !== 'DELETE');
  if (isOwnBusiness(conduct) || above.some((one) => siblings.rankOf(one) <= Rank.Member))
    return NO_CASE;
  const isOfRecord =
    main?.changes === !reads && above.some((one) => one.main?.operation.id === main.operation.id);
  return {
    witnesses: above.map(guardOf),
    isStrong: isOfRecord && !heedsRights && !ASKS_ONLY.test(entrance.path.text),
  };
}
