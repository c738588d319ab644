import { expect, test } from 'vitest';
import { calibrationError } from '../harness/calibration.js';

test('the calibration error is the distance between confidence and the share that is real', () => {
  const judged = [true, true, true, false].map((real) => ({ confidenceScore: 95, real }));
  expect(calibrationError(judged)).toBeCloseTo(0.2);
});
