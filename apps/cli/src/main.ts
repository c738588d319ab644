import { watchOverHeap } from './heap-watch.js';

if (!(await watchOverHeap())) await import('./run-command.js');
