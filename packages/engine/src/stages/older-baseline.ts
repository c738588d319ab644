import { BASELINE_FILE, compareFindings, remember } from '@bug-hunter/changes';
import type { RememberedFinding } from '@bug-hunter/changes';
import type { Finding, Snapshot } from '@bug-hunter/contracts';
import { openSnapshot } from '@bug-hunter/sources';
import { lastCommitOf } from '@bug-hunter/sources/internal';
import { VERSION } from '../version.js';
import type { Repository } from './open-repository.js';
import { readBase } from './read-base.js';
import type { Sources } from './read-sources.js';
import { scanBase } from './scan-base.js';

const isOlder = ({ seenBy, ruleId }: RememberedFinding): boolean =>
  ruleId !== undefined && seenBy !== VERSION;

function baselineHash(snapshot: Snapshot): string | undefined {
  const result = snapshot.hash(BASELINE_FILE);
  return result.ok ? result.hash : undefined;
}

/** What today's analyzer finds in the commit that holds the baseline as it is. */
async function findingsWhenAccepted(
  repository: Repository,
  sources: Sources,
): Promise<Finding[] | undefined> {
  const { root, targets } = repository.snapshot;
  const { env, signal } = repository.host;
  const commit = await lastCommitOf(root, BASELINE_FILE, env, signal);
  if (commit === undefined) return undefined;
  const snapshot = await openSnapshot({
    cwd: root,
    confineTo: root,
    env,
    signal,
    view: { commit },
  });
  if (baselineHash(snapshot) !== baselineHash(repository.snapshot)) return undefined;
  const base = { snapshot: { ...snapshot, targets }, against: { kind: 'staged' as const } };
  const read = await readBase(repository, base, sources);
  return (await scanBase(repository, read, sources)).findings;
}

/**
 * A migration. Another release's analyzer may see more inputs of an accepted finding, or report it
 * at a caller of its sink. Its entries are restated as this one sees the code that was accepted.
 */
export async function restateBaseline(
  entries: RememberedFinding[],
  found: readonly Finding[],
  repository: Repository,
  sources: Sources,
): Promise<RememberedFinding[]> {
  const now = compareFindings(entries, found);
  const inDoubt = [...now.newSources.keys()].flatMap((finding) => now.earlierOf.get(finding) ?? []);
  if (now.added.length === 0 || ![...inDoubt, ...now.resolved].some(isOlder)) return entries;

  const accepted = await findingsWhenAccepted(repository, sources);
  const { earlierOf, added } = accepted ? compareFindings(entries, accepted) : now;
  const heirs = new Map([...earlierOf].map(([finding, entry]) => [entry, finding]));
  const unpaired = added.filter((finding) => !earlierOf.has(finding));
  const restated = entries.flatMap((entry) => {
    if (!isOlder(entry)) return [entry];
    const heir = heirs.get(entry);
    if (heir) return [{ ...entry, sources: heir.sources, seenBy: VERSION }];
    const isThere = ({ location }: Pick<Finding, 'location'>): boolean =>
      location.file === entry.file && location.startLine === entry.line;
    // In today's code, another finding on the same line may be an edit.
    const callers = unpaired
      .filter(({ ruleId, trace = [] }) => ruleId === entry.ruleId && trace.some(isThere))
      .filter((finding) => accepted !== undefined || !isThere(finding));
    const kept = { seenBy: VERSION, reason: entry.reason, expires: entry.expires };
    return callers.length > 0 ? callers.map((one) => ({ ...remember(one), ...kept })) : [entry];
  });
  if (compareFindings(restated, found).added.length < now.added.length) {
    repository.notices.push(
      `${BASELINE_FILE} is from another release, which saw fewer inputs of its findings. They stay accepted. Run "bug-hunter baseline" to record them.`,
    );
  }
  return restated;
}
