import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { BugHunterError } from '@bug-hunter/contracts';

const PROBE_TIMEOUT_MS = 120_000;

// The write is rolled back. It makes lmdb read its list of free pages too.
const READ_EVERYTHING = `
const { open, ABORT } = require(process.argv[1]);
const db = open(JSON.parse(process.argv[2]));
db.transactionSync(() => {
  for (const entry of db.getRange()) void entry.value;
  db.putSync('probe', '');
  return ABORT;
});
db.close();`;

export function damagedLedger(path: string, why: string, cause?: unknown): BugHunterError {
  return new BugHunterError('ledger-damaged', `The ledger ${path} is damaged: ${why}.`, {
    hint: 'This run cannot be resumed. Start a new one; other runs are not affected.',
    cause,
  });
}

/** lmdb maps its file and trusts it, so a damaged one kills the reader. A child reads it first. */
export async function probeLedger(options: { path: string }): Promise<void> {
  const { path } = options;
  if (!statSync(path, { throwIfNoEntry: false })?.size) {
    throw damagedLedger(path, 'the file is missing or empty');
  }
  const lmdb = createRequire(import.meta.url).resolve('lmdb');
  await new Promise<void>((resolve, reject) => {
    execFile(
      process.execPath,
      ['-e', READ_EVERYTHING, lmdb, JSON.stringify(options)],
      { env: { ELECTRON_RUN_AS_NODE: '1' }, timeout: PROBE_TIMEOUT_MS, windowsHide: true },
      (error) => {
        if (!error) resolve();
        else if (error.killed || error.signal === 'SIGINT' || typeof error.code === 'string') {
          const message = `The check of the ledger ${path} did not run to its end.`;
          const hint = 'Resume again.';
          reject(new BugHunterError('ledger-unchecked', message, { hint, cause: error }));
        } else reject(damagedLedger(path, 'lmdb cannot read it', error));
      },
    );
  });
}
