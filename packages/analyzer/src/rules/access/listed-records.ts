import type { Cell } from '../../access/cells.js';
import { Names, isOwnerColumn } from '../../access/names.js';
import { Rank, byHandler, type Deed } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { RuleContext } from '../../rule-context.js';
import { hasSameCallers, isListed, witnessOf } from './owner-evidence.js';
import { leadOfRoute, requestTo } from './telling.js';

const FEWEST = 2;
const SHOWS_NO_RECORD = /count|exist|aggregate/i;

/** Whether a filter keeps to the caller's records by a column of the store. */
export const isByOwner = ({ isCaller, isDirect, column }: Cell): boolean =>
  isCaller && isDirect && isOwnerColumn(column);

function listsAll({ conduct, touch }: Deed): boolean {
  const { operation, keys, changes, follows, isShown, isMeant } = touch;
  const isNarrowed = conduct.touches.some(
    (one) => one.operation.id === operation.id && one.scope.is !== 'none',
  );
  return (
    isShown && isMeant && !changes && !follows && !isNarrowed && !keys.some(({ input }) => input)
  );
}

/** The lead for a list of every record of a store, whose other routes keep to the caller's. */
export function listedRecords(cx: RuleContext, deed: Deed): Lead[] {
  const { siblings, r } = cx;
  const { conduct, touch } = deed;
  const { entrance } = conduct;
  const { id, store, call } = touch.operation;
  const isForMembers =
    entrance.access === 'user' && siblings.rankOf(conduct) === Rank.Member && !conduct.heedsRights;
  if (!isForMembers || Names.person.test(id) || !listsAll(deed)) return [];
  const witnesses = byHandler(
    siblings.using(id, conduct).filter((one) => one.touch.keys.some(isByOwner)),
  ).map(witnessOf);
  if (witnesses.length === 0 || isListed(siblings, conduct, id)) return [];
  const isWhole =
    touch === conduct.main && !touch.isFiltered && !SHOWS_NO_RECORD.test(r.program.spelling(call));
  const isPlain = !conduct.isCut && hasSameCallers(conduct, witnesses);
  const title = titleOf(entrance);
  const lead = leadOfRoute(cx, entrance, touch, {
    source: { node: entrance.start, note: `any signed-in user may call ${title}` },
    lack: 'whoever owns the records',
    claim: `${title} lists ${store} with no filter by the caller, where other routes keep to the caller's.`,
    trigger: `${requestTo(entrance)}, which shows the records of others`,
    witnesses,
    question:
      isWhole && isPlain && witnesses.length >= FEWEST
        ? undefined
        : `May every caller of ${title} see all of ${store}?`,
  });
  return [lead];
}
