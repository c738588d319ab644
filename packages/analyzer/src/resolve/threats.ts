import { posix } from 'node:path';
import { Op } from '@bug-hunter/code-index/internal';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { ApiNode } from '../models/api-graph.js';
import type { Channel } from '../models/schema.js';
import { isWithin, waysTo, type PackageInfo } from './conventions.js';
import type { Resolution } from './resolution.js';

/** An object with a `name` and one of these is a plugin of Rollup, Rolldown or Vite. */
const BUNDLER_HOOK =
  /^(?:resolveId|moduleParsed|build(?:Start|End)|render(?:Start|Chunk)|(?:generate|write|close)Bundle|configResolved|configure(?:Preview)?Server|transformIndexHtml|handleHotUpdate)$/;

const TOOLCHAIN =
  /^(?:webpack|rollup|rolldown|esbuild|vite|vitest|jest|eslint|prettier|ts-morph|@babel\/core|@swc\/core)$/;

const OF_WORKER = /^(?:self|postMessage|importScripts)$/;
const OF_PAGE = /^(?:window|document|parent|top|opener)$/;

/** Says which code is a library's, and so must expect whatever its users give it. */
export class Threats {
  /** The packages that have entry points, and those whose published code is given requests. */
  private serving: ReadonlySet<string> | undefined;
  private reading: ReadonlySet<string> | undefined;
  private readonly inHouse: Map<string, boolean> = new Map();
  private readonly servers: Map<PackageInfo, boolean> = new Map();
  private workers: ReadonlySet<number> | undefined;

  constructor(private readonly r: Resolution) {}

  /** Whether other people load the node's module as a library. Ask once the entry points are known. */
  isPublished(node: number): boolean {
    return this.published().has(this.r.program.moduleOf(node).base);
  }

  /**
   * Whether the node is in a library that works on whatever it is given. One that reads requests is a
   * server or a framework: its attacker sends those, and its parameters are a developer's set-up.
   */
  expectsData(node: number): boolean {
    const { program, packages, library } = this.r;
    // A parameter that is only named like a request is one more thing that a helper is given.
    const isReceived = (at: number): boolean =>
      program.op(at) === Op.Parameter &&
      (program.isAnnotated(at) || this.r.entrances.runs(program.owner(at)));
    this.reading ??= new Set(
      [...library.entries.entries()]
        .filter(([at]) => isReceived(at) && this.isPublished(at))
        .filter(([, selectors]) => selectors.some((selector) => holdsRequest(selector)))
        .map(([at]) => packages.folderOf(at)),
    );
    return (
      this.isPublished(node) &&
      !this.isInHouse(node) &&
      !this.isInBuildTool(node) &&
      !this.reading.has(packages.folderOf(node))
    );
  }

  /**
   * Whether the node's package is an application, or a part of one, so that its callers are in sight.
   * A library's demo and its documentation site sign nobody in, and do not hold the library's folder.
   */
  isInHouse(node: number): boolean {
    const { packages, entrances } = this.r;
    const folder = packages.folderOf(node);
    let isInHouse = this.inHouse.get(folder);
    if (isInHouse !== undefined) return isInHouse;
    const isHost = (host: PackageInfo): boolean =>
      (host.dir || '.') !== folder &&
      isWithin(folder, host.dir) &&
      (this.isApplication(host) || packages.isInForeignProject(node));
    isInHouse =
      packages.all.some(isHost) ||
      // The manifest of a server's pages often lacks `private`, and names nothing to import.
      (packages.manifestOf(node)?.entries.length === 0 && packages.isInDeployment(node)) ||
      entrances.all.some(
        ({ site, access }) =>
          (access === 'user' || access === 'role') && packages.canImport(site, node),
      );
    this.inHouse.set(folder, isInHouse);
    return isInHouse;
  }

  /** Whether the node is in a command that drives a toolchain, or in a plugin of one. */
  private isInBuildTool(node: number): boolean {
    const { name = '', bins = [], dependencies = [] } = this.r.packages.manifestOf(node) ?? {};
    const isTool = bins.length > 0 || /\b(?:plugin|loader|preset)\b/.test(name);
    return isTool && dependencies.some((one) => TOOLCHAIN.test(one));
  }

  /** Whether the node's file is written for a worker, which hears only from the page that starts it. */
  isInWorker(node: number): boolean {
    const { program } = this.r;
    const using = (globals: RegExp): Set<number> =>
      new Set(
        program
          .nodes(Op.Global)
          .filter((at) => globals.test(program.text(at)))
          .map((at) => program.moduleOf(at).base),
      );
    if (!this.workers) {
      const pages = using(OF_PAGE);
      this.workers = new Set([...using(OF_WORKER)].filter((base) => !pages.has(base)));
    }
    return this.workers.has(program.moduleOf(node).base);
  }

  /** Whether a parameter is given the project that is being built, as that of a bundler's hook is. */
  isHook(parameter: number): boolean {
    return this.hooks().has(this.r.program.owner(parameter)) || this.isInBuildTool(parameter);
  }

  /** Whether a library reads this input, and cannot count on a server to have limited its length. */
  takesAnyText({ node, row }: { node: number; row: { channel: Channel } }): boolean {
    const { exported, packages } = this.r;
    if (row.channel === 'parameter') return this.expectsData(node);
    return exported.size > 0 && this.isPublished(node) && !this.serves(packages.folderOf(node));
  }

  /** Its framework need not be one that we know. */
  private isApplication({ dir, private: isPrivate, entries }: PackageInfo): boolean {
    const folder = dir || '.';
    const isDeployed = this.r.packages.isDeployed(folder);
    return isPrivate ? isDeployed || this.serves(folder) : isDeployed && entries.length === 0;
  }

  private serves(folder: string): boolean {
    const { entrances, packages } = this.r;
    this.serving ??= new Set(entrances.all.map(({ site }) => packages.folderOf(site)));
    return this.serving.has(folder);
  }

  /** Whether a route is added in the published folders of the node's package, and not in a sample. */
  private shipsServer(node: number): boolean {
    const { packages, entrances } = this.r;
    const manifest = packages.manifestOf(node);
    if (!manifest) return false;
    return remember(this.servers, manifest, () => {
      const folders = new Set(manifest.entries.map((entry) => posix.dirname(entry)));
      return [...entrances.modules].some(({ path }) =>
        waysTo(path).some((way) => folders.has(way)),
      );
    });
  }

  private readonly hooks = memoized((): ReadonlySet<number> => {
    const { program, pointsTo, heap, constants } = this.r;
    const name = program.intern('name');
    const plugins = program
      .nodes(Op.Define)
      .filter((field) => BUNDLER_HOOK.test(program.text(field)))
      .map((field) => program.operand(field, 0))
      .filter((object) => heap.isBornWith(object, name));
    const fields = [...new Set(plugins)].flatMap((object) => [...heap.fieldsOf(object, new Set())]);
    const values = fields.flatMap(([, slot]) => pointsTo.tokens(slot)).filter((at) => at >= 0);
    // A hook with options is written `{ order, handler }`.
    const handlers = values.flatMap((value) => constants.field(value, 'handler'));
    return new Set([...values, ...handlers.flatMap((value) => pointsTo.tokens(value))]);
  });

  private readonly published = memoized((): ReadonlySet<number> => {
    const { program, packages, imports } = this.r;
    if (this.r.language.trustsCallers) return new Set();
    const entries = program.modules.filter(({ path, base, language }) => {
      if (packages.manifestOf(base)?.private) return false;
      // Python's applications are published too, to be installed and not to be imported.
      if (language === 'python' && (this.isInHouse(base) || this.shipsServer(base))) return false;
      const { entries = [], bins = [] } = packages.manifestOf(base) ?? {};
      if (entries.length > 0) return entries.includes(path);
      // With no entry in sight any file may be loaded, unless the package is there to be run.
      const folder = packages.folderOf(base);
      const isRun = bins.length > 0 || this.serves(folder) || packages.isDeployed(folder);
      return !isRun && !packages.isInForeignProject(base);
    });
    return new Set([...imports.closure(entries)].map(({ base }) => base));
  });
}

function holdsRequest({ members, aliases }: ApiNode, depth: number = 0): boolean {
  const isRequest = [...members.values()].some(({ source }) => source?.channel === 'url');
  return isRequest || (depth < 4 && aliases.some((alias) => holdsRequest(alias, depth + 1)));
}
