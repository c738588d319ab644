import { parentPort, workerData } from 'node:worker_threads';
import { secretsIn } from '@bug-hunter/contracts/internal';

const files = workerData as [path: string, text: string][];
parentPort?.postMessage(files.flatMap(([path, text]) => secretsIn(path, text)));
