import { Script, createContext, type Context } from 'node:vm';
import { RegExpParser, visitRegExpAST, type AST } from '@eslint-community/regexpp';
import type { Pattern } from './checks.js';

const TIMEOUT_MS = 2000;
const MAX_TIMEOUTS = 2;

/** Answers questions about the repository's regular expressions. They are data, but may be slow. */
export class Patterns {
  private readonly script: Script = new Script(
    'texts.map((text) => text.replace(new RegExp(source, flags), replacement))',
  );
  private readonly replaced: Map<string, string[] | undefined> = new Map();
  private readonly alphabets: Map<string, RegExp | undefined> = new Map();
  private context: Context | undefined;
  private timeouts: number = 0;

  /** Each short text after the replacement; nothing if the pattern is invalid or does not end. */
  replace(texts: readonly string[], pattern: Pattern, replacement: string): string[] | undefined {
    const key = JSON.stringify([texts, pattern, replacement]);
    if (this.replaced.has(key) || this.timeouts >= MAX_TIMEOUTS) return this.replaced.get(key);
    let result: string[] | undefined;
    try {
      const context = Object.assign((this.context ??= createContext()), pattern, {
        texts,
        replacement,
      });
      result = this.script.runInContext(context, { timeout: TIMEOUT_MS }) as string[];
    } catch (error) {
      if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') this.timeouts++;
    }
    this.replaced.set(key, result);
    return result;
  }

  /** For a pattern that must match a whole text: a test for the characters that the text may hold. */
  alphabet(pattern: Pattern): RegExp | undefined {
    const key = `${pattern.flags}/${pattern.source}`;
    if (!this.alphabets.has(key)) this.alphabets.set(key, readAlphabet(pattern));
    return this.alphabets.get(key);
  }
}

export function parsePattern({ source, flags }: Pattern): AST.Pattern | undefined {
  try {
    const options = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
    return new RegExpParser().parsePattern(source, 0, source.length, options);
  } catch {
    return undefined;
  }
}

function isAnchored(alternatives: AST.Alternative[], edge: 'start' | 'end'): boolean {
  return alternatives.every(({ elements }) => {
    const outer = elements.at(edge === 'start' ? 0 : -1);
    if (outer?.type === 'Assertion') return outer.kind === edge;
    const isGroup = outer?.type === 'Group' || outer?.type === 'CapturingGroup';
    return isGroup && isAnchored(outer.alternatives, edge);
  });
}

function readAlphabet(pattern: Pattern): RegExp | undefined {
  const tree = pattern.flags.includes('m') ? undefined : parsePattern(pattern);
  if (!tree || !isAnchored(tree.alternatives, 'start') || !isAnchored(tree.alternatives, 'end')) {
    return undefined;
  }
  const atoms: string[] = [];
  let hidden = 0;
  const add = ({ raw }: AST.Node): void => void (hidden === 0 && atoms.push(raw));
  visitRegExpAST(tree, {
    onCharacterEnter: add,
    onCharacterSetEnter: add,
    onCharacterClassEnter: (node) => {
      add(node);
      hidden++;
    },
    onCharacterClassLeave: () => void hidden--,
    onAssertionEnter: () => void hidden++,
    onAssertionLeave: () => void hidden--,
  });
  try {
    return new RegExp(atoms.join('|') || '[]', pattern.flags.replace(/[gy]/g, ''));
  } catch {
    return undefined;
  }
}
