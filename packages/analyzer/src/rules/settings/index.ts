import type { Rule } from '../rule.js';
import { clientChosenRole } from './client-chosen-role.js';
import { debugMode } from './debug-mode.js';
import { disabledCsrf } from './disabled-csrf.js';
import { exposedStackTrace } from './exposed-stack-trace.js';
import { insecureCookie } from './insecure-cookie.js';
import { loggedPassword } from './logged-password.js';
import { massAssignment } from './mass-assignment.js';
import { permissiveCors } from './permissive-cors.js';
import { plainTextPassword } from './plain-text-password.js';
import { weakPasswordHash } from './weak-password-hash.js';

/** The rules about a setting, a secret or the misuse of a library. */
export const SETTING_RULES: readonly Rule[] = [
  clientChosenRole,
  debugMode,
  disabledCsrf,
  exposedStackTrace,
  insecureCookie,
  loggedPassword,
  massAssignment,
  permissiveCors,
  plainTextPassword,
  weakPasswordHash,
];
