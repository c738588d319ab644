import { join } from 'node:path';
import { BASELINE_FILE, compareFindings, formatBaseline, remember } from '@bug-hunter/changes';
import type { RememberedFinding } from '@bug-hunter/changes';
import { validateInput, type Finding } from '@bug-hunter/contracts';
import {
  foldCauses,
  hasExpired,
  invalidOption,
  isNewFinding,
  termsSchema,
} from '@bug-hunter/contracts/internal';
import { writeFileSafely } from '@bug-hunter/sources';
import { placesNamed } from './named-findings.js';
import type { ChangeOptions, ScanOptions } from './options.js';
import { scanWithMask, type ScanResult } from './scan.js';
import { baselineNotices, expiredIn } from './stages/baseline-notices.js';
import { standing } from './standing.js';
import { VERSION } from './version.js';

export interface BaselineOptions extends Omit<ScanOptions, keyof ChangeOptions | 'failOn'> {
  /** Accepts only the findings with these ids, and leaves the other entries alone. */
  ids?: readonly string[];
  /** Why they are accepted. `ids` needs it. Without `ids`, it is for the entries that are added. */
  reason?: string;
  /** The last day on which they are accepted, as `YYYY-MM-DD` in UTC. */
  expires?: string;
  /** Drops the entries that no longer match, and accepts no finding but those of `ids`. */
  prune?: boolean;
}

export interface BaselineResult extends Omit<ScanResult, 'verdict'> {
  /** Absent when the scan was incomplete: the file is then as it was. */
  saved?: {
    file: string;
    /** How many the file accepts now. */
    findings: number;
    /** Those that this call accepted, or accepted anew. */
    added: Finding[];
    removed: number;
  };
}

type Terms = Pick<RememberedFinding, 'reason' | 'expires'>;

/** Scans, and accepts what is found. Earlier entries stay unless their place was scanned again. */
export async function saveBaseline(options: BaselineOptions): Promise<BaselineResult> {
  const { ids = [], prune = false } = options;
  const terms = termsOf(options);
  const { report, root, changes } = await scanWithMask({ ...options, everySource: true });
  if (!report.complete) return { report, root };
  if (prune && !changes) {
    throw invalidOption(
      `There is no ${BASELINE_FILE} to prune.`,
      'Run "bug-hunter baseline" first.',
    );
  }

  const { earlierOf, resolved, notRescanned } = changes ?? compareFindings<never, never>([], []);
  const entryOf = new Map([...earlierOf].map(([{ bugId }, entry]) => [bugId, entry]));
  const all = standing(report.findings);
  const isWhole = ids.length === 0 && !prune;
  const named = new Set(placesNamed(report, ids));
  const termsFor = (finding: Finding): Terms => {
    if (!isWhole) return terms;
    // Only a call that names a finding changes its terms, so an expired one stays expired.
    const entry = entryOf.get(finding.bugId);
    if (entry && (finding.acceptance || !isNewFinding(finding))) return entry;
    return (terms.expires === undefined && timedForerunner(finding, resolved)) || terms;
  };
  const written = new Map(
    (isWhole ? all : all.filter(({ bugId }) => named.has(bugId))).map((finding) => {
      const { reason, expires } = termsFor(finding);
      entryOf.delete(finding.bugId);
      return [finding, { ...remember(finding), seenBy: VERSION, reason, expires }];
    }),
  );
  const stale = isWhole || prune ? [] : resolved;
  const live = [...written.values(), ...(isWhole ? [] : entryOf.values())];
  const file = join(root, BASELINE_FILE);
  writeFileSafely(root, file, formatBaseline([...live, ...stale, ...notRescanned]));

  const isExpired = (entry: Terms): boolean => hasExpired(entry, report.run.generatedAt);
  const added = [...written].flatMap(([finding, entry]) =>
    !isExpired(entry) && (!isWhole || isNewFinding(finding)) ? finding : [],
  );
  const causes = new Set(
    [...all.filter((one) => !isNewFinding(one)), ...added].map((one) => one.cause ?? one),
  );
  const saved = {
    file,
    findings: causes.size + notRescanned.length,
    added: foldCauses(added),
    removed: resolved.length - stale.length,
  };
  // The scan spoke of the file as it was.
  const outdated = baselineNotices(resolved, expiredIn(all));
  const notices = [
    ...report.run.notices.filter((notice) => !outdated.includes(notice)),
    ...baselineNotices(stale, live.filter(isExpired)),
  ];
  return { report: { ...report, run: { ...report.run, notices } }, root, saved };
}

/** An edit can make a finding pass for a new one, and that must not lift its expiry. */
function timedForerunner(
  { ruleId, file, anchor }: Finding,
  resolved: readonly RememberedFinding[],
): RememberedFinding | undefined {
  return resolved.find(
    (one) => one.expires && one.ruleId === ruleId && (one.file === file || one.anchor === anchor),
  );
}

/** Runs before the scan, so that a mistake is reported at once. */
function termsOf({ ids = [], prune, reason, expires, now = Date.now }: BaselineOptions): Terms {
  const source = { name: 'An option', code: 'invalid-option' };
  const terms = validateInput({ reason, expires }, termsSchema, source);
  if (ids.length > 0 && reason === undefined) {
    throw invalidOption('--id needs --reason.', 'Say why the finding is accepted.');
  }
  if (ids.length === 0 && prune && (reason ?? expires) !== undefined) {
    throw invalidOption('--prune accepts nothing, so it takes no reason or expiry.', 'Add --id.');
  }
  const time = new Date(now()).toISOString();
  if (hasExpired(terms, time)) {
    const hint = `Give the last day on which it is accepted. In UTC, today is ${time.slice(0, 10)}.`;
    throw invalidOption(`--expires ${expires} is in the past.`, hint);
  }
  return terms;
}
