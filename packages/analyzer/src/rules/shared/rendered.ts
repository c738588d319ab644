import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { HOLE } from '../../resolve/constants.js';
import type { Mark, Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

/** Whether a content type is set on every way to `at`: in its own function, or by a helper that is handed the response. */
function isSetFor(
  { program, calls, places }: Resolution,
  { node, site }: Mark,
  at: number,
): boolean {
  // A decorator's mark is on the method that it applies to.
  const fn = program.op(node) === Op.Function ? node : program.owner(site);
  if (program.isInside(at, fn)) return program.isUnder(at, program.guard(site));
  const response = places.root(places.of(program.operand(site, program.isCall(site) ? 1 : 0)));
  if (program.op(response) !== Op.Parameter || program.owner(response) !== fn) return false;
  if (!isUnconditional(program, site)) return false;
  return calls.callers
    .get(fn)
    .some(
      (call) =>
        call.kind === 'direct' &&
        call.site < at &&
        program.isInside(at, program.owner(call.site)) &&
        program.isUnder(at, program.guard(call.site)),
    );
}

function isUnconditional(program: Program, node: number): boolean {
  const fn = program.owner(node);
  for (let guard = program.guard(node); guard > fn; guard = program.guard(guard))
    if (program.op(guard) !== Op.Guard || program.flag(guard) !== Branch.Completed) return false;
  return true;
}

/** Whether a browser would render the response, going by the content types set near the sink. */
export function isRendered(r: Resolution, { site, node, row }: Sink): boolean {
  const { program, library, constants, uses } = r;
  if (row.variety === 'written-markup') return constants.template(node).includes('<');
  // These give the plain text of a `Markup`.
  if (row.variety === 'raw' && program.isCall(site))
    return !uses.of(site).some((user) => /^(?:unescape|striptags)$/.test(program.text(user)));
  if (!row.variety?.endsWith('response')) return true;
  const at = site === NONE ? node : site;
  const types = library.marks
    .get('content-type')
    .filter((mark) => isSetFor(r, mark, at))
    .map((mark) => constants.template(mark.node));
  if (types.some((type) => /html|svg/i.test(type))) return true;
  const isUnknown = types.length > 0 && types.every((type) => type === HOLE);
  if (isUnknown) return /^\s*<[a-z!]/i.test(constants.template(node));
  if (types.length > 0 || row.variety === 'typed-response') return false;
  // A `sniffed-response` with no type is HTML only if it starts with a tag.
  const start = constants.template(node).trimStart();
  return row.variety !== 'sniffed-response' || start.startsWith('<') || start.startsWith(HOLE);
}
