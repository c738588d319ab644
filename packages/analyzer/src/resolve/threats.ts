import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from './resolution.js';

/** Says which code is a library's, and so must expect whatever its users give it. */
export class Threats {
  private published: ReadonlySet<number> | undefined;

  constructor(private readonly r: Resolution) {}

  /** Whether other people load the node's module as a library. Ask once the entry points are known. */
  isPublished(node: number): boolean {
    return (this.published ??= this.findPublished()).has(this.r.program.moduleOf(node).base);
  }

  /** Whether a library reads this input, and so cannot count on the limits of a server. */
  takesAnyText(node: number): boolean {
    const { exported, entrances } = this.r;
    return exported.size > 0 && this.isPublished(node) && entrances.around(node).length === 0;
  }

  private findPublished(): Set<number> {
    const { program, packages, entrances } = this.r;
    const imports = new MultiMap<number, number>();
    for (const node of program.nodes(Op.Import)) {
      const target = program.importTarget(node);
      if (target !== NONE) imports.add(program.moduleOf(node).base, program.moduleOf(target).base);
    }
    const serving = new Set(entrances.all.map(({ site }) => packages.folderOf(site)));
    const published = new Set<number>();
    for (const { path, base } of program.modules) {
      if (packages.threatAt(base) === 'application') continue;
      const entries = packages.manifestOf(base)?.entries ?? [];
      // With no entry in sight any file may be loaded, unless it is a page that a server shows.
      const isServed = serving.has(packages.folderOf(base)) || packages.isInForeignProject(base);
      const isLoose = entries.length === 0 && !isServed;
      if (isLoose || entries.includes(path)) published.add(base);
    }
    for (const module of published)
      for (const imported of imports.get(module)) published.add(imported);
    return published;
  }
}
