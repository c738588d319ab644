import { Help, type Command, type Option } from 'commander';

/** Makes `--help` show only these flags, and adds `--help-all` for the rest. */
export function withBriefHelp(command: Command, shown: readonly string[]): Command {
  const isShown = ({ long = '' }: Option): boolean => [...shown, '--help-all'].includes(long);
  return command
    .option('--help-all', 'show every flag')
    .on('option:help-all', () => command.configureHelp({}).help())
    .configureHelp({
      visibleOptions: (one) => new Help().visibleOptions(one).filter(isShown),
      // With the few flags that are left, headings would only take room.
      groupItems: (_all, visible) => new Map([['Options:', visible]]),
    });
}
