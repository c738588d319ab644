import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { Origin } from '../../taint/policy.js';

const READS_FILE = /^(?:readFile(?:Sync)?|require|import|\$?t|translate)$/;

const OF_TRANSLATIONS = /i18n|l10n|locale|translat/i;

/** Whether a page fetches, or a renderer is given, the application's own text: a constant, a file or a translation. */
export function isOwnContent({ program, constants }: Resolution, { node, row }: Origin): boolean {
  if (row.channel === 'response') return OF_TRANSLATIONS.test(program.moduleOf(node).path);
  const given =
    row.channel === 'authored' && program.isCall(node) ? program.argument(node, 0) : NONE;
  const isOwn = (value: number): boolean => {
    const made = constants.definition(value);
    const holder = program.op(made) === Op.Member ? program.origin(program.operand(made, 0)) : made;
    return (
      constants.text(made) !== undefined ||
      program.op(holder) === Op.Import ||
      (program.isCall(holder) && READS_FILE.test(program.spelling(holder)))
    );
  };
  return given !== NONE && program.candidates(given).every(isOwn);
}
