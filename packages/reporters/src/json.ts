import type { Report } from '@bug-hunter/contracts';
import { harmlessJson } from './harmless-text.js';

export function renderJson(report: Report): string {
  return harmlessJson(report);
}
