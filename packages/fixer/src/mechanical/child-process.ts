import { ts } from 'ts-morph';
import { destinationsOf } from '../program/destinations.js';
import { callTaking, fieldOf, isAccess, type Call } from '../program/syntax.js';
import { decline, type Site } from './site.js';

const OF_THE_SHELL = /^(on|once|addListener|prepend(Once)?Listener|pid|exitCode|child|\*)$/;
const AWAITS_EXIT = /(?<!\bprocess)\.(on|once|addListener)\(\s*['"`]exit['"`]/;
const NOT_FOUND = /[=!]= ?127\b|\b127 ?[=!]=|\bcase 127\b|command not found/i;

/**
 * A shell always starts, and exits with 127 when the program is missing. Without it nothing starts:
 * no `exit` event comes, `error` does, and the code is another.
 */
export function assertShellUnwatched({ program, source }: Site, call: Call): void {
  const givesOutput = source.originOf(call.expression) === 'child_process.execSync';
  const isPromised = !source.originOf(call.expression)?.startsWith('child_process.');
  const { ends, lost } = givesOutput ? { ends: [], lost: false } : destinationsOf(program, call);
  const watches = (end: ts.Node): boolean =>
    isAccess(end.parent)
      ? OF_THE_SHELL.test(fieldOf(end.parent))
      : !isPromised && callTaking(end) !== undefined;
  if (ends.some(watches) || (lost && program.mentioning(AWAITS_EXIT).length > 0)) {
    decline('the code watches the process, whose events differ when the program is missing');
  }
  if (NOT_FOUND.test(source.text))
    decline("the code relies on the shell's answer to a missing program");
}
