import { onBothBackEnds } from './service.js';
import { guards } from './suites/guards.js';
import { lifeCycle } from './suites/life-cycle.js';
import { results } from './suites/results.js';

onBothBackEnds((start) => {
  guards(start);
  lifeCycle(start);
  results(start);
});
