import type { EntryPoint } from '@bug-hunter/contracts';
import {
  ACCESS_WORDS,
  INPUT_WORDS,
  NO_TIE,
  inputName,
  recordUse,
  sinkName,
  titleOf,
} from './entry-point-words.js';
import { harmlessText } from './harmless-text.js';
import { ACCESS_TONES } from './route-table.js';
import { LABEL_WIDTH, columnsOf, type Terminal } from './terminal.js';

/** What goes on from the line above stands this far in, so that it is not taken for the next item. */
const HANG: string = '   ';

interface Place {
  file: string;
  line: number;
}

function itemLines(text: string, at: Place, terminal: Terminal): string[] {
  const place = harmlessText(`${at.file}:${at.line}`);
  const shown = terminal.paint('dim', place);
  if (text === '') return [shown];
  const [first = '', ...rest] = terminal.wrap(text, LABEL_WIDTH + HANG.length);
  const fits = rest.length === 0 && LABEL_WIDTH + columnsOf(`${first}  ${place}`) <= terminal.width;
  return fits ? [`${first}  ${shown}`] : [first, ...[...rest, shown].map((line) => HANG + line)];
}

/** All that is known of one entry point. */
export function detailLines(one: EntryPoint, terminal: Terminal): string[] {
  const {
    access,
    handler,
    chain,
    check,
    inputs,
    input,
    stores,
    sinks,
    rights = [],
    records = [],
  } = one;
  const item = (text: string, at: Place): string[] => itemLines(text, at, terminal);
  const prose = (text: string): string[] => (text === '' ? [] : terminal.wrap(text, LABEL_WIDTH));
  const fields = {
    handler: item(handler.name ?? '', handler),
    chain: chain.flatMap((stage, at) => item(`${at + 1}. ${stage.name}`, stage)),
    access: prose(check?.note ?? ACCESS_WORDS[access]),
    check: check ? item(check.code, check) : [],
    rights: rights.flatMap((right) => item(right.name, right)),
    input: [inputs.map(inputName).join(', '), INPUT_WORDS[input]].flatMap(prose),
    stores: stores.flatMap((use) => item(`${use.operation}s ${use.store}`, use)),
    records: records.flatMap(({ tie, ...use }) =>
      tie
        ? [...item(recordUse(use), use), ...item(`tied to the caller by ${tie.code}`, tie)]
        : item(`${recordUse(use)}  (${NO_TIE})`, use),
    ),
    calls: sinks.flatMap((sink) => item(`${sink.code}  (${sinkName(sink)})`, sink)),
  };
  const title = terminal.paint('bold', harmlessText(titleOf(one)));
  return [
    `${title}  ${terminal.paint(ACCESS_TONES[access], access)}`,
    ...Object.entries(fields).flatMap(([label, lines]) => terminal.labelled(label, lines)),
  ];
}
