import { posix } from 'node:path';
import { remember } from '@bug-hunter/contracts/internal';

/** Joins the files of a folder that declare the same package. */
export class FolderPackages {
  /** By the exports of each package. */
  readonly names: Map<number, string> = new Map();

  private readonly byFolder: Map<string, Map<string, number>> = new Map();

  /** Gives each of `modules` the exports of the first in its package. */
  constructor(
    sources: readonly { ir: { package?: string } }[],
    modules: readonly { path: string; exports: number }[],
  ) {
    modules.forEach((module, at) => {
      const name = sources[at]?.ir.package;
      if (name === undefined) return;
      const own = remember(
        this.byFolder,
        posix.dirname(module.path),
        () => new Map<string, number>(),
      );
      module.exports = remember(own, name, () => module.exports);
      this.names.set(module.exports, name);
    });
  }

  /** What importing the folder of a file gives. A program beside a library is one of its tools. */
  at(path: string): number | undefined {
    const packages = [...(this.byFolder.get(posix.dirname(path)) ?? [])];
    return (packages.find(([name]) => !/^main$|_test$/.test(name)) ?? packages[0])?.[1];
  }
}
