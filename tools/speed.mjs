// Usage: npm run speed -- [OPTIONS]
import { runEvaluation } from './run-evaluation.mjs';

await runEvaluation({
  script: 'speed',
  folder: 'speed',
  entries: ['speed', 'floor', 'probe'],
  builds: ['tools/build.mjs', 'tools/bundle.mjs'],
});
