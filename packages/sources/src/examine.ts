import { pathToFileURL } from 'node:url';
import { BugHunterError, LineMap, decode, sha256 } from '@bug-hunter/contracts/internal';
import { misreadEncoding } from './coding-line.js';
import { PACKED_PAGE, contentSkip, holdsControls, isPackedPage } from './content-rules.js';
import type { EmbeddedCode } from './embedded/embedded-code.js';
import { codeLines, embeddedCode, textToReview } from './embedded/index.js';
import { leaveOut } from './file-step.js';
import type {
  FileStep,
  FileStepFunction,
  LeftOutFile,
  ProcessedFile,
  ScopedFile,
} from './file-step.js';
import { tooLarge } from './read-limits.js';
import { createTokenCounter } from './token-counter.js';
import type { TokenCounter } from './token-counter.js';

export interface FileBytes extends ScopedFile {
  bytes: Uint8Array;
}

export type Outcome<T> = ProcessedFile<T> | LeftOutFile;

/** Rejects only when the step or the tokeniser cannot be loaded. */
export type Examiner<T> = (file: FileBytes) => Promise<Outcome<T>>;

/** The work on each file. The main thread and the workers run this same code. */
export function createExaminer<T>(
  step: FileStep<T> | undefined,
  maxFileBytes: number,
  countTokens: boolean = true,
): Examiner<T> {
  let counter: TokenCounter | undefined;
  let runStep: FileStepFunction<T> | undefined;

  return async (file) => {
    const { path, language, bytes } = file;
    const hash = sha256(bytes);
    const { text } = decode(bytes);
    const measured = measure(file, text, maxFileBytes);
    if ('outcome' in measured) return { ...measured, hash };
    const { lines } = measured;
    runStep ??= await loadStep(step);
    if (countTokens) counter ??= await createTokenCounter();
    try {
      const tokens = counter?.count(textToReview(path, text)) ?? 0;
      const result = await runStep({ path, language, text, hash });
      return { path, language, hash, bytes: bytes.length, lines, tokens, result };
    } catch (error) {
      return { ...blame(file, error), hash, lines };
    }
  };
}

/** How many lines of code a file has, or why it goes no further. */
function measure(file: FileBytes, text: string, limit: number): { lines: number } | LeftOutFile {
  const skip = contentSkip(file, text, file.bytes.length > limit);
  if (skip) return leaveOut(file, 'skipped', skip.reason, skip.detail);
  const { count } = new LineMap(text);
  if (holdsControls(text)) {
    const detail = 'it is full of NUL bytes, as UTF-16 without a BOM is; save it as UTF-8';
    return { ...leaveOut(file, 'not-analysed', 'not-text', detail), lines: count };
  }
  const encoding = file.language === 'python' ? misreadEncoding(text) : undefined;
  if (encoding !== undefined) {
    const detail = `its coding line names ${encoding.slice(0, 40)}, in which it is other code than in UTF-8; save it as UTF-8, without that line`;
    return { ...leaveOut(file, 'not-analysed', 'not-text', detail), lines: count };
  }
  let embedded: EmbeddedCode | undefined;
  try {
    embedded = embeddedCode({ ...file, text });
  } catch (error) {
    return { ...blame(file, error), lines: count };
  }
  if (embedded && isPackedPage(file, embedded)) {
    return leaveOut(file, 'skipped', PACKED_PAGE.reason, PACKED_PAGE.detail);
  }
  const lines = embedded && !embedded.problem ? codeLines(text, embedded).size : count;
  // Pictures in a page or among a notebook's outputs cost nothing, but a template is read whole.
  const isWhole = file.language === 'jinja' || file.language === 'template';
  const size = embedded && !isWhole ? embedded.code.text.length : file.bytes.length;
  if (size <= limit) return { lines };
  const { reason, detail } = tooLarge(size, limit);
  return { ...leaveOut(file, 'not-analysed', reason, detail), lines };
}

export function blame(file: ScopedFile, error: unknown): LeftOutFile {
  const message = error instanceof Error ? error.message : String(error);
  if (message.includes('Maximum call stack size')) {
    return leaveOut(file, 'not-analysed', 'too-deep', 'it is nested too deeply');
  }
  return leaveOut(file, 'failed', 'crashed', message.slice(0, 300));
}

async function loadStep<T>(step: FileStep<T> | undefined): Promise<FileStepFunction<T>> {
  if (step === undefined) return () => undefined as T;
  if (step.inline) return step.inline;
  try {
    const url = step.module.startsWith('file:') ? step.module : pathToFileURL(step.module).href;
    const loaded = (await import(/* @vite-ignore */ url)) as { default?: unknown };
    if (typeof loaded.default === 'function') return loaded.default as FileStepFunction<T>;
    throw new Error('its default export is not a function');
  } catch (cause) {
    throw setupFailure(`Cannot load ${step.module}: ${(cause as Error).message}`);
  }
}

export function setupFailure(message: string): BugHunterError {
  return new BugHunterError('step-not-loaded', message, {
    hint: 'Build or install the package again.',
  });
}
