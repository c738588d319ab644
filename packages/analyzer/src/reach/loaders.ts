import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { OtherFiles } from '../program/other-files.js';
import type { LinkedModule } from '../program/program.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

const LOADS_BY_NAME =
  /^(?:require|import_module|__import__|import_string|spec_from_file_location|iter_modules|walk_packages)$/;
/** These take a path for something else than to load its code. */
const LOADS_NO_CODE =
  /^(?:static|serveStatic|use|get|post|put|patch|delete|all|route|path|re_path|render|render_template|redirect|sendFile|open|log|(?:read|write)File(?:Sync)?|readdir(?:Sync)?|exists(?:Sync)?|Blueprint)$/;
const BUILDS_PATH = /^(?:join|resolve)$/;
const SETTINGS = /(?:^|\/)(?:Procfile|Dockerfile|[^/]*\.(?:ya?ml|json|toml|ini|cfg))$/;
const NOT_SETTINGS = /lock|(?:^|\/)(?:node_modules|locales?|i18n|translations)\//;
/** Hosts and frameworks serve the files in these folders of a package by their names. */
const SERVED_FOLDER =
  /^(?:src\/|server\/)?(?:api|netlify|pages|middleware|plugins)\/|\bfunctions\//;
/** A host of functions is told its handlers in settings that may lie outside the repository. */
const HOST_LIBRARY = /lambda|functions|^@(?:vercel|netlify|cloudflare)\//;
const MAX_HOPS = 12;
const MAX_PATH = 400;

/** Tells whether something that the imports do not show may load a module. */
export class Loaders {
  private hosted: Set<number> | undefined;
  private dynamic: number[] | undefined;
  private settings: Set<string> | undefined;
  private paths: { node: number; words: string[] }[] | undefined;

  constructor(
    private readonly r: Resolution,
    private readonly files: OtherFiles,
  ) {}

  /** `name` is the export that is asked for. */
  mayLoad(module: LinkedModule, name: string): boolean {
    const { packages, library, api } = this.r;
    const { path, base, exports, language } = module;
    const { entries = [], bins = [] } = packages.manifestOf(base) ?? {};
    if (entries.includes(path) || bins.includes(path)) return true;
    const inner = posix.relative(packages.folderOf(base), path);
    if (language !== 'python' && SERVED_FOLDER.test(inner)) return true;
    if (this.isForHost(base)) return true;
    const conventions = api.exports.filter(({ dependency }) => dependency !== undefined);
    if (conventions.some((row) => library.conventions.get(row).includes(exports))) return true;
    const segments = inner.replace(/\.\w+$/, '').split('/');
    const own = [name, segments.at(-1) ?? ''].filter((word) => !/^(?:default|exports)$/.test(word));
    return (
      this.isImportedByName(module) ||
      this.isNamedInCode(module, language === 'python' ? own : [...own, ...segments]) ||
      this.isNamedInSettings(own[0] ?? '', segments.slice(-2))
    );
  }

  private isForHost(base: number): boolean {
    const { program } = this.r;
    this.hosted ??= new Set(
      program
        .nodes(Op.Import)
        .filter((node) => HOST_LIBRARY.test(program.text(node)))
        .map((node) => program.moduleOf(node).base),
    );
    return this.hosted.has(base);
  }

  private isImportedByName({ path, base }: LinkedModule): boolean {
    const { program, constants, packages, calls } = this.r;
    this.dynamic ??= program.nodes(Op.Call, Op.Submodule, Op.Import).filter((node) => {
      if (program.op(node) === Op.Submodule) return true;
      if (program.op(node) === Op.Import)
        return program.importTarget(node) === NONE && /^(?:\.|[~#]|@\/)/.test(program.text(node));
      return LOADS_BY_NAME.test(program.spelling(node)) && !calls.targets.has(node);
    });
    return this.dynamic.some((node) => {
      if (!packages.canImport(node, base)) return false;
      const op = program.op(node);
      const imported = op === Op.Submodule ? program.operand(node, 0) : node;
      const text =
        op === Op.Call ? constants.template(program.argument(node, 0)) : program.text(imported);
      // The last folder or file that is written out must be on the module's path.
      const written = text.includes(HOLE)
        ? text.slice(0, MAX_PATH).replace(/[^/.]*\0[^]*/, '')
        : text;
      const last = written
        .replace(/\.[cm]?[jt]sx?$/, '')
        .match(/[\w-]+/g)
        ?.at(-1);
      return last === undefined ? op !== Op.Import : path.split(/[/.]/).includes(last);
    });
  }

  /** As in `autoload('./routes')`, `'shop.views.index'` and `'UserController.show'`. */
  private isNamedInCode({ base }: LinkedModule, names: readonly string[]): boolean {
    const { program, packages } = this.r;
    this.paths ??= program
      .nodes(Op.String)
      .filter((node) => /^[\w./*{},:#@-]{2,200}$/.test(program.text(node)))
      .map((node) => ({
        node,
        words: program
          .text(node)
          .replace(/\*.*|\.[cm]?[jt]s$/, '')
          .split(/[./:#@]+/)
          .filter(Boolean),
      }));
    return this.paths.some(
      ({ node, words }) =>
        names.includes(words.at(-1) ?? '') &&
        packages.canImport(node, base) &&
        !this.loadsNoCode(node, 0),
    );
  }

  private loadsNoCode(node: number, hops: number): boolean {
    const { program, uses } = this.r;
    if (hops > MAX_HOPS) return false;
    return uses.of(node).every((user) => {
      const op = program.op(user);
      if (op === Op.Operator && !program.choices(user)) return true;
      const name = op === Op.Call ? program.spelling(user) : '';
      const isPassedOn = op === Op.Read || op === Op.Concat || BUILDS_PATH.test(name);
      return isPassedOn ? this.loadsNoCode(user, hops + 1) : LOADS_NO_CODE.test(name);
    });
  }

  private isNamedInSettings(name: string, segments: readonly string[]): boolean {
    const words = (this.settings ??= new Set(
      this.files.paths
        .filter((path) => SETTINGS.test(path) && !NOT_SETTINGS.test(path))
        .flatMap((path) => this.files.read(path).match(/[\w-]+/g) ?? []),
    ));
    return words.has(name) || segments.every((segment) => words.has(segment));
  }
}
