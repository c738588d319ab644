import { RegExpParser, type AST } from '@eslint-community/regexpp';

/** A regular expression in ECMAScript's syntax. */
export interface Pattern {
  source: string;
  flags: string;
}

export function parsePattern({ source, flags }: Pattern): AST.Pattern | undefined {
  try {
    const options = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
    return new RegExpParser().parsePattern(source, 0, source.length, options);
  } catch {
    return undefined;
  }
}
