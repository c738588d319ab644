import type { CodeIndex } from '@bug-hunter/code-index';
import type { Run } from '@bug-hunter/core-state';
import type { RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import type { Policy } from '../stages/choose-policy.js';
import type { Repository } from '../stages/open-repository.js';
import type { Sources } from '../stages/read-sources.js';
import type { ScanSecrets } from '../stages/scan-secrets.js';

/** What a worker's or a model's review works on. */
export interface Hunt {
  run: Run;
  repository: Repository;
  sources: Sources;
  secrets: ScanSecrets;
  index: CodeIndex;
  policy: Policy;
  /** The user's hypotheses. */
  leads: readonly RetrievalHypothesis[];
}
