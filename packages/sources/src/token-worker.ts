import { parentPort } from 'node:worker_threads';
import { createTokenCounter } from './token-counter.js';

const counter = await createTokenCounter();
const counts: number[] = [];

// Texts come in, and then `null`, which asks for all their counts.
parentPort?.on('message', (texts: string[] | null) => {
  if (texts === null) parentPort?.postMessage(counts.splice(0));
  else for (const text of texts) counts.push(counter.count(text));
});
