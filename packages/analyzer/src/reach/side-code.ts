import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { LinkedModule, Program } from '../program/program.js';
import type { Resolution } from '../resolve/resolution.js';

/** What a module is, if it is no part of the product. */
export type Side = 'sample' | 'script' | 'leftover';

/** By the path within its package. A name only raises the question, which the imports decide. */
const PLACES: readonly (readonly [Side, RegExp])[] = [
  [
    'leftover',
    /^[_.]?(?:old|deprecated|archived|attic|unused)\/|[._ -](?:bak|back|backup|old|orig|copy)\d?\.\w+$/,
  ],
  ['sample', /^(?:docs?|documentation|(?:demo|example|sample)[\w-]*|test_?(?:app|project|site))\//],
  [
    'script',
    /^(?:scripts?|tools|extras?|utilities|contrib|\.\w+)\/|^(?:[\w.-]+\.config|\.\w+rc|gulpfile|Gruntfile)\.[cm]?[jt]s$/,
  ],
];
/** Deeper in a package, such a folder may as well hold the scripts of pages. */
const INNER_SCRIPT = /(?:^|\/)scripts\/[^/]+$/;
const OF_MACHINE = /^(?:node:)?(?:fs|child_process)\b|^(?:argparse|sys)$/;
/** As `'./tools/' + name` and `'docs.urls'`. */
const LOADED_BY_NAME =
  /^(?:\.\.?\/){1,9}(\w+)\/?$|^(\w+)\.(?:$|urls|settings|apps|views|[aw]sgi|tasks)/;
const BEHIND_ALIAS = /^(?:[@~#$]?\/|[@~#$])?(\w+)\//;

/** The modules that lie beside a product, which never loads them. */
export function findSideCode(r: Resolution): Map<LinkedModule, Side> {
  const { program, packages, entrances, imports } = r;
  const serving = entrances.modules;
  const started = new Set(packages.all.flatMap(({ entries, bins = [] }) => [...entries, ...bins]));
  const stems = new Set(program.modules.map(({ path }) => path.replace(/\.\w+$/, '')));
  const innerPath = ({ path, base }: LinkedModule): string => {
    const folder = packages.folderOf(base);
    return folder === '.' ? path : path.slice(folder.length + 1);
  };
  const onMachine = new Set(
    program
      .nodes(Op.Import)
      .filter((node) => OF_MACHINE.test(program.text(node)))
      .map((node) => program.moduleOf(node))
      .filter(({ path }) => INNER_SCRIPT.test(path)),
  );
  const sides = new Map<LinkedModule, Side>();
  for (const module of program.modules) {
    const { path } = module;
    // A sample is often a package of its own.
    const [side, place] =
      PLACES.find(([, where]) => where.test(innerPath(module)) || where.test(path)) ??
      (onMachine.has(module) ? (['script', INNER_SCRIPT] as const) : []);
    if (!side || started.has(path)) continue;
    const suffix = side === 'leftover' ? place?.exec(path)?.[0] : undefined;
    // `db_backup.py` is no copy, unless `db.py` is beside it.
    if (suffix?.endsWith('/') === false && !stems.has(path.slice(0, -suffix.length))) continue;
    // A server may be started from anywhere.
    if (side === 'script' && serving.has(module) && innerPath(module).includes('/')) continue;
    sides.set(module, side);
  }
  if (sides.size === 0) return sides;
  const product = program.modules.filter((module) => !sides.has(module));
  const folders = foldersNamedIn(program, new Set(product));
  const named = [...sides.keys()].filter((one) => folders.has(innerPath(one).split('/')[0] ?? ''));
  for (const module of imports.closure([...product, ...named])) sides.delete(module);
  // With no product in sight, the samples are what the repository is for.
  const hasProduct =
    product.some((module) => serving.has(module) || started.has(module.path)) ||
    product.some(({ base }) => packages.isInDeployment(base)) ||
    [...sides.keys()].some((module) => imports.of.get(module).some((one) => !sides.has(one)));
  return hasProduct ? sides : new Map();
}

/** The folders that these modules may load code from, by an import or a text that names no file. */
function foldersNamedIn(program: Program, modules: ReadonlySet<LinkedModule>): Set<string> {
  const names = new Set<string>();
  for (const node of program.nodes(Op.String, Op.Import)) {
    const form = program.op(node) === Op.String ? LOADED_BY_NAME : BEHIND_ALIAS;
    const [, one, other] = form.exec(program.text(node)) ?? [];
    const name = one ?? other;
    if (name && program.importTarget(node) === NONE && modules.has(program.moduleOf(node)))
      names.add(name);
  }
  return names;
}
