import type { ts } from 'ts-morph';
import { merged } from '../merged.js';
import { MANY_WORDS } from '../programs.js';
import { decline, isPlainRead, lastWord, quoted } from './site.js';
import type { Part } from './text-parts.js';

/** Only a value with such a name is taken for one word when the command leaves it unquoted. */
const ONE_WORD =
  /^(host|hostname|ip|address|addr|domain|url|uri|file|filename|path|filepath|dir|directory|folder|name|username|user|id|pid|port|branch|tag|ref|sha|hash|commit|version|package|module|symbol|iface|interface|device)$/;

export interface Word {
  parts: Part[];
  /** Whether each of its values stands in quotes. */
  isQuoted: boolean;
  /** The quote that each of its values stands in, if any. */
  quotes: Map<ts.Node, string | undefined>;
}

/**
 * The commands and their words that a POSIX shell would make of the text, if each hole held a plain
 * value. Pipes, lists, globs and redirections are read only if the shell stays.
 */
export function splitCommands(parts: readonly Part[], keepsShell: boolean): Word[][] {
  let words: Word[] = [];
  const commands = [words];
  let quotes: Word['quotes'] = new Map();
  let isQuoted = true;
  let word: Part[] | undefined;
  let quote: string | undefined;
  const endWord = (): void => {
    if (word) words.push({ parts: merged(word), isQuoted, quotes });
    [word, isQuoted, quotes] = [undefined, true, new Map()];
  };
  for (const [at, part] of parts.entries()) {
    if (typeof part !== 'string') {
      const next = parts[at + 1] ?? ' ';
      const stuck = word !== undefined || (typeof next === 'string' && !next.startsWith(' '));
      const single =
        quote !== undefined ||
        ONE_WORD.test(lastWord(part)) ||
        (stuck &&
          isPlainRead(part) &&
          word?.some((one) => typeof one === 'string' && /[/=:@]/.test(one)));
      if (
        words.length > 0 &&
        (!single || (quote === undefined && MANY_WORDS.test(lastWord(part))))
      ) {
        decline(`${quoted(part)} may hold several arguments`);
      }
      isQuoted &&= quote !== undefined;
      quotes.set(part, quote);
      (word ??= []).push(part);
      continue;
    }
    // A fixed redirection holds no word of the command.
    const text = keepsShell
      ? part.replace(/ [12]?>>? ?(&[12]|[\w./-]+)(?=[ ;|]|$)/g, (found, _, end: number) =>
          end + found.length === part.length && at < parts.length - 1 ? found : '',
        )
      : part;
    for (const character of text) {
      if (keepsShell && quote === undefined && /[|&;]/.test(character)) {
        endWord();
        commands.push((words = []));
        continue;
      }
      const special =
        quote === undefined ? /[|&;<>()$`\\*?[\]{}~#!%^\r\n]/ : quote === '"' ? /[$`\\%]/ : /\0/;
      const isGlob = keepsShell && /[*?]/.test(character);
      if (special.test(character) && !isGlob)
        decline(`the command uses the shell's ${JSON.stringify(character)}`);
      if (character === quote) quote = undefined;
      else if (quote === undefined && /["']/.test(character))
        [quote, word] = [character, word ?? []];
      else if (quote === undefined && /[ \t]/.test(character)) endWord();
      else (word ??= []).push(character);
    }
  }
  if (quote !== undefined) decline('the command leaves a quote open');
  endWord();
  return commands.filter((one) => one.length > 0);
}
