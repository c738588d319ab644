import { exec, execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { DATA_DIR } from './attachments.js';

const run = promisify(exec);
const runFile = promisify(execFile);
const OPTIONS = { cwd: DATA_DIR, encoding: 'buffer' };

export async function archiveFolder(job) {
  const { stdout } = await run(`tar -cf - ./${job.folder}`, OPTIONS); // bug: command-injection
  return stdout;
}

// Safe: no shell runs, and the id is digits only.
export async function archiveDelivery(id) {
  if (!/^\d+$/.test(id)) throw Object.assign(new Error('Bad delivery id'), { status: 400 });
  const file = `./attachments/delivery-${id}.txt`;
  const { stdout } = await runFile('tar', ['-cf', '-', file], OPTIONS);
  return stdout;
}
