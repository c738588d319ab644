import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importScan } from '@bug-hunter/benchmark';
import { invalidInput } from '@bug-hunter/contracts/internal';
import { run, type RunOptions } from '@bug-hunter/subprocess';
import { scanOf, type Scanner } from './scan.js';

const QUOTED = /"([^"]*)"|'([^']*)'/g;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Splits at spaces outside quotes. Nothing else is special, so a Windows path needs no escapes. */
export function parsePeerCommand(command: string): string[] {
  const source = { name: '--peer', hint: "Write it as 'COMMAND {dir} {sarif}'." };
  if (/["']/.test(command.replace(QUOTED, ''))) throw invalidInput(source, 'has an open quote');
  if (!command.includes('{dir}')) throw invalidInput(source, 'lacks {dir}');
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(QUOTED, '$1$2'));
}

/** `options.cwd` must not be the scanned folder, or a relative program would be taken from it. */
export function peerScanner(words: readonly string[], options: RunOptions): Scanner {
  const printsSarif = !words.some((word) => word.includes('{sarif}'));
  const limits = { maxOutputBytes: MAX_OUTPUT_BYTES, ...options };
  return {
    async scan(tree, scratch, { files = [] } = {}) {
      const sarif = join(scratch, 'peer.sarif');
      const isCopied = files.length > 0 && !words.includes('{files}');
      const folder = isCopied ? join(scratch, 'tree') : tree;
      for (const file of isCopied ? files : []) cpSync(join(tree, file), join(folder, file));
      const argv = words.flatMap((word) =>
        word === '{files}'
          ? [...new Set(files)]
          : word.replace(/\{(dir|sarif)\}/g, (_, slot) => (slot === 'dir' ? folder : sarif)),
      );
      const { outcome, exitCode, signal, stdout, stderr } = await run(argv, limits);
      if (outcome === 'timed-out') throw new Error(`timed out after ${options.timeoutMs / 1000} s`);
      if (outcome !== 'exited') throw new Error(`the peer was stopped: ${outcome}`);
      if (printsSarif ? stdout.length === 0 : !existsSync(sarif)) {
        const ending = signal ?? `exit code ${exitCode}`;
        const lastLine = stderr.toString().trim().split('\n').at(-1);
        throw new Error(`the peer wrote no SARIF (${ending}) ${lastLine}`.trim());
      }
      const document = { file: 'peer.sarif', content: printsSarif ? stdout : readFileSync(sarif) };
      const scan = scanOf(importScan(document, { root: folder }));
      // By custom, exit code 1 means that there are findings.
      return { ...scan, complete: scan.complete && (exitCode === 0 || exitCode === 1) };
    },
    close() {},
  };
}
