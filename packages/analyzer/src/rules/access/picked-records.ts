import type { Cell } from '../../access/cells.js';
import { onlyReads, type Conduct } from '../../access/conduct.js';
import { Names, isOwnerColumn, namedBy } from '../../access/names.js';
import { Rank, type Deed } from '../../access/siblings.js';
import type { Touch } from '../../access/touches.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import type { RuleContext } from '../../rule-context.js';
import {
  hasSameCallers,
  isNeverChecked,
  isOverAll,
  ofKind,
  ofParent,
  ofPerson,
  ofTenant,
} from './owner-evidence.js';
import {
  NO_CASE,
  leadOfRoute,
  requestTo,
  strongest,
  verbOf,
  type Case,
  type Witness,
} from './telling.js';

/** A cell in which an input names a record. */
type Pick = Cell & { input: NonNullable<Cell['input']>; names: string };

const isInPath = ({ entrance }: Conduct, input: string): boolean =>
  entrance.path.placeholders.some(({ name }) => name === input);

/** The inputs that pick its records, or that a new one is put under, and that nothing ties to the caller. */
function untiedPicks(touch: Touch): Pick[] {
  const { adds, data, keys, changes, isShown, feeds } = touch;
  // Since such an input may be the caller, all that is found by it looks tied in some way.
  const isUntied = ({ tie, isOverride }: Cell): boolean =>
    isOverride && !adds ? tie.is !== 'sure' : tie.is === 'none' && (changes || isShown || feeds);
  return (adds ? data : keys).filter(
    (cell): cell is Pick => cell.input !== undefined && cell.names !== undefined && isUntied(cell),
  );
}

function caseOf({ siblings, r }: RuleContext, deed: Deed, pick: Pick): Case {
  const { conduct, touch } = deed;
  const { names: kind, input, isOverride } = pick;
  const isOfStore = kind === touch.operation.id;
  const isPerson =
    Names.person.test(kind) || (isOfStore && Names.person.test(namedBy(input.name) ?? ''));
  if (touch.adds && isOfStore) return NO_CASE;
  if (r.language.isTyped && isOfStore && !isPerson && Names.tenant.test(kind))
    return strongest([ofKind(siblings, deed, kind), ofTenant(siblings, deed, kind)]);
  if (r.language.isTyped && !isPerson && isNeverChecked(siblings, deed, kind))
    return { ...ofKind(siblings, deed, kind), isStrong: false };
  if (!isPerson)
    return touch.adds
      ? ofParent(siblings, deed, kind, isInPath(conduct, input.name))
      : ofKind(siblings, deed, kind);
  if (isOfStore && !isOverride) {
    // Users look each other up.
    const isLookUp =
      !touch.changes && (onlyReads(conduct) || conduct.entrance.path.placeholders.length === 0);
    if (isLookUp) return NO_CASE;
    const isPlainWrite = touch.changes && siblings.rankOf(conduct) === Rank.Member;
    return strongest([
      ofKind(siblings, deed, kind),
      isPlainWrite ? ofPerson(siblings, deed, pick) : NO_CASE,
    ]);
  }
  // A record may be made for a recipient, whom its input does not call its owner.
  const isSharing =
    touch.adds && (touch.data.some(({ tie }) => tie.is !== 'none') || !isOwnerColumn(input.name));
  const managesUsers = !isOfStore && isOverAll(siblings, conduct);
  return isSharing || managesUsers ? NO_CASE : ofPerson(siblings, deed, pick);
}

/** Whether nothing about the route may be the check that seems to be missing. */
function isPlain({ conduct, touch }: Deed, pick: Pick, witnesses: readonly Witness[]): boolean {
  const { entrance, rights, main, heedsRights } = conduct;
  // What could not be read is no such check, if those that make one have it too.
  const isShared =
    rights.length === 0 &&
    witnesses.some((one) => one.conduct.entrance.check?.node === entrance.check?.node);
  const isCentral =
    touch.operation.id === main?.operation.id ||
    pick.isOverride ||
    (isInPath(conduct, pick.input.name) && (!heedsRights || pick.names === touch.operation.id));
  // An administrator may be let to name another user.
  if (pick.isOverride && heedsRights) return false;
  if (conduct.isCut || (entrance.access === 'unknown' && !isShared) || !isCentral) return false;
  return hasSameCallers(conduct, witnesses);
}

/** The leads for the records that a route lets input pick, where its siblings keep to the caller's. */
export function pickedRecords(cx: RuleContext, deed: Deed): Lead[] {
  const { conduct, touch } = deed;
  const { entrance, tied } = conduct;
  return untiedPicks(touch).flatMap((pick): Lead[] => {
    const { witnesses, isStrong } = caseOf(cx, deed, pick);
    if (witnesses.length === 0 || (entrance.access === 'unknown' && !isStrong)) return [];
    const { name, node } = pick.input;
    const title = titleOf(entrance);
    const other = tied.find((one) => one.name !== name && isInPath(conduct, one.name));
    const lack = other
      ? `It checks \`${other.name}\`, and nothing ties \`${name}\` to that`
      : 'Nothing ties it to the caller';
    const lead = leadOfRoute(cx, entrance, touch, {
      source: { node, note: `whoever calls ${title} chooses \`${name}\`` },
      lack: 'whoever owns the record',
      claim: `${title} ${verbOf(touch)} ${touch.operation.store} by the input \`${name}\`. ${lack}, as other routes do.`,
      trigger: `${requestTo(entrance)} with another user's \`${name}\``,
      witnesses,
      question:
        isStrong && isPlain(deed, pick, witnesses)
          ? undefined
          : `May every caller of ${title} use any \`${name}\`?`,
    });
    return [lead];
  });
}
