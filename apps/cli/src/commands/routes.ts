import { InvalidArgumentError, Option, type Command } from 'commander';
import type { EntryPointFilter } from '@bug-hunter/contracts/internal';
import { ACCESS_LEVELS, ENTRY_KINDS, INPUT_STATES, METHODS } from '../choices.js';
import { EXIT } from '../exit-codes.js';
import { addGroups, addReadingFlags, collect, formatOption, noCacheOption } from '../flags.js';
import { scopeOptions, type ScopeFlags } from '../flags.js';
import { supervise } from '../supervise.js';

const AFTER_HELP = `
A filter may be repeated, and all but --path take values with commas between them.

Examples:
  bug-hunter routes --access public,unknown
  bug-hunter routes --method post --path /api/users --details

Exit codes:
  0  complete
  2  could not run
  3  incomplete: entry points may be missing`;

interface RoutesFlags extends ScopeFlags, EntryPointFilter {
  format: 'pretty' | 'json';
  details?: true;
  strict?: true;
}

/** Takes any of the choices, in any case, with commas between them or one a time. */
function severalOf(usage: string, help: string, choices: readonly string[]): Option {
  return new Option(usage, help).choices(choices).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text.split(',').map((given) => {
      const choice = choices.find((one) => one.toLowerCase() === given.trim().toLowerCase());
      if (choice !== undefined) return choice;
      throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
    }),
  ]);
}

export function addRoutes(program: Command): void {
  const command = program
    .command('routes')
    .description('list every entry point and who may call it');
  addReadingFlags(command)
    .addOption(formatOption('output format'))
    .option('--details', 'show the middleware, check, inputs, stores and dangerous calls of each')
    .option('--strict', 'exit 3 when a source file was analysed only in part, or not at all')
    .addOption(noCacheOption())
    .addHelpText('after', AFTER_HELP)
    .action(runRoutes);
  addGroups(command, {
    'Filters:': [
      severalOf('--access <levels>', 'who may call it', ACCESS_LEVELS),
      severalOf('--kind <kinds>', 'what it is', ENTRY_KINDS),
      severalOf('--method <methods>', 'an HTTP method that it answers', METHODS),
      new Option('--path <text>', 'a part of its path or name; * is any text').argParser(collect),
      severalOf('--input <states>', 'how far its input was followed', INPUT_STATES),
    ],
  });
}

/** Here a path is easily taken for a route's, and a filter's second value for a path. */
async function explainPaths(error: unknown): Promise<never> {
  const { BugHunterError } = await import('@bug-hunter/contracts');
  if (!BugHunterError.is(error) || error.code !== 'path-not-found') throw error;
  const hint = `${error.hint} For the path of a route use --path, and put commas between the values of a filter.`;
  throw new BugHunterError(error.code, error.message, { hint, cause: error });
}

async function runRoutes(paths: string[], flags: RoutesFlags): Promise<void> {
  const { access, kind, method, path, input, strict, format, details, output } = flags;
  const filter = { access, kind, method, path, input };
  const survey = await supervise(async (controls) => {
    const { routes } = await import('@bug-hunter/engine');
    return routes({ ...scopeOptions(paths, flags), ...controls, filter, strict }).catch(
      explainPaths,
    );
  });
  if (survey === undefined) return;

  const { deliver, isFile, tell, terminalLook } = await import('../deliver.js');
  const { renderRoutes } = await import('@bug-hunter/reporters');
  const { artifact, root, notices, incompleteReasons } = survey;
  await deliver(renderRoutes(artifact, format, { ...terminalLook(output), details }), root, output);
  tell('note', notices);
  // The table says this itself.
  if (format !== 'pretty' || isFile(output)) tell('incomplete', incompleteReasons);
  process.exitCode = artifact.complete ? EXIT.clean : EXIT.incomplete;
}
