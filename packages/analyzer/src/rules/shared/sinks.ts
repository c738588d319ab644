import { Op } from '@bug-hunter/code-index/internal';
import type { SinkKind } from '../../models/schema.js';
import { Step } from '../../program/steps.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

/** A field of an object that is written out at the call is reported where it is written. */
function narrow({ program, edges }: Resolution, sink: Sink): Sink {
  if (sink.row.variety === 'tuple-response') return { ...sink, steps: [Step.First] };
  const [step, ...rest] = sink.steps;
  if (step === undefined || program.op(sink.node) !== Op.Object) return sink;
  const written = edges.atPlace(sink.node)?.named(step).at(-1);
  return written ? { ...sink, node: written.from, steps: rest } : sink;
}

/** The sinks of one kind that resolution is sure of, in the order of the source. */
export function sinksOf(r: Resolution, kind: SinkKind, variety?: string): Sink[] {
  return (
    r.library.sinks
      .get(kind)
      .filter(({ row }) => variety === undefined || row.variety === variety)
      .filter(({ byName, site }) => !(byName && r.isOutranked(site)))
      .filter(({ node }) => node < r.program.size)
      // A callee that may be almost anything is no evidence of one library.
      .filter(({ site }) => !r.pointsTo.isSaturated(r.program.operand(site, 0)))
      .filter(({ row, node, steps: [field = -1] }) => {
        return row.variety !== 'written' || r.constants.fieldValues(node, field).length > 0;
      })
      .map((sink) => narrow(r, sink))
      .sort((a, b) => a.node - b.node)
  );
}

/** The expressions that a sink may be given, looking through fields, defaults and lists. */
export function valuesAt({ program, constants }: Resolution, { node, steps }: Sink): number[] {
  const made = (at: number): number[] =>
    program
      .candidates(at)
      .flatMap((candidate) => program.candidates(constants.definition(candidate)));
  return constants
    .inside([node], steps)
    .flatMap(made)
    .flatMap((at) => (program.op(at) === Op.Array ? program.operands(at).flatMap(made) : [at]));
}

/** The values that libraries take in one role, such as `debug` or `fast-hash`. */
export function givenAs(r: Resolution, role: string): Sink[] {
  return sinksOf(r, 'setting', role);
}
