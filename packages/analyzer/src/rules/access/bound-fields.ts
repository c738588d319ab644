import type { Cell } from '../../access/cells.js';
import { Names } from '../../access/names.js';
import { Rank, byHandler, deedsOf, type Deed, type Siblings } from '../../access/siblings.js';
import { titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { Words } from '../../map/access/words.js';
import { wordsOf } from '../../program/words.js';
import type { RuleContext } from '../../rule-context.js';
import { bestOfEach, guardOf, leadOfRoute, requestTo, type Witness } from './telling.js';

/** A column of an account that gives it a right, and that the request sets. */
export interface Grant {
  column: string;
  input: NonNullable<Cell['input']>;
  /** The routes whose checks read it. */
  witnesses: Witness[];
  isStrong: boolean;
}

const ACCOUNT = /(?:user|account|member|customer|profile|employee)$/;
/** Whoever sets an application up is meant to make its first administrator. */
const FIRST_RUN = /install|init|bootstrap|admin/i;

/** What a plain caller can give an account, in a language whose requests are bound into structs. */
export function grantsOf(siblings: Siblings, { conduct, touch }: Deed): Grant[] {
  const { entrance, tied, heedsRights, takesSecret } = conduct;
  const { id, verb } = touch.operation;
  if (verb === 'read' || !ACCOUNT.test(id) || entrance.access === 'role') return [];
  const isPlain = siblings.rankOf(conduct) <= Rank.Member && !heedsRights;
  // "An administrator, or the account's own user".
  const isOwnAccount = !touch.adds && tied.length > 0 && touch.scope.is === 'sure';
  if (!isPlain && !isOwnAccount) return [];
  const isSetUp = [Words.firstSteps, FIRST_RUN].some((words) => words.test(entrance.path.text));
  const isStrong =
    !isSetUp && (/(?:user|account)$/.test(id) ? true : touch.isPersonal && !takesSecret);
  return touch.data.flatMap(({ column, input, isDirect, isExamined }) => {
    if (!input || !isDirect || isExamined || !Names.grant.test(column)) return [];
    const readers = siblings.all.filter(({ rightFields }) => rightFields.has(wordsOf(column)));
    return { column, input, witnesses: byHandler(readers.map(guardOf)), isStrong };
  });
}

/** The leads for a struct that is bound to a request and saved whole, with a role or a balance in it. */
export function boundRecords(cx: RuleContext): Lead[] {
  const { siblings } = cx;
  const deeds = siblings.all
    .filter(({ entrance }) => !entrance.isForPeers)
    .flatMap(deedsOf)
    .filter(({ touch }) => touch.takesAll);
  const leads = deeds.flatMap((deed) => {
    const { conduct, touch } = deed;
    const { entrance, isCut } = conduct;
    const title = titleOf(entrance);
    return grantsOf(siblings, deed).map(({ column, input, witnesses, isStrong }) =>
      leadOfRoute(cx, entrance, touch, {
        source: { node: input.node, note: 'the request is bound into the struct' },
        lack: 'with every field that the request gives',
        claim: `The request to ${title} can set any column of ${touch.operation.store}, ${column} included.`,
        trigger: `${requestTo(entrance)} with a \`${input.name}\` of your choice`,
        witnesses,
        question:
          isStrong && !isCut && entrance.access !== 'unknown'
            ? undefined
            : `May every caller of ${title} set \`${input.name}\`?`,
      }),
    );
  });
  return bestOfEach(leads);
}
