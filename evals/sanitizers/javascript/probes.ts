import type { Probe } from '../probe.js';
import { CHECKS } from './checks.js';
import { CONVERSIONS } from './conversions.js';
import { ESCAPERS } from './escapers.js';
import { RESULTS } from './results.js';
import { SOURCES } from './sources.js';

export const PROBES: readonly Probe[] = [CHECKS, CONVERSIONS, ESCAPERS, RESULTS, SOURCES].flat();
