import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from './resolution.js';

const MAX_NAMES = 24;
const SAME_FILE = /^(?:str|Path|fspath|as_posix|abspath|realpath|resolve|absolute)$/;

/** The earlier values that name the same file: what it was opened with, or what a caller passes. */
function earlierNames({ program, edges, calls }: Resolution, node: number): number[] {
  return program.candidates(node, 6).flatMap((made) => {
    if (program.op(made) === Op.Parameter)
      return calls.callers
        .get(program.owner(made))
        .filter(({ kind }) => kind === 'direct' || kind === 'inferred')
        .map(({ site }) => calls.argumentFor(site, made));
    const flows = edges.into.get(made);
    const isSame = SAME_FILE.test(program.spelling(made)) && program.arguments(made).length < 2;
    return flows
      .filter(({ fromSteps }) => isSame || fromSteps[0] === Step.Content)
      .map(({ from }) => from);
  });
}

/** What is written to a file can be read under each of its names. */
export function linkSavedFiles(r: Resolution): void {
  const { edges, places } = r;
  for (const edge of edges.all.filter(({ toSteps }) => toSteps[0] === Step.Content)) {
    const names = new Map([[places.of(edge.to), edge.to]]);
    for (const name of names.values()) {
      for (const to of earlierNames(r, name)) {
        if (to === NONE || names.has(places.of(to)) || names.size === MAX_NAMES) continue;
        names.set(places.of(to), to);
        edges.addWrite({ ...edge, to });
      }
    }
  }
}
