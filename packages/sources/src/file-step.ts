import type { FileCoverage } from '@bug-hunter/contracts/internal';
import type { Language } from './catalog.js';
import type { Tokeniser } from './tokeniser.js';

/** A source file that is in scope. */
export interface ScopedFile {
  path: string;
  language: Language;
  /** A path argument names this very file, so it is kept even when it looks generated or minified. */
  named?: boolean;
  /** Product code imports it, so it is kept even when its header says that it is generated. */
  imported?: boolean;
}

/** A source file that goes no further. It is a row of a report's `files` as it stands. */
export interface LeftOutFile extends FileCoverage {
  outcome: 'skipped' | 'not-analysed' | 'failed';
  reason: string;
  detail: string;
}

/** What a per-file step receives. */
export interface SourceText {
  path: string;
  language: Language;
  /** Decoded, without a BOM, with its line endings as they are. */
  text: string;
  /** SHA-256 of the file's bytes. */
  hash: string;
}

/** The result must survive a structured clone: plain data, maps and typed arrays. */
export type FileStepFunction<T> = (file: SourceText) => T | Promise<T>;

export interface FileStep<T> {
  /** The absolute path or `file:` URL of a built module whose default export is the step. */
  module: string;
  /** The same function, when the caller has it loaded. An inline run then never imports `module`. */
  inline?: FileStepFunction<T>;
}

export interface ProcessedFile<T> {
  path: string;
  language: Language;
  hash: string;
  bytes: number;
  /** In a page, a template or a notebook, only those that hold code. */
  lines: number;
  tokens: number;
  /** What the step returned. */
  result: T;
}

export interface ProcessOptions<T> {
  step?: FileStep<T>;
  /** What an earlier call gave for these bytes, if the caller kept it. The file is then not examined. */
  recall?: (file: ScopedFile, bytes: Uint8Array) => ProcessedFile<T> | LeftOutFile | undefined;
  /** 1 is inline, and more is that many worker threads. By default this thread works, and the input's size decides how many help it. */
  threads?: number;
  /** A larger file is not analysed. The default is 2 MiB. */
  maxFileBytes?: number;
  /** With `false`, each file's `tokens` is 0. */
  countTokens?: boolean;
  /** One to share between calls, which the caller closes. */
  tokeniser?: Tokeniser;
  /** The heap of one worker thread. The default is 2,048. */
  workerHeapMb?: number;
  /** When a worker thread counts as hung. The default is two minutes. */
  workerTimeoutMs?: number;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Every input file is in one of the two lists, and both keep the input's order. */
export interface ProcessResult<T> {
  files: ProcessedFile<T>[];
  leftOut: LeftOutFile[];
}

export function leaveOut(
  file: { path: string; language?: Language | undefined },
  outcome: LeftOutFile['outcome'],
  reason: string,
  detail: string,
): LeftOutFile {
  const { path, language } = file;
  return { path, outcome, reason, detail, ...(language === undefined ? {} : { language }) };
}
