// Usage: npm run sanitizers -- [OPTIONS]
import { runFromSource } from './run-from-source.mjs';

await runFromSource('sanitizers', 'evals/sanitizers/main.ts');
