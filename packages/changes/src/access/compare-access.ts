import { BY_EXPOSURE, compareEntryPoints } from '@bug-hunter/contracts/internal';
import type { ChangedEntryPoint, EntryPoint } from '@bug-hunter/contracts/internal';
import { Blame } from './blame.js';
import { withEarlierNames } from './earlier-names.js';
import { Edits, type ChangedCode } from './edits.js';
import { lossesOf, rightsOnlyIn, type Loss } from './losses.js';
import { pairRoutes } from './pair-routes.js';
import { RenamedNames } from './renamed-names.js';

export interface CompareAccessOptions extends ChangedCode {
  /** Whether a finding may be placed in this later file. By default in any. */
  canReportOn?(path: string): boolean;
  /** The earlier files that were not analysed in full. */
  unread?: ReadonlySet<string>;
  /** One of the maps was cut short. */
  isPartial?: boolean;
}

/** A route that has lost a protection. */
export interface WeakenedRoute {
  was: EntryPoint;
  now: EntryPoint;
  /** The gravest first. */
  losses: [Loss, ...Loss[]];
  /** The later line of the edit that most likely did it. */
  edit: { file: string; line: number } | undefined;
  /** What is missing from a map may explain the difference. */
  isDoubtful: boolean;
}

export interface AccessChanges {
  /** The new routes and those whose access differs, the least guarded first. */
  listed: ChangedEntryPoint[];
  weakened: WeakenedRoute[];
}

function detailsOf(was: EntryPoint, now: EntryPoint, losses: readonly Loss[]): string[] {
  const [lost, gained] = [rightsOnlyIn(was, now), rightsOnlyIn(now, was)];
  const inPlaceOf = lost.length > 0 ? ` in place of ${lost.join(', ')}` : '';
  return [
    ...(gained.length > 0 ? [`asks for ${gained.join(', ')}${inPlaceOf}`] : []),
    ...losses.flatMap(({ of, detail }) => (of === 'access' ? [] : detail)),
  ];
}

function entryOf({ kind, method, path, access, handler }: EntryPoint): ChangedEntryPoint {
  return { kind, ...(method && { method }), path, access, file: handler.file, line: handler.line };
}

/** Tells how a change alters who may call what, from the maps of its two sides. It is pure. */
export function compareAccess(
  earlier: readonly EntryPoint[],
  later: readonly EntryPoint[],
  options: CompareAccessOptions,
): AccessChanges {
  const edits = new Edits(options);
  const blame = new Blame(edits, (path) => options.canReportOn?.(path) ?? true);
  const pairs = pairRoutes(earlier, later, edits);
  let renamed: RenamedNames | undefined;
  const names = (): RenamedNames => (renamed ??= new RenamedNames(edits));
  const wasUnread = ({ file }: { file: string }): boolean =>
    options.unread?.has(edits.earlierPath(file)) ?? false;
  const rank = ({ access }: EntryPoint): number => BY_EXPOSURE.indexOf(access);

  const changes: AccessChanges = { listed: [], weakened: [] };
  for (const now of later.toSorted((a, b) => rank(a) - rank(b) || compareEntryPoints(a, b))) {
    const was = pairs.get(now);
    if (!was) {
      changes.listed.push(entryOf(now));
      continue;
    }
    const alike = withEarlierNames(was, now, names);
    const losses = lossesOf(was, alike, edits);
    const details = detailsOf(was, alike, losses);
    if (was.access !== now.access || details.length > 0)
      changes.listed.push({ ...entryOf(now), earlier: { access: was.access }, details });
    const [loss, ...others] = losses;
    if (!loss) continue;
    const { file, line } = blame.editFor(was, alike, loss) ?? {};
    const edit = file === undefined || line === undefined ? undefined : { file, line };
    // Its true earlier self may be one that the earlier map lacks.
    const hasMoved = edits.laterPath(was.handler.file) !== now.handler.file;
    const isDoubtful =
      (hasMoved && wasUnread(now.handler)) ||
      (loss.use !== undefined && wasUnread(loss.use)) ||
      (options.isPartial === true && (hasMoved || was.path !== now.path || !edit));
    changes.weakened.push({ was, now, losses: [loss, ...others], edit, isDoubtful });
  }
  return changes;
}
