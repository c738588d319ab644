import { readFileSync } from 'node:fs';
import type { CaseFolder, LogEntry, Reply } from './case-folder.js';

const TASK = /^#+ Task ([\w-]+)\b.*?\b(hunter|skeptic|referee)\b/im;
/** Text that goes to a file is not counted, and a report in these formats is not recognised. */
const UNCOUNTED = /(^| )(-o|--output|(-f|--format)[ =]?(sarif|markdown|html|gitlab))/;

function isReport(stdout: string, exitCode: number): boolean {
  if (exitCode === 1 && stdout !== '') return true;
  if (stdout.startsWith('{')) return /^ {0,2}"status": ?"done"/m.test(stdout);
  return /(^|\n)The review is over\b.*\s*$/.test(stdout);
}

/** For output that names no role: that of the command's ticket, of its flag, or the last one. */
function roleOf(args: readonly string[], log: readonly LogEntry[]): string {
  const [command, ticket] = args;
  const hasTicket = (command === 'submit' || command === 'look') && ticket !== undefined;
  const handed = hasTicket ? log.find(({ text }) => text.includes(ticket)) : undefined;
  const asked = /--role[ =](\w+)/.exec(args.join(' '))?.[1];
  const last = log.at(-1)?.role ?? 'hunter';
  if (asked !== 'judge') return handed?.role ?? asked ?? last;
  return handed?.role ?? log.findLast(({ role }) => role !== 'hunter')?.role ?? 'skeptic';
}

/** Runs the CLI, and keeps the final report from the model. */
export function review(folder: CaseFolder, args: readonly string[]): Reply {
  const log = folder.log('review');
  const role = roleOf(args, log);
  const [command = '', ...rest] = args;
  const refuse = (text: string): Reply => ({ role, text: `${text}\n`, exitCode: 2 });
  if (command !== 'look' && UNCOUNTED.test(args.join(' '))) {
    return refuse('Run it without --output and --format.');
  }
  const isStart = command === 'start';
  if (isStart && log.some((entry) => entry.command[0] === 'start' && entry.exitCode === 0)) {
    return refuse('The review has begun. Go on with "next".');
  }

  const scope = readFileSync(folder.scopeFile, 'utf8').trim();
  const result = folder.runCli(isStart ? ['next', '--start', scope, ...rest] : args, 'inherit');
  if (result.error) throw result.error;
  const exitCode = result.status ?? 2;
  if (['start', 'next', 'submit'].includes(command) && isReport(result.stdout, exitCode)) {
    return { role, text: 'The review is over.\n', exitCode: 0, over: true };
  }
  const [, ticket, named] = (command === 'look' ? null : TASK.exec(result.stdout)) ?? [];
  const text = result.stderr + result.stdout;
  return { role: named?.toLowerCase() ?? role, text, exitCode, ticket };
}
