import type { Gap } from '@bug-hunter/contracts';
import { LineMap } from '@bug-hunter/contracts';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { textFacts } from '../risk/text-facts.js';
import { readTags } from './tags.js';

/** Jinja and Django templates. They have no IR: the analyzer reads their tags with their data. */
export const jinja: Language = { names: ['jinja'], parse };

function parse({ path, text }: Required<SourceText>): ParsedSource {
  const { scripts, unclosed } = readTags(text);
  const lineOf = (offset: number): number => new LineMap(text).position(offset).line;
  if (unclosed !== undefined) {
    const detail = `The tag on line ${lineOf(unclosed)} is never closed.`;
    return { status: 'unparsable', detail, ...textFacts(text), gaps: [] };
  }
  const gaps = scripts.slice(0, 1).map(({ start }): Gap => ({
    file: path,
    line: lineOf(start),
    reason: 'unknown-construct',
    detail: 'The code of inline scripts is not analysed, only what the template writes into it.',
  }));
  return { status: 'template', ...textFacts(text), gaps };
}
