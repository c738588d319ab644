import { lstatSync, readFileSync } from 'node:fs';
import { decode } from '@bug-hunter/contracts';
import { maskSecrets, type TaskFailure, type TaskReply } from '@bug-hunter/contracts/internal';
import type { Environment, RunResult } from '@bug-hunter/subprocess';
import { parseAnswer } from './answer-json.js';

const SECRET_NAME = /key|token|secret|passw|credential/i;
const SHOWN_CHARACTERS = 300;

export interface Limits {
  timeoutMs: number;
  maxOutputBytes: number;
}

/** Why the process does not count, if it did not exit with 0 within its limits. */
export function processFailure(
  { outcome, exitCode, signal, stderr }: RunResult,
  { timeoutMs, maxOutputBytes }: Limits,
  env: Environment,
): TaskFailure | undefined {
  if (outcome === 'timed-out') {
    return { reason: 'worker-timeout', detail: `the worker did not end within ${timeoutMs} ms` };
  }
  if (outcome === 'output-limit') {
    const detail = `the worker printed more than ${maxOutputBytes} bytes`;
    return { reason: 'worker-output-limit', detail };
  }
  if (outcome === 'exited' && exitCode === 0) return undefined;
  const end = exitCode === null ? `was ended by ${signal}` : `exited with ${exitCode}`;
  const said = lastWords(stderr.toString(), env);
  return { reason: 'worker-failed', detail: `the worker ${end}${said && `: ${said}`}` };
}

/** The worker has our environment, and may print its keys when it fails. */
function lastWords(stderr: string, env: Environment): string {
  let text = stderr;
  for (const [name, value = ''] of Object.entries(env)) {
    if (SECRET_NAME.test(name) && value.length >= 8) text = text.replaceAll(value, '***');
  }
  const lines = maskSecrets(text).split('\n');
  const telling = lines.filter((line) => !/^\s+at |^Node\.js v/.test(line));
  return telling.join(' ').replace(/\s+/g, ' ').trim().slice(-SHOWN_CHARACTERS);
}

/** The files that the worker wrote, as a hunter's answer. Their content is not checked here. */
export function readReply(findingsPath: string, factsPath: string, limits: Limits): TaskReply {
  const findings = readOutput(findingsPath, 'findings', limits);
  if (findings === undefined) {
    return invalid('the worker wrote no findings file; it must write [] when it finds nothing');
  }
  if ('failure' in findings) return findings;
  const facts = readOutput(factsPath, 'facts', limits);
  if (facts && 'failure' in facts) return facts;
  return { answer: { findings: findings.answer, ...(facts && { facts: facts.answer }) } };
}

function readOutput(path: string, name: string, { maxOutputBytes }: Limits): TaskReply | undefined {
  let bytes: Buffer;
  try {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (found === undefined) return undefined;
    // Reading a pipe would never end.
    if (!found.isFile()) return invalid(`the ${name} file is not a regular file`);
    if (found.size > maxOutputBytes) {
      const detail = `the ${name} file has more than ${maxOutputBytes} bytes`;
      return { failure: { reason: 'worker-output-limit', detail } };
    }
    bytes = readFileSync(path);
  } catch (error) {
    return invalid(`the ${name} file cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  try {
    return { answer: parseAnswer(decode(bytes).text) };
  } catch (error) {
    return invalid(`the ${name} file is not usable JSON: ${(error as Error).message}`);
  }
}

function invalid(detail: string): TaskReply {
  return { failure: { reason: 'rejected', detail } };
}
