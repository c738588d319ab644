import type { Rule } from '../rule.js';
import { ineffectiveAccessCheck } from './ineffective-check.js';
import { missingAuthentication } from './missing-authentication.js';
import { missingPermissionCheck } from './missing-permission.js';
import { accessPolicy } from './policy.js';
import { privilegedField } from './privileged-field.js';
import { uncheckedOwner } from './unchecked-owner.js';

export const ACCESS_RULES: readonly Rule[] = [
  accessPolicy,
  ineffectiveAccessCheck,
  missingAuthentication,
  missingPermissionCheck,
  privilegedField,
  uncheckedOwner,
];
