/** Bad input, with a stable `code`. The message names the file and the field. */
export class BenchmarkError extends Error {
  override readonly name: string = 'BenchmarkError';
  readonly code: string;
  readonly hint: string;

  constructor(code: string, message: string, hint: string) {
    super(message);
    this.code = code;
    this.hint = hint;
    // `BugHunterError.is` knows this brand, so callers need no second kind of error handling.
    Object.defineProperty(this, Symbol.for('bug-hunter.error'), { value: true });
  }
}

export function badField(file: string, field: string, problem: string, hint: string): never {
  throw new BenchmarkError('invalid-input', `${file}: ${field}: ${problem}`, hint);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
