import { readFileSync } from 'node:fs';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';

/** The packages are ESM only, so `require` and resolvers that ignore `exports` may fail. */
const UNSUPPORTED = ['node10', 'node16-cjs'];

/**
 * What publint and are-the-types-wrong find in a tarball.
 * @param {string} file @returns {Promise<string[]>}
 */
export async function publishingProblems(file) {
  const bytes = new Uint8Array(readFileSync(file));
  const lint = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
  const problems = lint.messages.map(
    (message) => `publint: ${formatMessage(message, lint.pkg, { color: false })}`,
  );
  // A command that exports nothing needs no types.
  if (lint.pkg['exports'] === undefined) return problems;

  const result = await checkPackage(createPackageFromTarballData(bytes));
  if (result.types === false) return [...problems, 'are-the-types-wrong: it has no types'];
  const wrong = result.problems.filter((problem) => {
    if ('resolutionKind' in problem) return !UNSUPPORTED.includes(problem.resolutionKind);
    return !('resolutionOption' in problem && UNSUPPORTED.includes(problem.resolutionOption));
  });
  return [...problems, ...wrong.map((one) => `are-the-types-wrong: ${JSON.stringify(one)}`)];
}
