import { languageOf } from '@bug-hunter/sources';
import { withoutLookAlikes } from './lost-characters.js';
import type { ParsedSource, SourceText } from './language.js';
import { findLanguage } from './languages.js';
import { unparsed } from './risk/text-facts.js';

/** The per-file step. It never rejects: `status` says why a file has no IR. */
export async function parseSource({ path, text, language }: SourceText): Promise<ParsedSource> {
  const name = language ?? languageOf(path, text);
  const parser = findLanguage(name);
  if (name === undefined || !parser)
    return unparsed(text, 'no-parser', `There is no parser for ${name ?? 'this kind of'} files.`);
  try {
    return withoutLookAlikes(await parser.parse({ path, text, language: name }), text);
  } catch (error) {
    // The same words whether the fixed limit or the stack stopped it, so threads cannot differ.
    const tooDeep = 'The code is nested too deeply, or takes too much work to read.';
    if (error instanceof RangeError) return unparsed(text, 'too-deep', tooDeep);
    const why = error instanceof Error ? error.message : String(error);
    return unparsed(text, 'unparsable', `The parser failed: ${why}`);
  }
}
