import { Rank, byHandler, type Deed } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { RuleContext } from '../../rule-context.js';
import { hasSameCallers, witnessOf } from './owner-evidence.js';
import { leadOfRoute, requestTo, verbOf } from './telling.js';

const FEWEST = 2;

/** The lead for a route that deletes every record of a store, whose other routes keep to the caller's. */
export function unfilteredWrites(cx: RuleContext, { conduct, touch }: Deed): Lead[] {
  const { siblings } = cx;
  const { entrance, main, heedsRights, testsCaller, isCut } = conduct;
  const { id, store, verb } = touch.operation;
  const isOfAll = verb === 'delete' && !touch.isFiltered && !touch.follows && !touch.isOwn;
  if (!isOfAll || touch !== main || siblings.rankOf(conduct) !== Rank.Member) return [];
  const witnesses = byHandler(
    siblings.using(id, conduct).filter((one) => one.touch.scope.is === 'sure'),
  ).map(witnessOf);
  if (witnesses.length === 0) return [];
  const isPlain = !isCut && !heedsRights && !testsCaller && hasSameCallers(conduct, witnesses);
  const title = titleOf(entrance);
  const lead = leadOfRoute(cx, entrance, touch, {
    source: { node: entrance.start, note: `any signed-in user may call ${title}` },
    lack: 'whoever owns the records',
    claim: `${title} ${verbOf(touch)} ${store} with no filter, where other routes keep to the caller's.`,
    trigger: `${requestTo(entrance)}, which deletes the records of others`,
    witnesses,
    question:
      isPlain && witnesses.length >= FEWEST
        ? undefined
        : `May every caller of ${title} delete all of ${store}?`,
  });
  return [lead];
}
