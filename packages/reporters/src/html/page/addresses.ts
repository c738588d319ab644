import type { Entry } from '../page-data.js';

export function entryHash({ id }: Entry): string {
  return `#${encodeURIComponent(id.replace(/\p{Cs}/gu, ''))}`;
}

/** No finding's address is like it, since a slash in an id is encoded. */
export function routeHash(position: number): string {
  return `#entry-point/${position + 1}`;
}
