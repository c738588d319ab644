import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Origin } from './policy.js';

const STRING_EFFECTS = /^(?:join|format|fill|replace|replace-all|json|quote|url-part)$/;
const STRING_CALLS =
  /^(?:trim\w*|[lr]?strip|lower|upper|to\w*(?:Case|String)|String|str|substr(?:ing)?|(?:de|en)codeURI\w*)$/;

/** Whether a library call surely gives a string. */
export function givesString({ program }: Resolution, { site, flow }: Edge): boolean {
  // Other parsers of a query make lists and objects too.
  if (flow?.effect === 'query') return /^URL(?:SearchParams)?$/.test(program.spelling(site));
  return STRING_EFFECTS.test(flow?.effect ?? '') || STRING_CALLS.test(program.spelling(site));
}

/** Whether an input is a string whatever is sent, unlike a field of JSON or a key that a query repeats. */
export function isString({ language }: Resolution, { row, fields }: Origin): boolean {
  if (fields.length !== (row.record ? 1 : 0)) return false;
  if (row.channel === 'query' || row.channel === 'cookie')
    return !row.record || row.flat === true || !language.parsesLists;
  return row.form === true || /^(?:location|params|header|url|upload)$/.test(row.channel);
}
