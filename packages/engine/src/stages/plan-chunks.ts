import { packChunks, type Chunk } from '@bug-hunter/chunker';
import { BugHunterError } from '@bug-hunter/contracts';
import { listedOrder } from '../risk-order.js';
import type { Policy } from './choose-policy.js';
import { deltaScope, type Delta } from './delta-scope.js';
import type { Indexed } from './index-sources.js';
import type { Repository } from './open-repository.js';
import type { Inputs } from './read-inputs.js';
import type { SourceFile, Sources } from './read-sources.js';

export interface Plan {
  policy: Policy;
  /** Every file that the run may come to hold, riskiest first. */
  order: SourceFile[];
  delta: Delta | undefined;
  chunks: Chunk[];
}

/** Packs the files in scope, or those of the delta, riskiest first. */
export function planChunks(
  repository: Repository,
  sources: Sources,
  { index, triage }: Indexed,
  inputs: Inputs,
  policy: Policy,
  cwd: string,
): Plan {
  const paths = [...givenOrder(repository, sources, inputs), ...triage.files.map((f) => f.path)];
  const order = [...new Set(paths)].flatMap((path) => sources.inScope.get(path) ?? []);
  const delta =
    inputs.changedFiles && deltaScope(repository, index, inputs.changedFiles, policy, cwd);
  const files = delta ? order.filter(({ path }) => delta.paths.has(path)) : order;
  return { policy, order, delta, chunks: packChunks(files, policy.packing) };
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
