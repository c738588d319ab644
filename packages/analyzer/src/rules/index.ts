import { codeInjection } from './code-injection.js';
import { commandInjection } from './command-injection.js';
import { incompleteSanitizer } from './incomplete-sanitizer.js';
import { incompleteSchemeCheck } from './incomplete-scheme-check.js';
import { openRedirect } from './open-redirect.js';
import { pathTraversal } from './path-traversal.js';
import { prototypePollution } from './prototype-pollution/rule.js';
import { regexInjection } from './regex-injection.js';
import type { Rule } from './rule.js';
import { sqlInjection } from './sql-injection.js';
import { ssrf } from './ssrf.js';
import { xss } from './xss.js';

export const ALL_RULES: readonly Rule[] = [
  codeInjection,
  commandInjection,
  incompleteSanitizer,
  incompleteSchemeCheck,
  openRedirect,
  pathTraversal,
  prototypePollution,
  regexInjection,
  sqlInjection,
  ssrf,
  xss,
];
