import { NONE } from '@bug-hunter/code-index/internal';
import { Step } from '../../program/steps.js';
import { HOLE } from '../../resolve/constants.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { commandLines, programOf, type CommandLine, type Word } from './command-lines.js';

const SHELL = /^(?:sh|bash|zsh|dash|ash|ksh|fish|shell)$/;
const WINDOWS_SHELL = /^(?:cmd|comspec|powershell|pwsh)$/;
/** These run the rest of their arguments as another command. */
const LAUNCHER =
  /^(?:sudo|doas|env|nice|nohup|timeout|setsid|chroot|nsenter|xvfbrun|wsl|docker|podman|kubectl|uv|npx)$/;

/** Each with the option that a script follows, and the variety of its sink. */
const INTERPRETERS: readonly (readonly [program: RegExp, option: RegExp, variety?: string])[] = [
  [/^python[\d.]*$/, /^-c$/, 'python'],
  [/^(?:node|bun|perl|ruby|lua|osascript|rscript)$/, /^(?:-[ep]|--eval|--print)$/],
  [/^php$/, /^-r$/],
];
const SSH_VALUE = /^-[bBcDeEFiIJlLmoOpQRSwW]$/;

/** The word after an option, unless a file to run comes first. */
function after(words: readonly Word[], option: RegExp): Word[] {
  const at = words.findIndex(({ text }) => option.test(text) || !text.startsWith('-'));
  return option.test(words[at]?.text ?? '') ? words.slice(at + 1, at + 2) : [];
}

/** The words that the program `name` hands to a shell. */
function forShell(name: string, words: readonly Word[]): readonly Word[] {
  if (WINDOWS_SHELL.test(name)) return words.some(({ text }) => /^-file$/i.test(text)) ? [] : words;
  if (name === 'ssh') {
    const host = words.findIndex(
      ({ text }, at) => !text.startsWith('-') && !SSH_VALUE.test(words[at - 1]?.text ?? ''),
    );
    return host < 0 ? [] : words.slice(host + 1);
  }
  if (!SHELL.test(name) && name !== 'su') return [];
  const script = words.findIndex(({ text }) => /^-[a-z]*c$/.test(text));
  const [first] = words;
  // What follows a script is only its data.
  if (script < 0) return first?.text.startsWith(HOLE) ? [first] : [];
  return words.slice(script + 1, script + 2);
}

/** Each program of a line with its arguments: the first, and any that a launcher may run. */
function runs(r: Resolution, { words }: CommandLine): [name: string, rest: Word[]][] {
  const names = words.map((word) => programOf(r, word));
  // A program that is given `bash -c` runs it, whatever its own name is.
  const isRun = (name: string, at: number): boolean =>
    at === 0 ||
    LAUNCHER.test(names[0] ?? '') ||
    (r.language.isTyped && SHELL.test(name) && words[at + 1]?.text === '-c');
  return names.flatMap((name, at) => (isRun(name, at) ? [[name, words.slice(at + 1)]] : []));
}

/** The finding stands at the list that the call is given, unless a caller has named the program. */
function sinkAt(r: Resolution, line: CommandLine, word: Word, row: Sink['row']): Sink[] {
  const { program, language } = r;
  const { sink, words } = line;
  if (word.node === NONE) return [];
  const own = { ...sink, row, node: word.node, steps: word.is === 'list' ? [Step.Element] : [] };
  const isFixed = program.owner(words[0]?.node ?? NONE) === program.owner(sink.site);
  if (!isFixed || language.isTyped || program.arguments(sink.site).includes(word.node))
    return [own];
  const isList = sink.steps.length > 0 || language.hasPythonObjects;
  return [
    { ...own, within: { ...own, node: isList ? sink.node : program.argument(sink.site, 1) } },
  ];
}

/** The scripts of `sh -c` and its like, and what `ssh` runs on its host. */
export function shellScripts(r: Resolution): Sink[] {
  return commandLines(r).flatMap((line) =>
    runs(r, line)
      .flatMap(([name, rest]) => forShell(name, rest))
      .flatMap((word) => sinkAt(r, line, word, { ...line.sink.row, variety: undefined })),
  );
}

/** The scripts of `python -c`, `node -e` and their like. */
export function interpretedScripts(r: Resolution): Sink[] {
  return commandLines(r).flatMap((line) =>
    runs(r, line).flatMap(([name, rest]) => {
      const [, option, variety] = INTERPRETERS.find(([known]) => known.test(name)) ?? [];
      const row = { ...line.sink.row, kind: 'code' as const, variety };
      return (option ? after(rest, option) : []).flatMap((word) => sinkAt(r, line, word, row));
    }),
  );
}
