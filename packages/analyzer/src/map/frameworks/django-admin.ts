import { isThing, type Value } from '../../evaluate/values.js';
import { libraryBases, type Application } from '../framework.js';

/**
 * Who may use a view that is the `urls` of an admin site, written at `node`. Django's own asks for
 * staff, and an heir may ask for something else.
 */
export function adminAccess(
  { m }: Application,
  view: Value,
  node: number,
): 'role' | 'unknown' | undefined {
  const { program } = m;
  if (!isThing(view) || view.label !== 'urls') return undefined;
  if (view.library?.base?.library?.base?.label === 'admin') return 'role';
  const site = m.identities.valueOf(program.operand(program.origin(node), 0), m.frame);
  if (!isThing(site)) return undefined;
  const type = site.library?.call?.callee ?? m.member(site, 'constructor');
  if (!isThing(type) || !libraryBases(type).includes('AdminSite')) return undefined;
  const isOwn = (name: string): boolean => m.member(site, name).is === 'function';
  return isOwn('has_permission') || isOwn('admin_view') ? 'unknown' : 'role';
}
