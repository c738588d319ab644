import type { Lead } from '../../evidence/lead.js';
import type { Resolution } from '../../resolve/resolution.js';

const INSTALLER = /\/(?:install|setup)(?:\/|$)/;

/** In a typed language, a guard that could not be read is mostly one of signing in. */
export function isSignedIn({ language }: Resolution, { reach }: Lead): boolean {
  return reach === 'user' || reach === 'role' || (reach === 'unknown' && language.isTyped);
}

/** Whether only those who run the server send the input: an administrator, or whoever installs it. */
export function isOfOperator({ language }: Resolution, { reach, entrances = [] }: Lead): boolean {
  const installs = entrances.length > 0 && entrances.every(({ path }) => INSTALLER.test(path.text));
  return language.isTyped && (reach === 'role' || installs);
}
