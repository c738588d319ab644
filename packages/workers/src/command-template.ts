import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { findExecutable, type Environment } from '@bug-hunter/subprocess';

export const PLACEHOLDERS = [
  'findingsJson',
  'factsJson',
  'chunkFilesJson',
  'scanFilesJson',
  'hypothesesJson',
  'retrievalPlanJson',
  'cachedFactsJson',
  'adaptivePlanJson',
  'statePath',
  'chunkId',
] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

const PLACEHOLDER = /\{(\w+)\}/g;
const SHELL_OPERATOR = /^(?:\|\|?|&&?|;|<|\d?>>?(?:&\d)?)$/;

export function invalidCommand(problem: string, hint: string): BugHunterError {
  return new BugHunterError('invalid-worker-command', `The worker command ${problem}.`, { hint });
}

/** Splits at whitespace, minding quotes. On Windows a backslash belongs to a path and escapes nothing. */
export function splitCommand(text: string, platform: NodeJS.Platform): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  let start = 0;
  const endWord = (at: number): void => {
    if (word !== undefined && SHELL_OPERATOR.test(text.slice(start, at))) {
      throw invalidCommand(`uses ${word}, but runs without a shell`, 'Put the steps in a script.');
    }
    if (word !== undefined) words.push(word);
    word = undefined;
    start = at + 1;
  };
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const following = text.charAt(at + 1);
    const escapes =
      quote === undefined ? following !== '' : quote === '"' && /["\\]/.test(following);
    if (char === '\\' && escapes && platform !== 'win32') word = (word ?? '') + text.charAt(++at);
    else if (char === quote) quote = undefined;
    else if (quote === undefined && /\s/.test(char)) endWord(at);
    else if (quote === undefined && /["']/.test(char)) [quote, word] = [char, word ?? ''];
    else word = (word ?? '') + char;
  }
  if (quote !== undefined) throw invalidCommand(`never closes a ${quote}`, 'Close the quote.');
  endWord(text.length);
  return words;
}

/** The placeholders that the words use. An unknown one is an error. */
export function placeholdersIn<Name extends string>(
  words: readonly string[],
  offered: readonly Name[],
): Set<Name> {
  const names = words.flatMap((word) => [...word.matchAll(PLACEHOLDER)].map(([, name]) => name));
  return new Set(
    names.map((name) => {
      const known = offered.find((one) => one === name);
      if (known !== undefined) return known;
      const hint = `There are: ${offered.map((one) => `{${one}}`).join(', ')}.`;
      throw invalidCommand(`has the unknown placeholder {${name}}`, hint);
    }),
  );
}

/** Values go in after the split and in one pass, so no value can add an argument. */
export function fill<Name extends string = Placeholder>(
  words: readonly string[],
  valueOf: (name: Name) => string,
): string[] {
  return words.map((word) => word.replace(PLACEHOLDER, (_, name: Name) => valueOf(name)));
}

export function findProgram(name: string, cwd: string, env: Environment): string {
  const program = basename(name) === name ? findExecutable(name, env) : resolve(cwd, name);
  if (program !== undefined && existsSync(program)) return program;
  const hint = 'Install it, add its folder to PATH, or give its path.';
  throw invalidCommand(`names the program ${JSON.stringify(name)}, which was not found`, hint);
}
