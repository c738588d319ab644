import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';

/** The JSON in a file, or on stdin for `-`. */
export async function readAnswer(file: string): Promise<unknown> {
  const { parseJson, readJsonFile } = await import('@bug-hunter/contracts');
  const { z } = await import('zod');
  return file === '-'
    ? parseJson(await buffer(process.stdin), z.unknown(), { name: 'The answer on stdin' })
    : readJsonFile(file, z.unknown());
}

export function refuseTerminal(command: Command): void {
  if (process.stdin.isTTY) {
    command.error('error: name the file that holds the answer, or pipe the answer in');
  }
}
