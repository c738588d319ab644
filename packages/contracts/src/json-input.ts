import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { decode } from './decode.js';
import { BugHunterError } from './error.js';
import type { Snapshot } from './snapshot.js';
import { LineMap } from './text.js';

const MOST_PROBLEMS: number = 5;
const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** How errors speak of an input. */
export interface InputSource {
  /** Starts each message: a file name, or words such as "The plan". */
  name: string;
  /** The error's code. Default: `invalid-input`. */
  code?: string;
  /** What to do about a wrong field. */
  hint?: string;
}

/** Reads and validates a JSON file. Errors name the file as given, and the field. */
export function readJsonFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  options: Partial<InputSource> = {},
): z.output<Schema> {
  const source = { ...options, name: options.name ?? file };
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(file);
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const problem = `cannot be read: ${READ_FAILURES[code] ?? message}`;
    throw invalidInput({ ...source, hint: 'Check the path and its permissions.' }, problem);
  }
  return parseJson(bytes, schema, source);
}

/** As `readJsonFile`, for a file that a repository may have. */
export function readRepositoryJson<Schema extends z.ZodType>(
  snapshot: Pick<Snapshot, 'read'>,
  path: string,
  schema: Schema,
  source: InputSource,
): z.output<Schema> | undefined {
  const read = snapshot.read(path);
  if (read.ok) return parseJson(read.bytes, schema, source);
  if (read.reason === 'missing') return undefined;
  throw invalidInput(source, `cannot be read: ${read.detail}`);
}

/** Parses and validates JSON in UTF-8, or in UTF-16 with a BOM. */
export function parseJson<Schema extends z.ZodType>(
  input: Uint8Array | string,
  schema: Schema,
  source: InputSource,
): z.output<Schema> {
  const text = typeof input === 'string' ? input.replace(/^\uFEFF/, '') : decode(input).text;
  if (text.trim() === '') throw invalidInput(source, 'is not JSON: it is empty');
  if (text.includes('\0')) {
    const problem = 'is not JSON: it holds NUL bytes, as UTF-16 without a BOM does';
    throw invalidInput({ ...source, hint: 'Save it as UTF-8.' }, problem);
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    const reason = message.replace(/\s+/g, ' ').replace(/at position (\d+).*/, (_, offset) => {
      const { line, column } = new LineMap(text).position(Number(offset));
      return `at line ${line}, column ${column}`;
    });
    const hint = /^<{7} /m.test(text)
      ? 'It holds the markers of a merge conflict. Resolve the conflict first.'
      : 'Write plain JSON: no comments, no trailing commas.';
    throw invalidInput({ ...source, hint }, `is not JSON: ${reason}`);
  }
  return validateInput(value, schema, source);
}

/** Validates a value that came from outside. The error names the first few wrong fields. */
export function validateInput<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  source: InputSource,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  refuseNewerVersion(value, parsed.error, source);
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length === 0 ? message : `${z.core.toDotPath(path)}: ${message}`,
  );
  const rest = problems.splice(MOST_PROBLEMS).length;
  const more = rest > 0 ? `; and ${rest} more` : '';
  throw invalidInput(source, `is not valid: ${problems.join('; ')}${more}`);
}

/** Comes before the other problems, which a newer format may well cause. */
function refuseNewerVersion(value: unknown, { issues }: z.ZodError, source: InputSource): void {
  for (const issue of issues) {
    if (issue.code !== 'invalid_value' || issue.path.join() !== 'schemaVersion') continue;
    const { schemaVersion: found } = value as { schemaVersion: unknown };
    const known = Math.max(...issue.values.map(Number));
    if (typeof found !== 'number' || found <= known) return;
    const problem = `has schemaVersion ${found}, and this release reads up to ${known}.`;
    throw invalidInput({ ...source, hint: 'Upgrade Bug Hunter.' }, problem);
  }
}

/** The error for a problem with an input; `problem` continues the sentence that its name starts. */
export function invalidInput({ name, code, hint }: InputSource, problem: string): BugHunterError {
  return new BugHunterError(code ?? 'invalid-input', `${name} ${problem}`, {
    hint: hint ?? 'Correct it and run the command again.',
  });
}
