import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { StudyOptions } from './studies.js';

/** This file is two folders down, as source and when built. */
export const REPOSITORY: string = fileURLToPath(new URL('../..', import.meta.url));

export interface Options extends StudyOptions {
  manifest: string;
  mirror?: string;
  remote: string;
  work: string;
  jobs: number;
  /** In seconds. */
  timeout: number;
  name?: string;
  report?: boolean;
}

function matching(pattern: RegExp, wanted: string): (value: string) => string {
  return (value) => {
    if (!pattern.test(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
    return value;
  };
}

export const count = (value: string): number =>
  Number(matching(/^[1-9]\d{0,5}$/, 'a whole number from 1 to 999999')(value));
export const path = (value: string): string => resolve(value);
export const list = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(','),
];

/** Where the repositories come from, and where they are kept. */
export function addTreeOptions(command: Command): Command {
  const work = join(homedir(), '.cache', 'bug-hunter-evals');
  return command
    .option('--mirror <folder>', 'read OWNER+NAME/repo from here, and clone nothing', path)
    .option('--remote <url>', 'where OWNER/NAME is cloned from', 'https://github.com')
    .option('--work <folder>', 'keeps the exported commits and the results', path, work)
    .option('--no-build', 'use the packages as they were last built');
}

/** Throws a `CommanderError` after printing the help or a usage error. */
export function parseOptions(args: readonly string[]): Options {
  const verdicts = join(REPOSITORY, 'evals', 'verdicts');
  const command = addTreeOptions(new Command('npm run eval --'))
    .description("Scan a manifest's repositories, and score the findings.")
    .argument(
      '<manifest>',
      'a JSON list of fixed vulnerabilities, labelled applications, planted bugs, removed checks or maintained repositories',
    )
    .option('--jobs <count>', 'scans at a time', count, 2)
    .option('--timeout <seconds>', 'for one scan', count, 600)
    .addOption(
      new Option('--split <name>', 'every third case is held aside')
        .choices(['tune', 'held-aside', 'all'])
        .default('all'),
    )
    .option('--reveal', 'show more than the totals of held-aside cases')
    .option('--list', 'show each hit, false finding and miss in applications')
    .option('--case <ids>', 'only these cases or repositories, with commas between', list)
    .option('--exclude-class <names>', 'leave these classes out', list)
    .option('--exclude-language <names>', 'leave these languages out', list)
    .option('--verdicts <folder>', 'verdicts on findings in maintained code', path, verdicts)
    .option(
      '--peer <command>',
      "run 'COMMAND {dir} {sarif}' in place of Bug Hunter; with no {sarif}, read its output",
    )
    .option(
      '--labelled-files',
      "give the peer only the files of a case's locations, or name them as {files}",
    )
    .option(
      '--name <name>',
      "keep the results under this name (default: bug-hunter, or the peer's program)",
      matching(/^\w[\w.-]*$/, 'letters, digits, _, . and -'),
    )
    .option('--report', 'print the kept results, and scan nothing')
    .option('--reverse', "also scan the reverse of each cleared case's fix, as a diff")
    .exitOverride()
    .parse(args, { from: 'user' });
  return { ...command.opts<Options>(), manifest: command.processedArgs[0] };
}
