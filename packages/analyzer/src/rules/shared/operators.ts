import type { Lead } from '../../evidence/lead.js';
import type { Resolution } from '../../resolve/resolution.js';

const INSTALLER = /\/(?:install(?:ation|er)?|setup)(?:\/|$)/;
const ADMINISTRATION = /\/admin(?:\/|$)/;

const isAllAt = ({ entrances = [] }: Lead, part: RegExp): boolean =>
  entrances.length > 0 && entrances.every(({ path }) => part.test(path.text));

/** In a typed language, a guard that could not be read is mostly one of signing in. */
export function isSignedIn({ language }: Resolution, { reach }: Lead): boolean {
  return reach === 'user' || reach === 'role' || (reach === 'unknown' && language.isTyped);
}

/** Whether only an installer's routes send the input. They are closed once the server is in use. */
export function isOfInstaller({ language }: Resolution, lead: Lead): boolean {
  return language.isTyped && isAllAt(lead, INSTALLER);
}

/** Whether only those who run the server send the input: an administrator, or whoever installs it. */
export function isOfOperator(r: Resolution, lead: Lead): boolean {
  const { reach } = lead;
  // There, a guard that could not be read is mostly one of a role.
  const administers = reach === 'role' || (reach === 'unknown' && isAllAt(lead, ADMINISTRATION));
  return (r.language.isTyped && administers) || isOfInstaller(r, lead);
}
