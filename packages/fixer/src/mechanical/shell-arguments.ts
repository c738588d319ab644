import type { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { HAS_SUBCOMMANDS, RUNS_NOTHING } from '../programs.js';
import { guard } from './guard.js';
import { leavesFolder, pathArguments } from './path-arguments.js';
import type { Word } from './shell-words.js';
import { decline, isRepeatable, quoted, type Site } from './site.js';
import { Style } from './style.js';
import { assertRaw, holesOf, type Part } from './text-parts.js';

/** Built into a shell, a script on Windows, or itself running what its arguments say. */
const NEEDS_SHELL = new RegExp(
  `^(${[
    '\\.|cd|echo|eval|exec|exit|export|set|source|time|type|ulimit|umask|wait|command|kill|printf|test',
    'call|copy|del|dir|erase|md|mkdir|move|rd|ren|rmdir|start|.*\\.(bat|cmd)',
    'npm|npx|yarn|pnpm|bower|gulp|grunt|tsc|eslint|prettier|webpack|code',
    '(ba|z|k|da|c|fi)?sh|cmd|powershell|pwsh|osascript|node|deno|bun|python[\\d.]*|perl|ruby|php|lua|java',
    'sudo|su|doas|env|nice|nohup|timeout|watch|xargs|ssh|scp|rsync|adb|docker|kubectl|find|[gm]?awk|sed|make',
    'if|for|while|until|case|alias|read|unset|trap|history|jobs|hash|builtin|getopts|let',
    'nodejs|tsx|ts-node|Rscript|tclsh|expect|pip[\\d.]*|gem|go|cargo|gdb|vim?|ed|busybox|parallel',
    'chroot|flock|[sl]trace|setsid|stdbuf|ionice|taskset|nsenter|runuser|pkexec|sshpass|podman|tmux|screen|at|wsl',
    'mysql|mariadb|psql|sqlite3|mongo(sh)?|redis-cli',
  ].join('|')})(\\.exe)?$`,
  'i',
);
const RUNS_ITS_VALUE =
  /^(-([ceI]|TT)$|--?[\w-]*(exec|eval|command|pack|config|program|action|rsh|pager|editor))/;
/** With these first arguments, such a program only looks things up. */
const ONLY_LOOKS =
  /^(go (doc|list)|pip[\d.]* show|gem (info|list)|cargo search|(docker|podman) (inspect|logs|images|ps))$/;

/** A test that a guard makes of some values, by a helper that `write` gives. */
export interface Check {
  name: string;
  write(name: string): string;
  values: string[];
  /** Completes "An argument may not …". */
  fault: string;
  /** Completes "It refuses …". */
  refused: string;
}

export interface Command {
  file: string;
  words: Word[];
  checks: Check[];
  /** Input still chooses a path, with no folder to keep it in. */
  isOpen: boolean;
}

/** Declines a command whose input would be more than data, even as an argument of its own. */
export function vetCommand(
  site: Site,
  [program, ...words]: readonly Word[],
  harmless?: RegExp,
): Command {
  const [file] = program?.parts ?? [];
  if (program?.parts.length !== 1 || typeof file !== 'string')
    decline('the program is not fixed text');
  const name = file.split('/').at(-1) ?? '';
  const [action, more] = words[0]?.parts ?? [];
  const onlyLooks = typeof action === 'string' && !more && ONLY_LOOKS.test(`${name} ${action}`);
  const needsShell = NEEDS_SHELL.test(name) && !onlyLooks && !harmless?.test(name);
  if (file.includes('=') || /node_modules/.test(file) || needsShell)
    decline(`\`${file}\` needs a shell, or runs what its arguments say`);
  if (HAS_SUBCOMMANDS.test(name) && typeof action === 'object')
    decline(`the input chooses what \`${file}\` does`);

  const style = new Style(site.source);
  const code = ({ parts }: Word): string => {
    const [only, next] = parts;
    return typeof only === 'object' && next === undefined ? only.getText() : style.text(parts);
  };
  const suspects = words.filter((word, at) => mayBeOption(site, name, word, words.slice(0, at)));
  const { tails, isOpen } = pathArguments(
    site,
    name,
    words.map(({ parts }): Part[] => parts),
  );
  const checks: Check[] = [
    {
      name: 'isOption',
      write: isOption,
      values: suspects.map(code),
      fault: 'be an option',
      refused: 'a value that would be an option',
    },
    {
      name: 'leavesFolder',
      write: leavesFolder,
      values: tails.map((tail) => style.text(tail)),
      fault: 'leave its folder',
      refused: 'a path that leaves its folder',
    },
  ];
  return { file, words, checks, isOpen };
}

/** Declines a word whose values would not mean the same as an argument of their own. */
function mayBeOption(
  site: Site,
  program: string,
  { parts, isQuoted }: Word,
  earlier: readonly Word[],
): boolean {
  const [first] = parts;
  const holes = holesOf(parts);
  if (holes.length === 0) return false;
  for (const hole of holes)
    assertRaw(site, hole, isQuoted ? /["'$`\\]/ : /[^\p{L}\p{N}_./:=@,+-]/u);
  if (
    !RUNS_NOTHING.test(program) &&
    [earlier.at(-1)?.parts[0], first].some(
      (flag) => typeof flag === 'string' && RUNS_ITS_VALUE.test(flag),
    )
  ) {
    decline('the input is the value of an option that may run it');
  }
  if (typeof first === 'string') return /^--?$/.test(first) && decline('the input names an option');
  const origins = holes.flatMap((hole) => site.originsOf(hole));
  if (
    earlier.some((word) => word.parts[0] === '--') ||
    origins.every(({ kind }) => kind !== 'input')
  )
    return false;
  if (origins.some(({ text, behind }) => !behind && text?.startsWith('-'))) {
    decline(`${quoted(holes[0] ?? site.node)} may be an option on purpose`);
  }
  if (!holes.every((hole) => isRepeatable(site, hole)))
    decline('a value is made by a call that may do more');
  return true;
}

/** One guard for all the checks, and the words for what it refuses. */
export function argumentGuard(
  site: Site,
  at: ts.Node,
  all: readonly Check[],
): { edits: Edit[]; refused: string } {
  const style = new Style(site.source);
  const checks = all
    .filter(({ values }) => values.length > 0)
    .map((check) => ({ ...check, helper: style.helper(check.name, at, check.write) }));
  if (checks.length === 0) return { edits: [], refused: '' };
  const either = (texts: readonly string[], word: string): string => [...new Set(texts)].join(word);
  const tests = checks.flatMap(({ helper, values }) =>
    values.map((value) => `${helper.name}(${value})`),
  );
  const message = `An argument may not ${either(
    checks.map(({ fault }) => fault),
    ' or ',
  )}`;
  const edits = guard(site, { at, test: tests, message, uses: [site.node] });
  return {
    edits: [...edits, ...checks.flatMap(({ helper }) => helper.edits)],
    refused: either(
      checks.map(({ refused }) => refused),
      ' or ',
    ),
  };
}

/** A dash before a space starts no option. A negative number may, as in `grep -9` or `kill -1`. */
function isOption(name: string): string {
  return `function ${name}(value«: unknown»)«: boolean» {
  return /^-(?! )/.test(String(value));
}`;
}
