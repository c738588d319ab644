import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { normalizePath } from '@bug-hunter/contracts/internal';

const COPIES = 'masked';

/** The files that a worker gets in place of those that hold a secret, inside its own folder. */
export class MaskedCopies {
  private readonly root: string;
  private readonly files: ReadonlyMap<string, string>;

  constructor(
    private readonly folder: string,
    briefing: { root: string; maskedFiles?: ReadonlyMap<string, string> },
  ) {
    this.root = briefing.root;
    this.files = briefing.maskedFiles ?? new Map();
    for (const [path, text] of this.files) {
      mkdirSync(dirname(this.pathOf(path)), { recursive: true });
      writeFileSync(this.pathOf(path), text);
    }
  }

  /** The absolute path that the worker is to read. */
  pathOf(path: string): string {
    return this.files.has(path) ? join(this.folder, COPIES, path) : join(this.root, path);
  }

  /** The answer, with the repository's path wherever it names a copy, absolutely or not. */
  withOriginalPaths(answer: unknown): unknown {
    if (this.files.size === 0) return answer;
    const marker = `${basename(this.folder)}/${COPIES}/`;
    return JSON.parse(JSON.stringify(answer), (_, value: unknown) => {
      if (typeof value !== 'string' || !value.includes(basename(this.folder))) return value;
      const [before = '', path, ...more] = normalizePath(value).split(marker);
      const isPath =
        path !== undefined &&
        more.length === 0 &&
        (!/\s/.test(before) || value.startsWith(this.folder));
      return isPath ? path : value.replaceAll(join(this.folder, COPIES), this.root);
    });
  }
}
