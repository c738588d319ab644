const BRAND: symbol = Symbol.for('bug-hunter.error');

export interface BugHunterErrorOptions {
  /** What the user can do about it. */
  hint?: string;
  cause?: unknown;
}

/** An expected failure, with a stable kebab-case `code`. Anything else that is thrown is a crash. */
export class BugHunterError extends Error {
  override readonly name: string = 'BugHunterError';
  readonly code: string;
  readonly hint: string | undefined;

  constructor(code: string, message: string, options: BugHunterErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.hint = options.hint;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Each library holds its own copy of this class, and this knows the errors of them all. */
  static is(value: unknown): value is BugHunterError {
    return typeof value === 'object' && value !== null && BRAND in value;
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === BugHunterError ? BugHunterError.is(value) : super[Symbol.hasInstance](value);
  }
}

export function invalidOption(message: string, hint: string): BugHunterError {
  return new BugHunterError('invalid-option', message, { hint });
}

/** Throws for the first option that is given and is no whole number from `least` up. */
export function requireWholeNumbers(
  options: Readonly<Record<string, number | undefined>>,
  least: number,
  hint: string = `Give a whole number of ${least} or more.`,
): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || (Number.isSafeInteger(value) && value >= least)) continue;
    throw invalidOption(`${name} is ${value}.`, hint);
  }
}
