import { parentPort } from 'node:worker_threads';
import { examine, type Project } from './examine.js';

parentPort?.on('message', async (project: Project) => {
  parentPort?.postMessage(await examine(project));
});
