import { posix } from 'node:path';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../../program/multi-map.js';
import { waysTo } from '../../resolve/conventions.js';
import type { OtherFiles } from '../../program/other-files.js';
import { plainName } from '../services.js';

export interface Directive {
  name: string;
  /** The words or texts of each argument, and whether they are a list. */
  given: Map<string, { words: string[]; isList: boolean }>;
}

/** A type, a field, or the declaration of a directive. */
export interface Definition {
  name: string;
  /** For a field: the name of what it gives. */
  type: string;
  directives: Directive[];
  /** Its fields or its arguments, in order, by the plain spelling of their names. */
  parts: Map<string, Definition>;
}

const TOKEN = /#.*|"""|"(?:[^"\\\n]|\\.)*"?|-?[\w.]+|[@:=(){}[\]]/g;
const KEYWORD = /^(?:type|input|enum|interface|scalar|union|directive|schema)$/;
const MAX_NESTING = 3;

function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] !== '"""') tokens.push(match[0]);
    else pattern.lastIndex = (text.indexOf('"""', pattern.lastIndex) + 1 || text.length) + 2;
  }
  return tokens.filter((token) => !token.startsWith('#'));
}

/** Reads as much of GraphQL's schema language as says which fields there are, and what is put on them. */
class SchemaReader {
  private at: number = 0;

  constructor(private readonly tokens: readonly string[]) {}

  readInto(schema: Map<string, Definition>): void {
    let current: Definition | undefined;
    while (this.at < this.tokens.length) {
      const token = this.next();
      if (KEYWORD.test(token)) {
        const name = token === 'schema' ? '' : (this.skips('@') ? '@' : '') + this.next();
        current = remember(schema, name.replace(/\w+/, plainName), () => definition(name));
      } else if (current) this.detail(token, current, 0);
    }
  }

  /** What follows a name. Tells whether the token starts such a thing. */
  private detail(token: string, of: Definition, depth: number): boolean {
    if (token === '@') of.directives.push(this.directive());
    else if (token === '=') this.value();
    else if (token === ':') {
      while (this.skips('['));
      of.type = this.next();
    } else if ((token === '(' || token === '{') && depth < MAX_NESTING) this.parts(of, depth + 1);
    else return false;
    return true;
  }

  private parts(holder: Definition, depth: number): void {
    let current = definition('');
    for (let token = this.next(); !/^[)}]?$/.test(token); token = this.next()) {
      if (!this.detail(token, current, depth) && /^\w/.test(token))
        holder.parts.set(plainName(token), (current = definition(token)));
    }
  }

  private directive(): Directive {
    const directive: Directive = { name: this.next(), given: new Map() };
    if (!this.skips('(')) return directive;
    for (let name = this.next(); this.skips(':'); name = this.next())
      directive.given.set(name, { isList: this.tokens[this.at] === '[', words: this.value() });
    return directive;
  }

  private value(): string[] {
    const words: string[] = [];
    let depth = 0;
    do {
      const token = this.next();
      if (token === '[' || token === '{') depth++;
      else if (token === ']' || token === '}') depth--;
      else words.push(token.replace(/^"|"$/g, ''));
    } while (depth > 0 && this.at < this.tokens.length);
    return words;
  }

  private next(): string {
    return this.tokens[this.at++] ?? '';
  }

  private skips(token: string): boolean {
    return this.tokens[this.at] === token && ++this.at > 0;
  }
}

function definition(name: string): Definition {
  return { name, type: '', directives: [], parts: new Map() };
}

/** By the plain spelling of their names. A directive's starts with `@`, and `schema` has none. */
export type Schema = ReadonlyMap<string, Definition>;

export function readSchema(texts: readonly string[]): Schema {
  const schema = new Map<string, Definition>();
  // A client's files hold only queries.
  for (const text of texts.filter((one) => /^[ \t]*(?:extend|type|directive) /m.test(one)))
    new SchemaReader(tokensOf(text)).readInto(schema);
  return schema;
}

/** Gives the schema for a file of Go: that of the nearest project around it that has one. */
export function schemasIn(files: OtherFiles): (path: string) => Schema {
  const below = new MultiMap<string, string>();
  const configured = new Set<string>();
  for (const path of files.paths) {
    if (/(?:^|\/)(?:go\.mod|\.?gqlgen\.ya?ml)$/.test(path)) configured.add(posix.dirname(path));
    if (/\.(?:graphqls?|gql)$/.test(path))
      for (const folder of waysTo(path)) below.add(folder, path);
  }
  const read = memoized((folder: string) =>
    readSchema(below.get(folder).map((at) => files.read(at))),
  );
  return (path) => read(waysTo(path).findLast((at) => configured.has(at) && below.has(at)) ?? '.');
}
