import { LineMap } from '@bug-hunter/contracts';
import { embeddedCode, type EmbeddedCode } from '@bug-hunter/sources/internal';
import { readTags } from '../jinja/tags.js';
import type { Language, ParsedSource, SourceText } from '../language.js';
import { pythonImports } from '../python/imports.js';
import { parsePython } from '../python/language.js';
import { collectSignals } from '../risk/signals.js';
import { textFacts, unparsed } from '../risk/text-facts.js';
import { ruleOf } from '../syntax-rules/index.js';
import { parsePlaced } from './placed.js';

/** Only scripts have an IR. The analyzer reads a template's own tags together with their data. */
export const page: Language = { names: ['html', 'jinja', 'template'], parse: parsePage };

export const notebook: Language = {
  names: ['notebook'],
  imports: pythonImports,
  parse: parseNotebook,
};

async function parsePage(source: Required<SourceText>): Promise<ParsedSource> {
  const { path, text, language } = source;
  const unclosed = language === 'jinja' ? readTags(text).unclosed : undefined;
  if (unclosed !== undefined) {
    const { line } = new LineMap(text).position(unclosed);
    return unparsed(text, 'unparsable', `The tag on line ${line} is never closed.`);
  }
  const embedded = embeddedCode(source);
  if (!embedded || (language === 'template' && embedded.blocks.length === 0)) {
    return unparsed(text, 'no-parser', 'There is no parser for template files.');
  }
  const words = textFacts(language === 'html' ? '' : text);
  const parsed = await parsePlaced(source, embedded, async (lines) =>
    embedded.blocks.length === 0
      ? { status: 'template', ...words, gaps: [] }
      : (await import('./page-scripts.js')).parsePageScripts(path, embedded, lines),
  );
  const signals = [...parsed.signals, ...words.signals];
  return { ...parsed, ...collectSignals((signal) => signals.includes(signal)) };
}

async function parseNotebook(source: Required<SourceText>): Promise<ParsedSource> {
  const embedded = embeddedCode(source);
  if (embedded?.problem !== undefined) return unparsed('', 'unparsable', embedded.problem);
  if (!embedded || !/^(?:python|javascript|typescript)$/.test(embedded.language)) {
    const detail = `There is no parser for ${embedded?.language} notebooks.`;
    return unparsed(embedded?.code.text ?? '', 'no-parser', detail);
  }
  const parsed = await parsePlaced(source, embedded, (lines) =>
    parseCells(source.path, embedded, lines),
  );
  if (parsed.status !== 'parsed') return parsed;
  const { ir } = parsed;
  const faults = ir.faults.filter(
    ({ kind, node }) => !ruleOf(kind)?.isUsualInCells || ir.owner[node] !== 0,
  );
  return { ...parsed, ir: { ...ir, faults } };
}

async function parseCells(
  path: string,
  { code: { text }, language }: EmbeddedCode,
  lines: LineMap,
): Promise<ParsedSource> {
  const parse =
    language === 'python' ? parsePython : (await import('../javascript/language.js')).parseScript;
  return parse({ path, text, language }, lines);
}
