// Usage: npm run review-study -- COMMAND [OPTIONS]
import { runFromSource } from './run-from-source.mjs';

await runFromSource('review-study', 'evals/review/main.ts');
