import { packChunks, type Chunk, type SizedFile } from '@bug-hunter/chunker';
import type { Triage } from '@bug-hunter/code-index';
import { BugHunterError } from '@bug-hunter/contracts';
import type { RoutePlan } from '../by-route/plan.js';
import type { Depth } from '../reviewer-options.js';
import { listedOrder } from '../risk-order.js';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';
import type { Reference } from './prepare-comparison.js';
import type { Inputs } from './read-inputs.js';
import type { SourceFile, Sources } from './read-sources.js';

export interface Plan {
  policy: Policy;
  /** The files in scope, riskiest first. */
  order: SourceFile[];
  /** In a diff scan. What it does not touch goes in chunks of its own, for the analyzer alone. */
  diff?: Pick<Reference, 'oldHypotheses'> & {
    touched: ReadonlySet<string>;
    holdsNoSource: boolean;
  };
  /** A worker or a model reads whole files, also those that the analyzer cannot. */
  readsAll?: boolean;
  /** Of a model review. */
  depth?: Depth;
  /** At the depth `routes`, where the scope has entry points. */
  routes?: RoutePlan;
  chunks: Chunk[];
}

/** Packs the files in scope, riskiest first. */
export function planChunks(
  repository: Repository,
  sources: Sources,
  triage: Triage,
  inputs: Inputs,
  policy: Policy,
  reference: Reference | undefined,
): Plan {
  const paths = [...givenOrder(repository, sources, inputs), ...triage.files.map((f) => f.path)];
  const order = [...new Set(paths)].flatMap((path) => sources.inScope.get(path) ?? []);
  if (reference?.touched) return planDiff(order, reference, policy);
  return { policy, order, chunks: packChunks(order, policy.packing) };
}

function planDiff(
  order: SourceFile[],
  { touched = new Set(), oldHypotheses }: Reference,
  policy: Policy,
): Plan {
  const inside = order.filter(({ path }) => touched.has(path));
  const chunks = packInOrder([inside, order.filter(({ path }) => !touched.has(path))], policy);
  const diff = { touched, oldHypotheses, holdsNoSource: inside.length === 0 };
  return { policy, order, diff, chunks };
}

/** No chunk holds files of two groups. */
export function packInOrder(groups: readonly (readonly SizedFile[])[], policy: Policy): Chunk[] {
  return groups
    .flatMap((files) => packChunks(files, policy.packing))
    .map((chunk, at) => ({ ...chunk, id: `chunk-${at + 1}` }));
}

function givenOrder(
  { snapshot, notices }: Repository,
  { all, inScope }: Sources,
  { triage }: Inputs,
): string[] {
  if (triage === undefined) return [];
  const listed = listedOrder(triage, snapshot.root, (path) => all.has(path));
  if (listed.length === 0 && inScope.size > 0) {
    const message = `The file of --triage-path orders no source file of ${snapshot.root}.`;
    throw new BugHunterError('invalid-input', message, {
      hint: 'Its scanOrder or riskMap must hold paths of this repository. "bug-hunter triage" writes one.',
    });
  }
  const missing = inScope.size - listed.filter((path) => inScope.has(path)).length;
  if (missing > 0) {
    notices.push(`The triage file leaves out ${missing} of the files in scope; they go last.`);
  }
  return listed;
}
