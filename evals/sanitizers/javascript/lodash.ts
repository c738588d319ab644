/** The routes of lodash's functions, with the lower-case names of its single-function packages. */
export function lodash(names: string): string {
  return `[lodash|lodash-es|underscore].{${[...new Set(`${names},${names.toLowerCase()}`.split(','))].join(',')}}`;
}
