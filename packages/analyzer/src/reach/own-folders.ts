import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { OtherFiles } from '../program/other-files.js';
import { takesRequest } from '../map/relevance.js';
import type { Resolution } from '../resolve/resolution.js';

const MAX_DEPTH = 6;
const HERE = /^(?:__dirname|dirname)$/;

/** The written parts of a path that lies in the project, or nothing if any part may come from outside. */
function partsOf(r: Resolution, node: number, depth: number): string[] | undefined {
  const { program, constants, calls } = r;
  const made = constants.definition(node);
  const all = (nodes: readonly number[]): string[] | undefined => {
    const parts = nodes.map((one) => partsOf(r, one, depth + 1));
    return parts.includes(undefined) ? undefined : parts.flatMap((part) => part ?? []);
  };
  if (depth > MAX_DEPTH) return undefined;
  const name = program.spelling(made);
  switch (program.op(made)) {
    case Op.String:
      return [name];
    case Op.Global:
      return HERE.test(name) ? ['.'] : undefined;
    case Op.Member:
      // `import.meta` is lowered as a value that is not known.
      return /^(?:dirname|url)$/.test(name) && program.op(program.operand(made, 0)) === Op.Unknown
        ? ['.']
        : undefined;
    case Op.Concat:
      return all(program.operands(made));
    case Op.Parameter: {
      const fn = program.owner(made);
      const given = calls.callers.get(fn).map(({ site }) => calls.argumentFor(site, made));
      return given.length === 1 && !r.exported.has(fn) ? all(given) : undefined;
    }
    case Op.New:
      return name === 'URL' ? all(program.arguments(made).reverse()) : undefined;
    case Op.Call:
      if (name === 'cwd') return ['.'];
      return /^(?:join|resolve|dirname|fileURLToPath)$/.test(name)
        ? all(program.arguments(made))
        : undefined;
    default:
      return undefined;
  }
}

/**
 * Whether `source` is the listing of a fixed folder of the project, which no request asks for.
 * In a package that takes requests the folder must be in the repository, as uploads are not.
 */
export function listsOwnFolder(r: Resolution, files: OtherFiles, source: number): boolean {
  const { program, entrances, calls, packages } = r;
  const fn = program.owner(source);
  for (let at = fn; at !== NONE; at = program.owner(at))
    if (takesRequest(program, at)) return false;
  const listing = program.isCall(source)
    ? source
    : (r.uses.of(fn).find((user) => program.isCall(user)) ??
      calls.callers.get(fn)[0]?.site ??
      NONE);
  const parts = partsOf(r, program.argument(listing, 0), 0)?.filter(Boolean);
  if (!parts?.[0] || /^[/~]|^\w:/.test(parts[0]) || entrances.reaching(source).size > 0)
    return false;
  const name = posix.basename(posix.join(...parts));
  const isTracked = files.paths.some(
    (path) => `/${path}`.includes(`/${name}/`) && !posix.basename(path).startsWith('.'),
  );
  if (isTracked) return true;
  // A command or a library lists the folders of whoever runs it.
  const folder = packages.folderOf(source);
  const { bins = [], entries = [] } = packages.manifestOf(source) ?? {};
  const isShipped = bins.length > 0 || (entries.length > 0 && r.threats.isPublished(source));
  return !isShipped && entrances.all.every(({ site }) => packages.folderOf(site) !== folder);
}
