import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { mayLack } from './old-defaults.js';

const TESTS_PATH =
  /^(?:\.\.\/?|startswith|common(?:path|prefix)|(?:is_)?relative_to|(?:real|abs|norm)path|resolve|basename|issym|extraction_filter)$/;
const LISTS_ENTRIES = /^(?:getmembers|getnames|extraction_filter)$/;

/** From Python 3.14 on, an entry of a tar archive stays in its folder. That of a zip always does. */
export function mayLeaveFolder(r: Resolution, { row, site, node }: Sink): boolean {
  if (row.variety !== 'archive') return true;
  const { program, constants } = r;
  const isTrusted = /^fully_trusted/.test(program.spelling(program.keyword(site, 'filter')));
  const made = constants.definition(node);
  const name = program.isCall(made) ? (program.arguments(made).at(-1) ?? NONE) : made;
  const isZip =
    program.spelling(site) === 'unpack_archive' && constants.template(name).endsWith('.zip');
  return !isZip && (isTrusted || mayLack(r, site, ['requires-python', 3, 14]));
}

/** Whether the code that extracts an archive picks its entries, looks at their names or has a helper do so. */
export function checksEntries(r: Resolution, { row, site }: Sink): boolean {
  if (row.variety !== 'archive') return false;
  const { program, bodies, calls } = r;
  const filter = program.keyword(site, 'filter');
  if (filter !== NONE && !/^(?:fully_trusted|null)/.test(program.spelling(filter))) return true;
  const isPicked = [program.argument(site, 1), program.keyword(site, 'members')].some(
    (members) => members !== NONE && program.spelling(program.origin(members)) !== 'getmembers',
  );
  if (isPicked && program.spelling(site) === 'extractall') return true;
  const before = bodies.within(program.owner(site)).filter((node) => node < site);
  const helpers = before
    .filter((call) => program.isCall(call) && calls.targets.has(call))
    .flatMap((call) => calls.targets.get(call).flatMap(({ fn }) => bodies.within(fn)));
  const nodes = [...before, ...helpers];
  const readsEntries = (node: number): boolean =>
    program.op(node) === Op.Index
      ? r.isA(program.operand(node, 0), 'Tar')
      : LISTS_ENTRIES.test(program.text(node));
  return nodes.some((node) => TESTS_PATH.test(program.text(node))) && nodes.some(readsEntries);
}
