// Usage: npm run eval -- MANIFEST [OPTIONS]
import { runEvaluation } from './run-evaluation.mjs';

await runEvaluation({
  script: 'eval',
  folder: 'harness',
  entries: ['main', 'scan-process'],
  builds: ['tools/build.mjs'],
});
