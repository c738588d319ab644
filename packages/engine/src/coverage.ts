import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import type { FileCoverage, FileOutcome, Report } from '@bug-hunter/contracts/internal';
import { CONFIG_FILE } from './config.js';

const MOST_NAMED = 3;
const ANALYSED = /^(?:javascript|typescript|vue|svelte|astro|html|python|notebook|jinja|go)$/;
const UNREADABLE = /^(?:too-large|too-deep|unparsable|not-text)$/;
/** Imported code that is out of reach, and is neither settings nor a tool's output. */
const OUT_OF_REACH = /^(?:ignored|linked)-code$/;
/** Nearly every application has some of these, and a change to one alone is everyday work. */
const SUPPORTING = /^(?:shell|powershell|template)$/;

export interface Standard {
  strict: boolean;
  /** The change holds no source, so analysing nothing leaves nothing out. */
  mayBeEmpty: boolean;
  /** A model or a worker reads every language. */
  readsAll: boolean;
  /** The command has no `--model` to recommend. */
  takesNoModel?: boolean;
  /** In a diff scan, the files on which the change is judged. */
  touched: ReadonlySet<string> | undefined;
}

function having(files: readonly FileCoverage[], ...outcomes: FileOutcome[]): FileCoverage[] {
  return files.filter(({ outcome }) => outcomes.includes(outcome));
}

export function summarise(files: readonly FileCoverage[]): Report['summary'] {
  return {
    files: {
      total: files.length,
      scanned: having(files, 'scanned').length,
      limited: having(files, 'limited').length,
      skipped: having(files, 'skipped').length,
      notAnalysed: having(files, 'not-analysed').length,
      failed: having(files, 'failed').length,
    },
    lines: { total: linesOf(files), analysed: linesOf(having(files, 'scanned', 'limited')) },
  };
}

export function failures(files: readonly FileCoverage[]): string[] {
  return describe(having(files, 'failed'), 'failed');
}

/** Why this coverage cannot pass for a whole scan. Empty when it can. */
export function incompleteReasons(files: readonly FileCoverage[], standard: Standard): string[] {
  const { strict, mayBeEmpty, readsAll, touched } = standard;
  const judged = files.filter(({ path }) => touched?.has(path) ?? true);
  const lost = having(judged, 'not-analysed').filter(
    ({ reason = '', language = '' }) =>
      OUT_OF_REACH.test(reason) ||
      (UNREADABLE.test(reason) && (readsAll || ANALYSED.test(language))),
  );
  const reasons = [...failures(files), ...describe(lost, 'could not be analysed')];
  if (lost.some(({ reason }) => reason === 'too-large')) {
    reasons.push(
      `"thresholds.maxFileBytes" in ${CONFIG_FILE} raises the size limit, to 16 MiB at most.`,
    );
  }
  if (strict) {
    const others = having(files, 'not-analysed').filter((file) => !lost.includes(file));
    reasons.push(
      ...describe(others, 'not analysed, which --strict forbids'),
      ...describe(having(files, 'limited'), 'analysed only in part, which --strict forbids'),
    );
  }

  const isEmpty = !mayBeEmpty && having(files, 'scanned', 'limited').length === 0;
  const counted =
    touched && !isMostlyUnread(files)
      ? judged.filter(({ language = '' }) => !SUPPORTING.test(language))
      : judged;
  const unread = isEmpty || isMostlyUnread(counted) ? having(counted, 'not-analysed') : [];
  if (isEmpty) reasons.push(nothingAnalysed(files));
  else if (unread.length > 0) reasons.push(mostlyUnread(counted, touched !== undefined));
  if (!standard.takesNoModel && unread.some(({ reason }) => reason === 'no-hunter')) {
    reasons.push(
      'Files in languages that the analyzer does not read need a model: add --model PROVIDER/NAME.',
    );
  }
  const [example] = [...lost, ...unread.toSorted((a, b) => (b.lines ?? 0) - (a.lines ?? 0))];
  if (example && !isEmpty) reasons.push(howToNarrow(example));
  return reasons;
}

/** A failed file has a reason of its own, and another cure. */
function isMostlyUnread(files: readonly FileCoverage[]): boolean {
  return linesOf(having(files, 'not-analysed')) > linesOf(files) / 2;
}

function linesOf(files: readonly FileCoverage[]): number {
  return files.reduce(
    (sum, { outcome, lines = 0 }) => sum + (outcome === 'skipped' ? 0 : lines),
    0,
  );
}

function nothingAnalysed(files: readonly FileCoverage[]): string {
  const why = [...new Set(files.flatMap(({ reason }) => reason ?? []))].sort().join(', ');
  return files.length === 0
    ? 'Nothing was analysed: no source file is in scope.'
    : `Nothing was analysed: every source file was left out (${why}).`;
}

function mostlyUnread(files: readonly FileCoverage[], isChange: boolean): string {
  const { total, analysed } = summarise(files).lines;
  const missed = [...groupBy(having(files, 'not-analysed'), ({ language = 'other' }) => language)]
    .map(([language, some]) => ({ language, lines: linesOf(some) }))
    .sort((a, b) => b.lines - a.lines || compareText(a.language, b.language))
    .map(({ language, lines }) => `${lines} of ${language}`);
  const where = isChange ? 'of the changed files' : 'in scope';
  return `Less than half of the source lines ${where} were analysed (${analysed} of ${total}). Not analysed: ${missed.join(', ')}.`;
}

function howToNarrow({ path, reason }: FileCoverage): string {
  const extension = reason === 'no-hunter' ? /\.\w+$/.exec(path)?.[0] : undefined;
  // The user may paste this into a shell, so a name that a shell would act on is not shown.
  const glob = extension ? `*${extension}` : /^[\w./@+ -]+$/.test(path) ? path : 'GLOB';
  return `To leave code out on purpose, name the paths to scan, or use --include or --exclude, as in --exclude "${glob}". ${CONFIG_FILE} takes "include" and "exclude" too.`;
}

/** One sentence that counts the files and names the first few, or none when there are no files. */
export function describe(
  files: readonly { path: string; reason?: string }[],
  what: string,
): string[] {
  if (files.length === 0) return [];
  const named = firstFew(files.map(({ path, reason }) => `${path} (${reason})`));
  return [`${files.length} ${files.length === 1 ? 'file' : 'files'} ${what}: ${named}.`];
}

export function firstFew(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return [...names.slice(0, MOST_NAMED), ...(rest > 0 ? [`and ${rest} more`] : [])].join(', ');
}

/** The first few as `path:line`. */
export function firstPlaces(places: readonly { file: string; line: number }[]): string {
  const sorted = places.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line);
  return firstFew([...new Set(sorted.map(({ file, line }) => `${file}:${line}`))]);
}
