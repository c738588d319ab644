import { Option, type Command } from 'commander';
import type { ScopeOptions, Survey } from '@bug-hunter/engine';
import { EXIT } from './exit-codes.js';
import { addScopeFlags, noCacheOption, scopeOptions, type ScopeFlags } from './flags.js';
import { supervise } from './supervise.js';

interface SurveyFlags extends ScopeFlags {
  format?: 'json' | 'pretty';
}

export interface SurveyCommand<T> {
  name: string;
  description: string;
  run(options: ScopeOptions): Promise<Survey<T>>;
  /** The lines of the pretty format. They are made harmless here. */
  describe(artifact: T): string[];
}

/** Adds a command that runs one stage and gives one JSON artifact. */
export function addSurveyCommand<T>(program: Command, command: SurveyCommand<T>): void {
  const format = new Option('-f, --format <format>', 'json, or pretty for a summary')
    .choices(['json', 'pretty'])
    .default(undefined, 'pretty on a terminal');
  addScopeFlags(program.command(command.name).description(command.description))
    .addOption(format)
    .addOption(noCacheOption())
    .action(async (paths: string[], flags: SurveyFlags): Promise<void> => {
      const survey = await supervise((controls) =>
        command.run({ ...scopeOptions(paths, flags), ...controls }),
      );
      if (survey === undefined) return;

      const { harmlessJson } = await import('@bug-hunter/reporters/internal');
      const { deliver, isTerminal, printable, tell } = await import('./deliver.js');
      const pretty = flags.format ? flags.format === 'pretty' : isTerminal(flags.output);
      const text = pretty
        ? printable(command.describe(survey.artifact))
        : harmlessJson(survey.artifact);
      await deliver(text, survey.root, flags.output);
      tell('note', survey.notices);
      tell('incomplete', survey.incompleteReasons);
      process.exitCode = survey.incompleteReasons.length > 0 ? EXIT.incomplete : EXIT.clean;
    });
}
