import type { FileOutcome } from '@bug-hunter/contracts/internal';
import type { FileRow } from '../page-data.js';
import { button, element, numeral } from './dom.js';

/** The ones that most need a look come first. */
export const OUTCOMES: Readonly<Record<FileOutcome, string>> = {
  failed: 'Failed',
  'not-analysed': 'Not analysed',
  limited: 'Analysed with gaps',
  skipped: 'Skipped by rule',
  scanned: 'Analysed',
};

const MAX_FOLDERS: number = 48;
const MAX_DEPTH: number = 4;
const MAX_CELLS: number = 96;

/** The `groupBy` of contracts cannot come here: that package loads Node modules. */
function grouped<Key>(
  files: readonly FileRow[],
  keyOf: (file: FileRow) => Key,
): Map<Key, FileRow[]> {
  const groups = new Map<Key, FileRow[]>();
  for (const file of files) {
    const key = keyOf(file);
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return groups;
}

/** The deepest level of folders that still fits on a page. */
export function foldersOf(files: readonly FileRow[]): Map<string, FileRow[]> {
  for (let depth = MAX_DEPTH; ; depth--) {
    const folders = grouped(
      files,
      ({ path }) => `${path.split('/').slice(0, -1).slice(0, depth).join('/') || '.'}/`,
    );
    if (depth === 0 || folders.size <= MAX_FOLDERS * (depth === 1 ? 10 : 1)) return folders;
  }
}

export function cell(
  outcome: FileOutcome,
  found: boolean = false,
  title: string = '',
): HTMLElement {
  return element('i', { class: found ? 'cell found' : 'cell', 'data-outcome': outcome, title });
}

/** A square for each file. In a large folder one stands for several, and no kind is rounded away. */
function cellsOf(files: readonly FileRow[]): HTMLElement[] {
  const each = Math.ceil(files.length / MAX_CELLS);
  const kinds = grouped(files, ({ outcome, findings }) => `${outcome} ${findings > 0}`);
  return (Object.keys(OUTCOMES) as FileOutcome[]).flatMap((outcome) =>
    [true, false].flatMap((found) =>
      (kinds.get(`${outcome} ${found}`) ?? [])
        .filter((_, index) => index % each === 0)
        .map(({ path }) => cell(outcome, found, each === 1 ? path : `up to ${each} files`)),
    ),
  );
}

export function folderCard(
  name: string,
  files: readonly FileRow[],
  onClick: () => void,
): HTMLElement {
  const analysed = files.filter(({ outcome }) => outcome === 'scanned' || outcome === 'limited');
  return button(
    'folder',
    onClick,
    element('span', 'name', ...name.split(/(?<=\/)/).flatMap((part) => [part, element('wbr', '')])),
    element('span', 'aside', `${numeral(analysed.length)} of ${numeral(files.length)} analysed`),
    element('span', { class: 'cells', 'aria-hidden': 'true' }, ...cellsOf(files)),
  );
}
