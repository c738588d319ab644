import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Evaluate, Language, Reply } from './probe.js';

/** The folder of a language's manifest and child process. */
export function folderOf({ name }: Language): string {
  return fileURLToPath(new URL(`../sanitizers/${name}`, import.meta.url));
}

/** A copy of the language's folder below `cache`, with the libraries of its manifest. */
export function installed(language: Language, cache: string): string {
  const manifest = readFileSync(join(folderOf(language), language.manifest));
  const hash = createHash('sha256').update(manifest).digest('hex').slice(0, 12);
  const copy = join(cache, `${language.name}-${hash}`);
  cpSync(folderOf(language), copy, { recursive: true });
  const stamp = join(copy, '.installed');
  if (existsSync(stamp)) return copy;
  for (const [program = '', ...args] of language.install)
    execFileSync(program, args, { cwd: copy, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, '');
  return copy;
}

export function childIn(folder: string, { command: [program = '', ...args] }: Language): Evaluate {
  return (jobs) =>
    JSON.parse(
      execFileSync(program, args, {
        cwd: folder,
        input: JSON.stringify(jobs),
        encoding: 'utf8',
        maxBuffer: Infinity,
      }),
    ) as Reply[];
}
