import { codeInjection } from './code-injection.js';
import { commandInjection } from './command-injection.js';
import { openRedirect } from './open-redirect.js';
import { pathTraversal } from './path-traversal.js';
import type { FlowRule } from './rule.js';
import { sqlInjection } from './sql-injection.js';
import { ssrf } from './ssrf.js';
import { xss } from './xss.js';

export const FLOW_RULES: readonly FlowRule[] = [
  codeInjection,
  commandInjection,
  openRedirect,
  pathTraversal,
  sqlInjection,
  ssrf,
  xss,
];
