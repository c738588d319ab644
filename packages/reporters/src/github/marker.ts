import { sha256 } from '@bug-hunter/contracts/internal';

/** Markers stay in open pull requests: a new version must go on reading this one. */
const MARKER: RegExp = /^<!-- bug-hunter:v1((?: [0-9a-f]{16})*) -->/;

/** A digest, so that no text of a report can end the HTML comment that holds it. */
export function keyOf(...identity: string[]): string {
  return sha256(JSON.stringify(identity)).slice(0, 16);
}

/** The invisible first line of a body, which lists what that body tells. */
export function markerFor(keys: readonly string[]): string {
  return ['<!-- bug-hunter:v1', ...keys, '-->'].join(' ');
}

/** Only the start of a body counts. Anything later may be quoted source. */
export function keysIn(body: string): string[] {
  return MARKER.exec(body)?.[1]?.match(/\w+/g) ?? [];
}
