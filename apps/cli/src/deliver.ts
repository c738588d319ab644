import { fstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { BugHunterError, maskSecrets, type Report } from '@bug-hunter/contracts/internal';
import { harmlessLogLine, harmlessText, type RenderOptions } from '@bug-hunter/reporters';
import { harmlessJson } from '@bug-hunter/reporters/internal';
import { userStderr } from './heap-watch.js';

/** Whether `--output` names a file; `-` is stdout. */
export function isFile(output: string | undefined): output is string {
  return output !== undefined && output !== '-';
}

export function isTerminal(output: string | undefined): boolean {
  return !isFile(output) && process.stdout.isTTY === true;
}

/** The colours and the width of the terminal, when the result goes to one. */
export function terminalLook(output: string | undefined): RenderOptions {
  if (!isTerminal(output)) return {};
  return { color: process.stdout.hasColors(), width: process.stdout.columns || undefined };
}

/** Whether the result goes to a file of its own. One that takes stderr too is a log. */
export function isSaved(output: string | undefined): boolean {
  if (isFile(output)) return true;
  const [out, err] = [fstatSync(1), fstatSync(userStderr())];
  return out.isFile() && (out.dev !== err.dev || out.ino !== err.ino);
}

/** Sends a command's result to stdout, or to the file that `--output` names. */
export async function deliver(text: string, root: string, output?: string): Promise<void> {
  if (isFile(output)) {
    const { writeFileSafely } = await import('@bug-hunter/sources');
    return writeFileSafely(root, resolve(output), text);
  }
  const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
    process.stdout.write(text, done),
  );
  // A reader such as `head` may leave early; the result, and so the exit code, still stands.
  if (failure && failure.code !== 'EPIPE') {
    throw new BugHunterError('cannot-write', `Cannot write to stdout: ${failure.message}`, {
      hint: 'Check where the output is redirected, or use --output.',
    });
  }
}

/** For a command with no repository: links below the working folder are not followed. */
export function deliverJson(artifact: unknown, output?: string): Promise<void> {
  return deliver(harmlessJson(artifact), process.cwd(), output);
}

/** Lines that neither a terminal nor a CI runner will obey, with their secrets masked. */
export function printable(lines: readonly string[]): string {
  return lines.map((line) => `${harmlessLogLine(harmlessText(maskSecrets(line)))}\n`).join('');
}

/** Tells the user things that are not part of the result. */
export function tell(label: string, messages: readonly string[]): void {
  for (const message of messages) process.stderr.write(printable([`${label}: ${message}`]));
}

/** The pretty report says these itself. Without them, an exit code of 3 would have no reason. */
export function tellBeside(
  { run, incompleteReasons }: Report,
  destinations: readonly { format: string; output?: string | undefined }[],
): void {
  if (destinations.some(({ format, output }) => format === 'pretty' && !isFile(output))) return;
  tell('note', run.notices);
  tell('incomplete', incompleteReasons);
}
