import { memoized, remember } from '@bug-hunter/contracts/internal';
import { visitRegExpAST, type AST } from '@eslint-community/regexpp';

export type Atom =
  AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Earlier letters are preferred, so that attack strings are easy to read. */
const PREFERRED = 'a0!A -_.\n\t\r\0\u00e9\u00a0';
const PRINTABLE = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));
const BASE = [...new Set([...PREFERRED, ...PRINTABLE])];

/** Some letters of an alphabet: a bit for each to intersect, and a byte for each to look up. */
export interface Letters {
  mask: bigint;
  has: Uint8Array;
}

/** A text, as positions in an alphabet. */
export type Word = readonly number[];

/** The characters that attacks on one pattern are made of: ASCII, and those that it names. */
export class Alphabet {
  readonly letters: readonly string[];

  private readonly sets: Map<string, Letters> = new Map();
  private readonly flags: string;

  constructor(tree: AST.Pattern, flags: string) {
    const letters = new Set(BASE);
    visitRegExpAST(tree, {
      onCharacterEnter: ({ value }) => void letters.add(String.fromCodePoint(value)),
    });
    this.letters = [...letters];
    this.flags = flags.replace(/[^isuv]/g, '');
  }

  /** The engine itself says what one atom matches, which takes it constant time. */
  of(atom: Atom): Letters {
    const source = atom.type === 'Character' ? this.escape(atom.value) : atom.raw;
    return remember(this.sets, source, () => {
      const test = new RegExp(source, this.flags);
      const has = new Uint8Array(this.letters.length);
      let bits = '';
      this.letters.forEach((letter, at) => {
        has[at] = Number(test.test(letter));
        bits = `${has[at]}${bits}`;
      });
      return { has, mask: BigInt(`0b${bits}`) };
    });
  }

  /** One of each kind of letter that the pattern tells apart, those that fewest atoms take first. */
  readonly kinds = memoized((): readonly number[] => {
    const sets = [...this.sets.values()];
    const kinds = new Map<string, { letter: number; takers: number }>();
    this.letters.forEach((text, letter) => {
      let key = /\w/.test(text) ? 'w' : text === '\n' ? 'n' : '';
      // Headers and URLs cannot carry a line break, so it is the last resort.
      let takers = /./.test(text) ? 0 : sets.length + 1;
      for (const { has } of sets) {
        key += has[letter];
        takers += has[letter] ?? 0;
      }
      if (!kinds.has(key)) kinds.set(key, { letter, takers });
    });
    return [...kinds.values()].sort((a, b) => a.takers - b.takers).map(({ letter }) => letter);
  });

  /** A letter from each set. Rare letters keep a match from succeeding; common ones fork it most. */
  choose(masks: readonly bigint[], taste: 'rare' | 'common'): Word {
    const inLine = this.kinds().filter((letter) => /./.test(this.letters[letter] ?? ''));
    const kinds = taste === 'rare' ? this.kinds() : [...inLine.reverse(), ...this.kinds()];
    return masks.map((mask) => kinds.find((letter) => (mask >> BigInt(letter)) & 1n) ?? 0);
  }

  spell(word: Word): string {
    return word.map((letter) => this.letters[letter]).join('');
  }

  private escape(code: number): string {
    const hex = code.toString(16);
    return /[uv]/.test(this.flags) ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`;
  }
}
