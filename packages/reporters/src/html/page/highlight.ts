import Prism from 'prismjs';
import 'prismjs/components/prism-go.js';
import 'prismjs/components/prism-python.js';
import 'prismjs/components/prism-typescript.js';
import { languageOf } from '../../language.js';

// Prism only splits text into tokens here. It never touches the page.
Prism.manual = true;

/** Some of the grammars' patterns are quadratic. */
const MAX_LENGTH: number = 8000;

/** The kind of token that each UTF-16 unit of `code` belongs to; empty for plain text. */
export function tokenKinds(code: string, file: string): string[] {
  const grammar = Prism.languages[languageOf(file) ?? 'clike'];
  const kinds: string[] = [];
  const visit = (stream: Prism.TokenStream, kind: string): void => {
    if (typeof stream === 'string') kinds.push(...Array<string>(stream.length).fill(kind));
    else if (Array.isArray(stream)) for (const part of stream) visit(part, kind);
    else visit(stream.content, stream.type);
  };
  if (grammar && code.length <= MAX_LENGTH) visit(Prism.tokenize(code, grammar), '');
  return kinds;
}
