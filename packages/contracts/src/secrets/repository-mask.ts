import { KnownValues } from './known-values.js';
import { findSecrets, maskedSpans, withAsterisks, type Mask } from './mask.js';
import { SourceText, type Span } from './source-text.js';

/** Where a credential is written. It holds no part of one, so it can be stored. */
export interface SecretPlace extends Span {
  file: string;
  /** A library takes it as a credential. */
  isUsed: boolean;
}

/** The credentials that a file shows by itself. */
export function secretsIn(file: string, text: string): SecretPlace[] {
  return findSecrets(new SourceText(text, file)).map((span) => ({ ...span, file, isUsed: false }));
}

/** The credentials that the analyzer has found in use, from its concealed copy of a file. */
export function usedSecretsIn(file: string, text: string, concealed: string): SecretPlace[] {
  return maskedSpans(text, concealed).map((span) => ({ ...span, file, isUsed: true }));
}

/**
 * The one mask of a scan. Beside what `maskSecrets` finds, it hides the credentials at these places,
 * and their copies in any other file or text.
 */
export function repositoryMask(
  places: readonly SecretPlace[],
  textOf: (file: string) => string | undefined,
): Mask {
  const written = new Map<string, { text: string; used: Span[] }>();
  const known = new KnownValues(
    places.map((place) => {
      const file = written.get(place.file) ?? { text: textOf(place.file) ?? '', used: [] };
      written.set(place.file, file);
      if (place.isUsed) file.used.push(place);
      return { value: file.text.slice(place.start, place.end), isUsed: place.isUsed };
    }),
  );
  const files = new Map<string, { text: string; masked: string }>();

  return (text, path) => {
    const seen = path === undefined ? undefined : files.get(path);
    if (seen?.text === text) return seen.masked;
    const source = new SourceText(text, path);
    const own = path === undefined ? undefined : written.get(path);
    const used = own?.text === text ? own.used : [];
    const masked = withAsterisks(text, [
      ...findSecrets(source),
      ...known.copiesIn(source),
      ...used,
    ]);
    if (path !== undefined) files.set(path, { text, masked });
    return masked;
  };
}
