import type { EntryPoint } from '@bug-hunter/contracts';
import { ACCESS_WORDS, INPUT_WORDS, inputName, sinkName, titleOf } from './entry-point-words.js';
import { harmlessText } from './harmless-text.js';
import { ACCESS_TONES } from './route-table.js';
import type { Terminal } from './terminal.js';

/** All that is known of one entry point. */
export function detailLines(one: EntryPoint, terminal: Terminal): string[] {
  const { access, handler, chain, check, inputs, input, stores, sinks } = one;
  const at = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;
  // A line break in a name must not pass for the next item.
  const field = (label: string, items: readonly string[]): string[] =>
    terminal.field(label, items.map(harmlessText).join('\n'));
  const title = terminal.paint('bold', harmlessText(titleOf(one)));
  return [
    `${title}  ${terminal.paint(ACCESS_TONES[access], access)}`,
    ...field('handler', [[handler.name ?? [], at(handler)].flat().join('  ')]),
    ...field(
      'chain',
      chain.map((stage, position) => `${position + 1}. ${stage.name}  ${at(stage)}`),
    ),
    ...field('access', [check?.note ?? ACCESS_WORDS[access]]),
    ...field('check', check ? [`${check.code}  ${at(check)}`] : []),
    ...field('input', [inputs.map(inputName).join(', ') || [], INPUT_WORDS[input]].flat()),
    ...field(
      'stores',
      stores.map((use) => `${use.operation}s ${use.store}  ${at(use)}`),
    ),
    ...field(
      'calls',
      sinks.map((sink) => `${sink.code}  (${sinkName(sink)})  ${at(sink)}`),
    ),
  ];
}
