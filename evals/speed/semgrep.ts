import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { z } from 'zod';
import type { Trees } from '../harness/trees.js';
import type { Sample, Stopwatch } from './stopwatch.js';

const RULES = { repo: 'semgrep/semgrep-rules', commit: '157ae4706d7f54aa33647332f234dd68f30da195' };

const outputSchema = z.object({ paths: z.object({ scanned: z.array(z.string()) }) });

/** Semgrep with its JavaScript and TypeScript security rules, read from disk, on every core. */
export class Semgrep {
  private constructor(
    private readonly program: string,
    private readonly rules: string,
    private readonly watch: Stopwatch,
  ) {}

  static async open(program: string, trees: Trees, watch: Stopwatch): Promise<Semgrep> {
    const { folder } = await trees.get(RULES.repo, RULES.commit);
    const rules = join(watch.scratch, 'rules');
    for (const language of ['javascript', 'typescript']) {
      const names = readdirSync(join(folder, language), { recursive: true, encoding: 'utf8' });
      for (const name of names.filter((one) => /(?<!\.test)\.ya?ml$/.test(one))) {
        const file = join(folder, language, name);
        const isSecurity = /category: *security/.test(readFileSync(file, 'utf8'));
        if (isSecurity) cpSync(file, join(rules, language, name));
      }
    }
    return new Semgrep(program, rules, watch);
  }

  /** Gives it a folder with only these files, so that it has no others to look at or leave out. */
  prepare(root: string, paths: readonly string[]): () => Promise<Sample> {
    const folder = `${root}.semgrep`;
    mkdirSync(folder);
    writeFileSync(join(folder, '.semgrepignore'), '');
    for (const path of paths) cpSync(join(root, path), join(folder, path));
    const argv = [
      // `--experimental` skips its Python front end, which is slow to load the rules.
      ...[this.program, 'scan', '--experimental', '--metrics=off', '--disable-version-check'],
      ...['--no-git-ignore', '--max-target-bytes=0', '--config', this.rules],
      ...['--quiet', '--json', '.'],
    ];
    return async () => {
      const sample = await this.watch.time(argv, folder);
      const { scanned } = readJsonFile(this.watch.stdout, outputSchema).paths;
      const { length } = scanned.filter((path) => !path.endsWith('.semgrepignore'));
      // With fewer files it can only be faster, so the comparison still stands.
      if (length !== paths.length) console.log(`Semgrep read ${length} of ${paths.length} files`);
      return sample;
    };
  }
}
