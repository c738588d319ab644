import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { isWithin, waysTo, type PackageInfo } from './conventions.js';

const ROOT = '.';
/** Of the languages whose servers carry scripts along for their pages. */
const SERVER_MANIFEST =
  /(?:^|\/)(?:pyproject\.toml|setup\.py|manage\.py|Pipfile|requirements\.txt|go\.mod|Gemfile|composer\.json|pom\.xml|build\.gradle|Cargo\.toml)$/;
const DEPLOYMENT = /(?:^|\/)(?:docker\/)?(?:Dockerfile|Containerfile|Procfile)$/;

/** Which package each module is in, and which packages its code can import. */
export class Packages {
  private readonly manifests: Map<string, PackageInfo>;
  /** By the module's first node. */
  private readonly folders: Map<number, string> = new Map();
  private readonly imported: Map<string, Set<string>> = new Map();
  private readonly reached: Map<string, Set<string>> = new Map();

  private readonly foreign: readonly string[];
  private readonly deployed: ReadonlySet<string>;

  /** `paths` are all the files of the repository, and `manifest` fits those that start a package. */
  constructor(
    private readonly program: Program,
    readonly all: readonly PackageInfo[],
    paths: readonly string[],
    manifest: RegExp,
  ) {
    const foldersWith = (name: RegExp): string[] =>
      paths.filter((path) => name.test(path)).map((path) => posix.dirname(path));
    const projects = foldersWith(manifest);
    this.foreign = foldersWith(SERVER_MANIFEST);
    this.deployed = new Set(
      paths
        .filter((path) => DEPLOYMENT.test(path))
        .map((path) => path.replace(DEPLOYMENT, '') || ROOT),
    );
    this.manifests = new Map(all.map((one) => [one.dir || ROOT, one]));
    const folders = new Set([...this.manifests.keys(), ...projects]);
    for (const { path, base } of program.modules) {
      let folder = posix.dirname(path);
      while (!folders.has(folder) && folder !== posix.dirname(folder))
        folder = posix.dirname(folder);
      this.folders.set(base, folder);
    }
    const byName = new Map(all.map(({ name, dir }) => [name, dir || ROOT]));
    for (const [folder, { dependencies }] of this.manifests)
      for (const name of dependencies) this.addImport(folder, byName.get(name) ?? folder);
    for (const node of program.nodes(Op.Import)) {
      const target = program.importTarget(node);
      if (target !== NONE) this.addImport(this.folderOf(node), this.folderOf(target));
    }
  }

  folderOf(node: number): string {
    return this.folders.get(this.program.moduleOf(node).base) ?? ROOT;
  }

  manifestOf(node: number): PackageInfo | undefined {
    return this.manifests.get(this.folderOf(node));
  }

  isInForeignProject(node: number): boolean {
    const { path } = this.program.moduleOf(node);
    return this.foreign.some((folder) => isWithin(path, folder));
  }

  /** Whether an image or a host's process is made from the folder. */
  isDeployed(folder: string): boolean {
    return this.deployed.has(folder);
  }

  isInDeployment(node: number): boolean {
    return waysTo(this.program.moduleOf(node).path).some((folder) => this.isDeployed(folder));
  }

  /** Whether `target` is in the package of `node`, or in one that it imports, however indirectly. */
  canImport(node: number, target: number): boolean {
    const from = this.folderOf(node);
    let reached = this.reached.get(from);
    if (!reached) {
      this.reached.set(from, (reached = new Set([from])));
      for (const folder of reached)
        for (const next of this.imported.get(folder) ?? []) reached.add(next);
    }
    return reached.has(this.folderOf(target));
  }

  private addImport(from: string, to: string): void {
    this.imported.set(from, (this.imported.get(from) ?? new Set<string>()).add(to));
  }
}
