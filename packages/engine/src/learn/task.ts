import { section } from '@bug-hunter/review/internal';
import { GUIDE } from './guide.js';
import type { Lesson } from './lesson.js';
import { TaskParts } from './task-parts.js';

/** With a retry's refusals, or the words on how to answer, a task stays below 30,000 characters. */
const MOST_CHARACTERS = 26_500;
const ROOM_FOR_REFUSALS = 2500;
const TABLE_SHARE = 6500;
/** When not all of them fit. */
const GAPS_IN_FULL = 8;
/** For a heading and a pair of markers. */
const FRAME = 200;
/** What is escaped when it is printed, and then takes up to 12 characters. */
const ESCAPED = /[^\P{C}\n\t]|[\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|##|::/gu;

export interface LearnTask {
  instructions: string;
  /** Holds repository text only as marked data, with its secrets masked. */
  text: string;
}

const sizeOf = (text: string): number => text.length + 11 * (text.match(ESCAPED)?.length ?? 0);

/** A section of the first items, as many as fit. */
function within(room: number, heading: string, items: readonly string[], gap: string): string[] {
  let left = room - FRAME;
  const over = items.findIndex((item) => (left -= sizeOf(item) + gap.length) < 0);
  const shown = over < 0 ? items : items.slice(0, over);
  const cut = over < 0 ? '' : ` (the last ${items.length - over} of ${items.length} are left out)`;
  return section(heading + cut, items.length > 0 ? [shown.join(gap)] : []);
}

export function taskOf(lesson: Lesson): LearnTask {
  const parts = new TaskParts(lesson);
  const { entryPoints } = parts;
  const open = entryPoints.filter(({ access }) => access === 'public').length;
  const routes = `${entryPoints.length} entry points, ${open} of them public, in lines by inferred access and check`;
  const checks = 'Middleware and checks, with their counts of routes';
  const middle = [
    ...within(3500, checks, parts.middleware(), '\n\n'),
    ...within(1500, 'Entries that are known already', parts.known(), '\n'),
  ];
  const room = MOST_CHARACTERS - GUIDE.length - sizeOf(middle.join(''));
  const whole = parts.gaps(Infinity);
  const gaps = sizeOf(whole.join('\n\n')) < room - TABLE_SHARE ? whole : parts.gaps(GAPS_IN_FULL);
  // The table takes what the gaps leave, and never less than its share.
  const forTable = Math.max(TABLE_SHARE, room - 2 * FRAME - sizeOf(gaps.join('\n\n')));
  const table = within(forTable, routes, parts.routes(), '\n');
  const rest = within(room - sizeOf(table.join('')), 'Gaps, the largest first', gaps, '\n\n');
  const text = [...table, ...middle, ...rest].join('\n\n');
  return { instructions: GUIDE, text: text || 'No entry point and no gap was found.' };
}

export function retryText({ text }: LearnTask, problems: readonly string[]): string {
  const heading =
    'Refused in your last answer. The rest was kept: send only these, mended, or none';
  return [text, ...within(ROOM_FOR_REFUSALS, heading, problems, '\n')].join('\n\n');
}
