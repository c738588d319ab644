import { isHole, type Hole, type Part } from './program/literals.js';
import { decline } from './site.js';

/** A value in a command line, as a POSIX shell would see it if it held only letters. */
export interface Slot {
  hole: Hole;
  /** The quote that is open. */
  quote: string;
  /** The words of its command before its own, without their quotes. */
  earlier: string[];
  /** Its word, up to it and after it. */
  lead: string;
  rest: string;
  /** Whether its word follows `<` or `>`. */
  isRedirected: boolean;
}

export const VALUE = '\0';

/** The slots of a command line, and the words of each of its commands. */
export function readLine(parts: readonly Part[]): { slots: Slot[]; commands: string[][] } {
  const slots: Slot[] = [];
  let words: string[] = [];
  const commands = [words];
  let word: string | undefined;
  let inWord: Slot[] = [];
  let [quote, isRedirected] = ['', false];
  const endWord = (): void => {
    if (word === undefined) return;
    for (const slot of inWord) slot.rest = word.slice(slot.lead.length + 1);
    if (!isRedirected) words.push(word);
    [word, inWord, isRedirected] = [undefined, [], false];
  };
  for (const part of parts) {
    if (isHole(part)) {
      if (word?.endsWith('$') || word === '~')
        decline('the value names a variable or a home folder');
      const slot = {
        hole: part,
        quote,
        earlier: [...words],
        lead: word ?? '',
        rest: '',
        isRedirected,
      };
      slots.push(slot);
      inWord.push(slot);
      word = (word ?? '') + VALUE;
    }
    if (typeof part !== 'string') continue;
    for (const [token] of part.matchAll(/<<|\$[({']|[<>]&|[^]/g)) {
      if (
        quote === "'"
          ? token === "$'"
          : /^(<<|\$.|[`\\])$/.test(token) || (!quote && /[(){}#]/.test(token))
      ) {
        decline(`the command uses the shell's ${JSON.stringify(token)}`);
      }
      if (token === quote) quote = '';
      else if (quote) word = (word ?? '') + token;
      else if (/["']/.test(token)) [quote, word] = [token, word ?? ''];
      else if (!/[\s|&;<>]/.test(token)) word = (word ?? '') + token;
      else {
        endWord();
        if (/[<>]/.test(token)) isRedirected = true;
        else if (/[|&;\n]/.test(token)) commands.push((words = []));
      }
    }
  }
  if (quote) decline('the command leaves a quote open');
  endWord();
  return { slots, commands };
}
