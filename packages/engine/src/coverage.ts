import type { FileCoverage, FileOutcome, Report } from '@bug-hunter/contracts';

const NAMED_FILES = 3;

function having(files: readonly FileCoverage[], ...outcomes: FileOutcome[]): FileCoverage[] {
  return files.filter(({ outcome }) => outcomes.includes(outcome));
}

export function summarise(files: readonly FileCoverage[]): Report['summary'] {
  const lines = (...outcomes: FileOutcome[]): number =>
    having(files, ...outcomes).reduce((sum, file) => sum + (file.lines ?? 0), 0);
  return {
    files: {
      total: files.length,
      scanned: having(files, 'scanned').length,
      limited: having(files, 'limited').length,
      skipped: having(files, 'skipped').length,
      notAnalysed: having(files, 'not-analysed').length,
      failed: having(files, 'failed').length,
    },
    lines: {
      total: lines('scanned', 'limited', 'not-analysed', 'failed'),
      analysed: lines('scanned', 'limited'),
    },
  };
}

export function failures(files: readonly FileCoverage[]): string[] {
  return describe(having(files, 'failed'), 'failed');
}

/** Why this coverage cannot pass for a whole scan. Empty when it can. */
export function incompleteReasons(
  files: readonly FileCoverage[],
  strict: boolean,
  mayBeEmpty: boolean = false,
): string[] {
  const reasons = failures(files);
  if (strict) {
    reasons.push(
      ...describe(having(files, 'not-analysed'), 'not analysed, which --strict forbids'),
      ...describe(having(files, 'limited'), 'analysed only in part, which --strict forbids'),
    );
  }
  if (!mayBeEmpty && having(files, 'scanned', 'limited').length === 0) {
    const why = [...new Set(files.flatMap(({ reason }) => reason ?? []))].sort().join(', ');
    reasons.push(
      files.length === 0
        ? 'Nothing was analysed: no source file is in scope.'
        : `Nothing was analysed: every source file was left out (${why}).`,
    );
    if (files.some(({ reason }) => reason === 'no-hunter')) {
      reasons.push(
        'Files in languages that the analyzer does not read need a model: add --model PROVIDER/NAME.',
      );
    }
  }
  return reasons;
}

/** One sentence that counts the files and names the first few, or none when there are no files. */
export function describe(
  files: readonly { path: string; reason?: string }[],
  what: string,
): string[] {
  if (files.length === 0) return [];
  const named = files.slice(0, NAMED_FILES).map(({ path, reason }) => `${path} (${reason})`);
  if (files.length > NAMED_FILES) named.push(`and ${files.length - NAMED_FILES} more`);
  return [`${files.length} ${files.length === 1 ? 'file' : 'files'} ${what}: ${named.join(', ')}.`];
}
