import { existsSync, statSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ScopeOptions } from '@bug-hunter/engine';

/** The flags of every command that reads a repository. */
export interface ScopeFlags {
  config?: string;
  include?: string[];
  exclude?: string[];
  threads?: number;
  outDir?: string;
  output?: string;
  /** Only a command that has `--no-cache` uses the cache. */
  cache?: boolean;
}

export function wholeNumber(least: number, most?: number): (text: string) => number {
  return (text: string): number => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= (most ?? Number.MAX_SAFE_INTEGER)) return value;
    const range = most === undefined ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** An empty value is usually an unset shell variable, and must not come to mean "here". */
export function notEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

export function outputFile(text: string): string {
  if (/[\\/]$/.test(text) || (existsSync(text) && statSync(text).isDirectory())) {
    throw new InvalidArgumentError('It is a folder; name a file.');
  }
  return notEmpty(text);
}

export function flag<T>(
  usage: string,
  help: string,
  parse: (text: string, earlier: T) => T,
): Option {
  return new Option(usage, help).argParser(parse);
}

export function formatOption(
  help: string,
  formats: readonly string[] = ['pretty', 'json'],
): Option {
  return new Option('-f, --format <format>', help).choices(formats).default('pretty');
}

export function stateDirOption(): Option {
  return flag('--state-dir <dir>', 'folder for run ledgers (default: your state folder)', notEmpty);
}

export function configOption(): Option {
  return flag('--config <file>', "a config file that replaces the repository's own", notEmpty);
}

export function resumeOption(): Option {
  const help = "go on with a run (default: this repository's latest unfinished one)";
  return new Option('--resume [run]', help);
}

export function isGiven(command: Command, name: string): boolean {
  return command.getOptionValue(name) !== undefined;
}

/** Gives `options` back. Each is refused unless one of `needed` is given, or else `standIn`. */
export function needing(
  command: Command,
  needed: readonly string[],
  options: Option[],
  standIn?: string,
): Option[] {
  command.hook('preAction', () => {
    const given = command.options.filter((one) => isGiven(command, one.attributeName()));
    const idle = given.find((one) => options.includes(one));
    if (idle && !given.some(({ long }) => [...needed, standIn].includes(long))) {
      command.error(`error: option '${idle.long}' has no effect without ${needed.join(' or ')}`);
    }
  });
  return options;
}

/** Adds the options under the headings by which help lists them. */
export function addGroups(command: Command, groups: Record<string, Option[]>): Command {
  for (const [heading, options] of Object.entries(groups)) {
    for (const option of options) command.addOption(option.helpGroup(heading));
  }
  return command;
}

export function outputOption(): Option {
  const help = 'write the result to a file instead of stdout';
  return new Option('-o, --output <file>', help).argParser(outputFile);
}

export function noCacheOption(): Option {
  return new Option('--no-cache', 'neither read nor write the cache');
}

export function folder(text: string): string {
  if (existsSync(text) && statSync(text).isDirectory()) return text;
  throw new InvalidArgumentError('It is not a folder.');
}

export function trueOrFalse(text: string): boolean {
  if (text === 'true' || text === 'false') return text === 'true';
  throw new InvalidArgumentError('Give true or false, and put paths before this flag.');
}

export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, notEmpty(text)];
}

/** Those of a command that saves no artifact. */
export function addReadingFlags(command: Command): Command {
  return command
    .argument('[paths...]', 'folders or files of one repository (default: this folder)', collect)
    .addOption(outputOption())
    .addOption(configOption())
    .option('--include <glob>', 'take only files that match (repeatable)', collect)
    .option('--exclude <glob>', 'leave out files that match (repeatable)', collect)
    .option('--threads <n>', 'threads that read and parse (default: by size)', wholeNumber(1, 64));
}

export function addScopeFlags(command: Command): Command {
  const help = 'save every JSON artifact here (default: the main ones, in .bug-hunter)';
  return addReadingFlags(command).option('--out-dir <dir>', help, notEmpty);
}

export function scopeOptions(paths: string[], flags: ScopeFlags): ScopeOptions {
  const { config, include, exclude, threads, outDir } = flags;
  const cache = flags.cache === true && {};
  const place = { cwd: process.cwd(), env: process.env, paths };
  return { ...place, config, include, exclude, threads, outDir, cache };
}

export function roleOption(): Option {
  const help = "hand out only the Hunter's tasks, or only the Skeptic's and the Referee's";
  return new Option('--role <role>', help).choices(['hunter', 'judge']);
}
