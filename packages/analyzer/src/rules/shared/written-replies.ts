import { Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../../resolve/constants.js';
import type { Edge } from '../../resolve/edges.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { Appends } from '../../taint/appends.js';

/** A reply with no content type is given that of HTML if it starts with one of these. */
export const SNIFFED =
  /^\s*<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]/i;

/** The others are plain text until their type is set. */
const SNIFFING = 'ResponseWriter';
const REPLIES = [SNIFFING, 'FiberContext', 'FastContext'];

function isIntoReply(r: Resolution, { to, toSteps, flow }: Edge): boolean {
  const isText =
    flow?.effect === 'append' || flow?.effect === 'format' || flow?.effect === 'markdown';
  return isText && toSteps.length === 0 && !flow.cleans && REPLIES.some((type) => r.isA(to, type));
}

/** How a text starts, also where a mark in it is replaced. */
function startOf({ program, constants }: Resolution, node: number): string {
  const made = constants.definition(node);
  const isFilled = program.isCall(made) && /^Replace(?:All)?$/.test(program.spelling(made));
  return constants.template(isFilled ? program.operand(made, 1) : node);
}

function varietyFor(start: string): string {
  if (SNIFFED.test(start)) return 'response';
  return start.trimStart().startsWith(HOLE) ? 'detected-response' : 'typed-response';
}

/** The texts that are written to a reply as to any stream. */
export function writtenReplies(r: Resolution): Sink[] {
  const { program, edges, language } = r;
  if (!language.hasPointers) return [];
  const appends = new Appends(r);
  return edges.all
    .filter((edge) => isIntoReply(r, edge))
    .map((edge) => {
      const { site, from, fromSteps } = edge;
      const isFormatted = edge.flow?.effect === 'format';
      const own = startOf(r, isFormatted ? program.argument(site, 1) : from);
      const start = (isFormatted ? '' : appends.around(edge)[0]) + own;
      const variety = r.isA(edge.to, SNIFFING) ? varietyFor(start) : 'typed-response';
      const row = { type: 'sink', route: '#ResponseWriter.write', kind: 'html', variety } as const;
      return { site, node: from, steps: fromSteps, row, byName: false };
    })
    .filter(({ node }) => program.op(node) !== Op.String);
}
