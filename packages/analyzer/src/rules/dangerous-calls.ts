import { Op } from '@bug-hunter/code-index/internal';
import { covers, type SinkKind } from '../models/schema.js';
import type { Edge } from '../resolve/edges.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { FLOW_RULES } from './index.js';
import { sinksOf, valuesAt } from './shared/sinks.js';

/** An entry point lists only so many calls, these first. */
const BY_HARM: readonly SinkKind[] = [
  'command',
  'code',
  'serialized',
  'template',
  'sql',
  'path',
  'request',
  'redirect',
  'xml',
  'xpath',
  'regex',
  'html',
];
const NO_TEXT: readonly Op[] = [Op.Object, Op.Function, Op.Regex];

/** The sinks that are given text which is not written out. */
export function dangerousCalls(r: Resolution): Sink[] {
  const { program, constants, pointsTo, api, edges } = r;
  // A query that a library has built is no text.
  const isBuilt = (node: number): boolean =>
    pointsTo.tokens(node).some((token) => token < 0 && api.node(token).aliases.length > 0);
  const isMade = (node: number): boolean =>
    constants.text(node) === undefined && !NO_TEXT.includes(program.op(node));
  const isCleaned = (node: number, kind: SinkKind): boolean => {
    const cleans = ({ flow }: Edge): boolean =>
      covers(flow?.cleans, kind) || (kind === 'redirect' && flow?.effect === 'route');
    return edges.into.has(node) && edges.into.get(node).every(cleans);
  };
  const kinds = new Set([...BY_HARM, ...FLOW_RULES.map(({ policy }) => policy.kind)]);
  return [...kinds].flatMap((kind) => {
    const rule = FLOW_RULES.find(({ policy }) => policy.kind === kind);
    return sinksOf(r, kind).filter((sink) => {
      const variety = rule?.varietyOf ? rule.varietyOf(r, sink) : sink.row.variety;
      if (variety === 'any-receiver' || rule?.isExposed?.(r, sink) === false) return false;
      // A timer is nearly always given a function.
      const isText = (node: number): boolean =>
        variety === 'timer' ? program.op(node) === Op.Concat : !(kind === 'sql' && isBuilt(node));
      return valuesAt(r, sink).some(
        (node) => isMade(node) && isText(node) && !isCleaned(node, kind),
      );
    });
  });
}
