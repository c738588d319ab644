// Loaded into each measured process, which then adds a line with what it used, threads included.
import { appendFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const file = process.env['SPEED_PROBE'];
if (file !== undefined && isMainThread) {
  process.on('exit', () => appendFileSync(file, `${JSON.stringify(process.resourceUsage())}\n`));
}
