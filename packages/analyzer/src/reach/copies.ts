import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { OtherFiles } from '../program/other-files.js';
import type { LinkedModule } from '../program/program.js';
import { isWithin, waysTo } from '../resolve/conventions.js';
import type { Resolution } from '../resolve/resolution.js';

const LICENCE = /(?:^|\/)(?:licen[cs]e|copying)(?:[.-](?:md|txt|rst|mit|bsd))?$/i;
const HOLDER =
  /^[ \t]{0,8}copyright[ (c)©]{1,8}\d{4}[\d ,–-]{0,40}(?:present,? )?(\p{L}[\p{L} ]{2,40})/imu;
const REQUIREMENTS = /(?:^|\/)[\w-]{0,40}requirements[\w.-]{0,40}\.txt$/;
const INSTALLED = /^(.+)\/[^/]+\.dist-info\/[^/]+$/;
const MARKED = /^\/?([^\s*?#[]+?)(?:\/\*{1,2}){0,2}[ \t]+linguist-vendored(?:=true)?[ \t]*$/;
const LEADING_COMMENTS = /^(?:[\s;]|\/\/.*|\/\*[^]*?(?:\*\/|$))*/;
const VERSION = /(?<![\d.])\d{1,3}\.\d{1,3}\.\d{1,3}(?!\.?\d)|\bv\d{1,3}\.\d/;
const CREDIT = /copyright|\(c\)|©|licen[cs]e|https?:\/\//i;
/** A release is named as on a CDN. Migrations have versions too, but are no assets. */
const NAMED_RELEASE = /\w@\d+\.\d+|(?:^|\/)(?:static|public|assets)\/.*[a-z]-v?\d+\.\d+\.\d/i;
const VENDORED = /(?:^|\/)_?(?:vendor(?:s|ed)?|third[_-]?party)\//;
const PAGE_LIBRARIES = /\/(?:js|javascripts?|scripts)\/libs?\//;
const HEAD = 3000;
const MAX_PARTS = 32;

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** Tells other people's code that is copied into the repository. */
export class Copies {
  /** By folder. */
  private readonly licences: ReadonlyMap<string, string>;
  private readonly shelves: ReadonlySet<string>;
  private readonly ownName: string;

  constructor(
    private readonly r: Resolution,
    private readonly files: OtherFiles,
  ) {
    const { program, packages } = r;
    const licences = files.paths.filter((path) => LICENCE.test(path));
    this.licences = new Map(licences.map((path) => [posix.dirname(path), path]));
    this.shelves = new Set([...this.installed(), ...this.marked(), ...this.onSearchPath()]);
    const [outermost] = packages.all.toSorted((a, b) => a.dir.length - b.dir.length);
    const isOfProject = program.modules.every(({ path }) => isWithin(path, outermost?.dir ?? ''));
    const name =
      (isOfProject && outermost?.name) ||
      /^name ?= ?["'](.{1,80})["']/m.exec(files.read('pyproject.toml'))?.[1];
    this.ownName = plain(posix.basename(name ?? ''));
  }

  has(node: number): boolean {
    return this.decide(this.r.program.moduleOf(node));
  }

  private readonly decide = memoized((module: LinkedModule): boolean => {
    const { threats } = this.r;
    const { path, base, language } = module;
    const around = waysTo(path);
    if (around.some((one) => this.shelves.has(one))) return true;
    // A library's own files have banners and licences too, but lie in no `libs` of its pages.
    const isOwn = threats.isPublished(base) && !threats.isInHouse(base);
    if (isOwn && !PAGE_LIBRARIES.test(path)) return false;
    if (this.isVendored(module) || around.some((folder) => this.hasOtherLicence(folder)))
      return true;
    if (language === 'python' || !this.isRelease(module)) return false;
    return PAGE_LIBRARIES.test(path) || this.standsAlone([module]);
  });

  /** Where `pip install --target` has put packages. */
  private installed(): string[] {
    return this.files.paths.flatMap((path) =>
      path.includes('.dist-info/') ? (INSTALLED.exec(path)?.[1] ?? []) : [],
    );
  }

  /** A pattern such as `*.js` only corrects the statistics of languages. */
  private marked(): string[] {
    return this.files.paths
      .filter((path) => path.endsWith('.gitattributes'))
      .flatMap((path) =>
        this.files
          .read(path)
          .split(/\r?\n/)
          .flatMap((line) => MARKED.exec(line.slice(0, 300))?.[1] ?? [])
          .map((marked) => posix.join(posix.dirname(path), marked)),
      );
  }

  /** The folders on Python's search path that hold libraries: required ones, or with a licence. */
  private onSearchPath(): string[] {
    const names = this.addedToSearchPath();
    if (names.size === 0) return [];
    const required = new Set(
      this.files.paths
        .filter((path) => REQUIREMENTS.test(path))
        .flatMap((path) => this.files.read(path).match(/^[a-z][\w.-]*/gim) ?? [])
        .map(plain),
    );
    const libraries = this.r.program.modules
      .map(({ path }) => path.replace(/(?:\/__init__)?\.py$/, ''))
      .filter((path) => required.has(plain(posix.basename(path))) || this.licences.has(path))
      .map((path) => posix.dirname(path))
      .filter((folder) => names.has(posix.basename(folder)));
    // One module may be named like a library by chance.
    return libraries.sort().filter((folder, at) => libraries[at + 1] === folder);
  }

  /** The last names of the folders that `sys.path.insert` and its like are given. */
  private addedToSearchPath(): Set<string> {
    const { program } = this.r;
    const names = new Set<string>();
    if (program.modules[0]?.language !== 'python') return names;
    for (const call of program.nodes(Op.Call)) {
      const name = program.spelling(call);
      const list = name === 'insert' || name === 'append' ? program.operand(call, 1) : NONE;
      const isPath =
        program.text(list) === 'path' && program.text(program.operand(list, 0)) === 'sys';
      if (!isPath && name !== 'addsitedir') continue;
      const parts = new Set(program.arguments(call));
      for (const part of parts) {
        if (parts.size > MAX_PARTS) break;
        if (program.op(part) === Op.String) names.add(posix.basename(program.text(part)));
        for (const operand of program.operands(part, program.isCall(part) ? 1 : 0))
          parts.add(operand);
      }
    }
    names.delete('.');
    return names;
  }

  /** Whether the folder's licence names a holder whom the outermost licence does not. */
  private readonly hasOtherLicence = memoized((folder: string): boolean => {
    const path = this.licences.get(folder);
    if (path === undefined) return false;
    const [root = path] = waysTo(folder).flatMap((outer) => this.licences.get(outer) ?? []);
    const { program, packages } = this.r;
    const text = this.files.read(path).slice(0, HEAD);
    const holder = plain(HOLDER.exec(text)?.[1] ?? '');
    return (
      root !== path &&
      !plain(`${this.files.read(root)} Free Software Foundation`).includes(holder) &&
      !this.namesProject(posix.basename(folder) + text) &&
      !packages.all.some((one) => one.dir === folder && one.private) &&
      this.standsAlone(program.modules.filter((module) => isWithin(module.path, folder)))
    );
  });

  /** A shop's own folder `vendor` uses the rest of the shop. */
  private isVendored(module: LinkedModule): boolean {
    const { imports, entrances } = this.r;
    return (
      VENDORED.test(module.path) &&
      [...imports.closure([module])].every(
        (one) => VENDORED.test(one.path) && !entrances.modules.has(one),
      )
    );
  }

  /** A version in its name or its banner, or a wrapper for every system of modules. */
  private isRelease({ path }: LinkedModule): boolean {
    if (!/\.[cm]?js$/.test(path)) return false;
    const head = this.files.read(path).slice(0, HEAD);
    const banner = LEADING_COMMENTS.exec(head)?.[0] ?? '';
    if (this.namesProject(banner)) return false;
    const hasBanner = VERSION.test(banner) && CREDIT.test(banner);
    return hasBanner || NAMED_RELEASE.test(path.slice(-300)) || head.includes('define.amd');
  }

  /** A copy knows nothing of the application: it imports none of it, and adds no routes to it. */
  private standsAlone(modules: readonly LinkedModule[]): boolean {
    const isClosed = this.r.imports.closure(modules).size === modules.length;
    return isClosed && !modules.some((module) => this.r.entrances.modules.has(module));
  }

  private namesProject(text: string): boolean {
    return this.ownName.length > 3 && plain(text).includes(this.ownName);
  }
}
