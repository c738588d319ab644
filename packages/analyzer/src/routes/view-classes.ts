import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Mark } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';

const VERBS = /^(?:get|post|put|patch|delete)$/;

/** What the methods of a Django REST view set answer, and whether they take an object's key. */
const ACTIONS: ReadonlyMap<string, readonly [method: string, isDetail: boolean]> = new Map([
  ['list', ['GET', false]],
  ['create', ['POST', false]],
  ['perform_create', ['POST', false]],
  ['retrieve', ['GET', true]],
  ['update', ['PUT', true]],
  ['perform_update', ['PUT', true]],
  ['partial_update', ['PATCH', true]],
  ['destroy', ['DELETE', true]],
  ['perform_destroy', ['DELETE', true]],
]);

export interface ClassRoute {
  /** The call that gives the class its path. */
  site: number;
  method: string | undefined;
  /** What a router adds to that path. */
  suffix: string;
}

/** The routes of a method whose class is mounted, as by `path('a/', View.as_view())`. */
export function classRoutes(r: Resolution, fn: number): ClassRoute[] {
  const { program, pointsTo, library } = r;
  const [, owner, name] = /^(.+)\.(\w+)$/.exec(program.text(fn)) ?? [];
  if (name === undefined) return [];
  const isOwner = (token: number): boolean =>
    token >= 0 &&
    program.op(token) === Op.Function &&
    program.text(token) === owner &&
    program.moduleOf(token) === program.moduleOf(fn);
  const method = VERBS.test(name) ? name.toUpperCase() : undefined;
  return library.marks.get('mount').flatMap(({ site, node }) => {
    const view = program.origin(node);
    if (program.spelling(view) !== 'as_view') {
      return pointsTo.tokens(node).some(isOwner) ? [{ site, ...ofViewSet(r, fn, name) }] : [];
    }
    const isOwn = pointsTo.tokens(program.operand(view, 1)).some(isOwner);
    return isOwn ? [{ site, method, suffix: '' }] : [];
  });
}

function ofViewSet(r: Resolution, fn: number, name: string): Omit<ClassRoute, 'site'> {
  const { program, library, constants } = r;
  const key = `/<${keyOf(r, fn)}>`;
  const [decoration] = library.registrations.get(fn);
  if (decoration === undefined) {
    const [method, isDetail] = ACTIONS.get(name) ?? [];
    return { method, suffix: isDetail ? `${key}/` : '/' };
  }
  const action = program.origin(program.operand(decoration, 0));
  const given = (keyword: string): string | undefined =>
    constants.text(program.keyword(action, keyword));
  return {
    method: constants.members(program.keyword(action, 'methods'))[0]?.toUpperCase(),
    suffix: `${given('detail') === 'false' ? '' : key}/${given('url_path') ?? name}/`,
  };
}

/** The parameter after the request is named like the view set's lookup field. */
function keyOf({ program }: Resolution, fn: number): string {
  const key = program.argument(fn, 1);
  return program.op(key) === Op.Parameter && program.flag(key) === 0 ? program.text(key) : 'pk';
}

/** The `path('a/', include(…))` that takes in the route made at `site`. */
export function includeOf(r: Resolution, site: number): Mark | undefined {
  const { program, constants, library } = r;
  const module = `.${program.moduleOf(site).path.replaceAll('/', '.')}`;
  const router = constants.definition(program.operand(site, 1));
  const holds = (value: number, depth: number): boolean => {
    const node = program.origin(value);
    if (node === site) return true;
    if (program.op(node) === Op.String) return module.endsWith(`.${program.text(node)}.py`);
    if (program.op(node) === Op.Member && program.text(node) === 'urls' && router !== NONE)
      return constants.definition(program.operand(node, 0)) === router;
    // A list of routes, or the pair of such a list or a module's name, and an application's name.
    const isList = program.op(node) === Op.Array && depth < 2;
    return isList && program.operands(node).some((inner) => holds(inner, depth + 1));
  };
  const includes = library.marks
    .get('mount')
    .filter(
      (mount) => mount.site !== site && program.spelling(program.origin(mount.node)) === 'include',
    )
    .filter(({ node }) => holds(program.argument(program.origin(node), 0), 0));
  // One in the same file is nearer than one that names the whole file.
  return includes.find((at) => program.moduleOf(at.site) === program.moduleOf(site)) ?? includes[0];
}
