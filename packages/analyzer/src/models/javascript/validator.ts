import { derived, escaper, guard, kindsBut, rows, sanitizer } from '../rows.js';

const PLAIN =
  'isInt,isFloat,isDecimal,isNumeric,isPort,isBoolean,isUUID,isMongoId,isHash,isMD5,isHexadecimal,isHexColor,isIn';

// `isEmail`, `isURL` and `isSlug` are left out: each admits punctuation that some sink reads.
export const validator = rows(
  guard('safe', `[validator].{${PLAIN}}`),
  guard('safe', '[validator].{isAlpha,isAlphanumeric}?(!2.ignore)', ...kindsBut('key')),
  guard('safe', '[validator].isIP', 'command', 'path', 'sql', 'code', 'html'),
  escaper('[validator].escape', `<>"'`, 'html'),
  sanitizer('[validator].{toInt,toFloat,toBoolean,toDate}'),
  derived('[validator].{trim,ltrim,rtrim,stripLow,normalizeEmail,toString}', '(0) -> ()'),
  derived('[validator].unescape', '(0) -> ()', 'decode'),
  guard('safe', '[uuid].validate'),
  guard('safe', '[is-number|uuid-validate]'),
);
