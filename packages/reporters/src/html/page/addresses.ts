/**
 * An address names a finding (`#ID`), an entry point (`#entry-point/ID`) or a tab with its filters
 * (`#/coverage?folder=api%2F`). None is like another, since a slash in a finding's id is encoded.
 */
export const ROUTE_PREFIX: string = '#entry-point/';

const encodable = (text: string): string => text.replace(/\p{Cs}/gu, '');

export function entryHash(id: string): string {
  return `#${encodeURIComponent(encodable(id))}`;
}

export function routeHash(id: string): string {
  return ROUTE_PREFIX + encodeURI(encodable(id));
}

export function tabHash(title: string, query: Record<string, string> = {}): string {
  const text = new URLSearchParams(query).toString();
  return `#/${title.toLowerCase().replaceAll(' ', '-')}${text && `?${text}`}`;
}

/** The id in an item's address, as far as it can be read. */
export function idIn(hash: string): string {
  const id = hash.slice(hash.startsWith(ROUTE_PREFIX) ? ROUTE_PREFIX.length : 1);
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}
