import { memoized } from '@bug-hunter/contracts/internal';
import { NONE } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Edge, Writes } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';

const MAX_PIECES = 24;

/** Reads the writes to one buffer as the pieces of a text, in the order of the code. */
export class Appends {
  constructor(private readonly r: Resolution) {}

  /** The texts that are written before and after the value. A piece on another branch is left out. */
  around(edge: Edge): [before: string, after: string] {
    const { program, constants, edges } = this.r;
    const writes = edges.atPlace(edge.to);
    const { pieces, positions } = this.inOrder(writes);
    const at = positions.get(edge) ?? NONE;
    const isNear = ({ site }: Edge): boolean => program.owner(site) === program.owner(edge.site);
    const earlier = pieces
      .slice(Math.max(0, at - MAX_PIECES), Math.max(0, at))
      .filter((piece) => isNear(piece) && program.isUnder(edge.site, program.guard(piece.site)));
    const made = program.origin(edge.to);
    // `bytes.NewBufferString(start)`
    const start = program.isCall(made) ? edges.into.get(made) : [];
    const next = pieces[at + 1];
    return [
      (at > MAX_PIECES ? HOLE : '') +
        [...start, ...earlier].map(({ from }) => constants.template(from)).join(''),
      next && isNear(next) ? constants.template(next.from) : '',
    ];
  }

  private readonly inOrder = memoized((writes: Writes | undefined) => {
    const pieces = (writes?.copies() ?? [])
      .filter(({ flow }) => flow?.effect === 'append')
      .sort((a, b) => a.site - b.site || a.from - b.from);
    return { pieces, positions: new Map(pieces.map((piece, at) => [piece, at])) };
  });
}
