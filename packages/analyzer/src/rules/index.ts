import { ineffectiveAccessCheck } from './access/ineffective-check.js';
import { missingAuthentication } from './access/missing-authentication.js';
import { missingPermissionCheck } from './access/missing-permission.js';
import { accessPolicy } from './access/policy.js';
import { privilegedField } from './access/privileged-field.js';
import { uncheckedOwner } from './access/unchecked-owner.js';
import { codeInjection } from './code-injection.js';
import { commandInjection } from './command-injection.js';
import { optionInjection } from './commands/option-injection.js';
import { hardCodedCredential } from './credentials/rule.js';
import { disabledTlsCheck } from './disabled-tls-check.js';
import type { FlowRule } from './flow-rule.js';
import { incompleteHostCheck } from './incomplete-host-check.js';
import { incompleteSanitizer } from './incomplete-sanitizer/rule.js';
import { incompleteSchemeCheck } from './incomplete-scheme-check.js';
import { insecureDownload } from './insecure-download.js';
import { nosqlInjection } from './nosql-injection.js';
import { openRedirect } from './open-redirect.js';
import { pathTraversal } from './path-traversal.js';
import { missingAwait, promiseEscapesTry } from './promises.js';
import { prototypePollution } from './prototype-pollution/rule.js';
import { redos } from './redos/rule.js';
import { regexInjection } from './regex-injection.js';
import type { Rule } from './rule.js';
import { clientChosenRole } from './settings/client-chosen-role.js';
import { debugMode } from './settings/debug-mode.js';
import { disabledCsrf } from './settings/disabled-csrf.js';
import { exposedStackTrace } from './settings/exposed-stack-trace.js';
import { insecureCookie } from './settings/insecure-cookie.js';
import { loggedPassword } from './settings/logged-password.js';
import { massAssignment } from './settings/mass-assignment.js';
import { permissiveCors } from './settings/permissive-cors.js';
import { plainTextPassword } from './settings/plain-text-password.js';
import { weakPasswordHash } from './settings/weak-password-hash.js';
import { sqlInjection } from './sql-injection/rule.js';
import { ssrf } from './ssrf.js';
import { statefulRegex } from './stateful-regex.js';
import { FAULT_RULES } from './syntax.js';
import { templateInjection } from './template-injection.js';
import { unsafeDeserialization } from './unsafe-deserialization.js';
import { unverifiedJwt } from './unverified-jwt.js';
import { withViews } from './views/with-views.js';
import { weakRandomness } from './weak-randomness.js';
import { xpathInjection } from './xpath-injection.js';
import { xss } from './xss.js';
import { xxe } from './xxe.js';

export const ALL_RULES: readonly Rule[] = [
  accessPolicy,
  ineffectiveAccessCheck,
  missingAuthentication,
  missingPermissionCheck,
  privilegedField,
  uncheckedOwner,
  codeInjection,
  commandInjection,
  disabledTlsCheck,
  hardCodedCredential,
  incompleteHostCheck,
  incompleteSanitizer,
  incompleteSchemeCheck,
  insecureDownload,
  nosqlInjection,
  openRedirect,
  optionInjection,
  pathTraversal,
  prototypePollution,
  redos,
  regexInjection,
  sqlInjection,
  ssrf,
  templateInjection,
  unsafeDeserialization,
  unverifiedJwt,
  weakRandomness,
  withViews(xss),
  xpathInjection,
  xxe,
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
  ...FAULT_RULES,
  missingAwait,
  promiseEscapesTry,
  statefulRegex,
];

export const FLOW_RULES: readonly FlowRule[] = ALL_RULES.filter(
  (rule): rule is Rule & FlowRule => 'policy' in rule,
);
