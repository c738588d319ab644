import type { EntryPoint, RouteList } from '@bug-hunter/contracts';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { entryPointCount, whyNoEntryPoints } from './entry-point-words.js';
import { harmlessJson, harmlessText } from './harmless-text.js';
import type { RenderOptions } from './options.js';
import { detailLines } from './route-details.js';
import { groupRoutes } from './route-groups.js';
import { MARKS, accessTally, groupLines } from './route-table.js';
import { counted } from './summary.js';
import { Terminal, printed } from './terminal.js';

export interface RouteRenderOptions extends Pick<RenderOptions, 'color' | 'width'> {
  /** Shows all about each entry point, in place of the table. Default: false. */
  details?: boolean | undefined;
}

export function whyEmpty(list: RouteList): string {
  const all = counted(list.total, 'entry point');
  return list.total > 0 ? `The filters leave none of ${all}.` : whyNoEntryPoints(list);
}

/** Such as `Not analysed, so not mapped: 12 files (10 go, 2 shell).` */
function unreadText({ unread }: RouteList): string | undefined {
  if (unread.length === 0) return undefined;
  const languages = [...groupBy(unread, ({ language = 'other' }) => language)]
    .sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))
    .map(([language, some], _, all) => (all.length > 1 ? `${some.length} ${language}` : language));
  return `Not analysed, so not mapped: ${counted(unread.length, 'file')} (${languages.join(', ')}).`;
}

function inputText(shown: readonly EntryPoint[]): string | undefined {
  const count = (state: EntryPoint['input']): number =>
    shown.filter(({ input }) => input === state).length;
  const taking = shown.length - count('none');
  if (taking === 0) return undefined;
  const rest = [
    count('partly') > 0 && `, in part in ${count('partly')}`,
    count('lost') > 0 && `, not at all in ${count('lost')}`,
  ];
  return `Of ${taking} with input, it was followed to its end in ${count('followed')}${rest.filter(Boolean).join('')}.`;
}

function footLines(list: RouteList, terminal: Terminal, details: boolean): string[] {
  const { entryPoints: shown, total, gaps } = list;
  const isTable = !details && shown.length > 0;
  const marks = MARKS.filter((mark) => isTable && shown.some((one) => mark.has(one)));
  const asides = [
    marks.map(({ sign, says }) => `${sign} ${says}`).join(' · '),
    isTable && 'Add --details for middleware, checks, inputs and calls, and --path to narrow.',
    inputText(shown),
    gaps.length > 0 && `${counted(gaps.length, 'gap')}: see --format json.`,
    unreadText(list),
  ];
  const count = (list.complete ? '' : 'INCOMPLETE · ') + entryPointCount(shown, total);
  return [
    ...asides
      .flatMap((text) => (text ? terminal.wrap(text, 0) : []))
      .map((line) => terminal.paint('dim', line)),
    ...terminal.wrap(count, 0).map((line) => terminal.paint(list.complete ? 'bold' : 'red', line)),
    ...(shown.length > 0 ? [accessTally(shown, terminal)] : []),
  ];
}

function renderTable(list: RouteList, options: RouteRenderOptions): string {
  const { entryPoints, complete, incompleteReasons } = list;
  const { details = false, width } = options;
  const terminal = new Terminal(options);
  return printed([
    ...(details
      ? entryPoints.map((one) => detailLines(one, terminal))
      : groupRoutes(entryPoints).map((group) =>
          groupLines(group, terminal, width ? Math.max(width, terminal.width) : Infinity),
        )),
    entryPoints.length === 0 ? terminal.wrap(whyEmpty(list), 0) : [],
    complete
      ? []
      : [
          terminal.paint('red', 'The map is incomplete: entry points may be missing.'),
          ...incompleteReasons.flatMap((reason) => terminal.field('because', harmlessText(reason))),
        ],
    footLines(list, terminal, details),
  ]);
}

/** Without a `width`, no row of the table is cut or broken. */
export function renderRoutes(
  list: RouteList,
  format: 'pretty' | 'json',
  options: RouteRenderOptions = {},
): string {
  return format === 'json' ? harmlessJson(list) : renderTable(list, options);
}
