import { normalizePath, type PromptTool } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { invalidShape, jsonSchemaOf } from './answers.js';
import { marked } from './marked-data.js';
import { definitionsByText } from './quotations.js';
import type { Library, Slice } from './setting.js';
import { clip, show } from './slices.js';

const MOST_LINES = 150;
const MOST_HITS = 20;
const MOST_DEFINITIONS = 3;
const MOST_CHARACTERS = 8_000;

export interface Lookup {
  text: string;
  /** The files of which `text` shows a part. */
  reads: string[];
}

interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
  look(library: Library, input: unknown): Lookup;
}

function tool<T>(
  name: string,
  description: string,
  input: z.ZodType<T>,
  look: (library: Library, input: T) => Lookup,
): Tool {
  return {
    ...{ name, description, input },
    look(library, given): Lookup {
      const { data, error } = input.safeParse(given);
      if (error) return { text: `Invalid input. ${invalidShape(error).invalid}`, reads: [] };
      return look(library, data);
    },
  };
}

function found(parts: readonly string[], reads: readonly string[], more: boolean): Lookup {
  if (parts.length === 0) return { text: 'Nothing was found in the source files.', reads: [] };
  const all = parts.join('\n');
  const note = more || all.length > MOST_CHARACTERS ? '\nThere is more than this shows.' : '';
  return { text: marked(all.slice(0, MOST_CHARACTERS)) + note, reads: [...new Set(reads)] };
}

function read(library: Library, slices: readonly Slice[]): Lookup {
  const some = slices
    .slice(0, MOST_DEFINITIONS)
    .map((slice) => ({ ...slice, end: Math.min(slice.end, slice.start + MOST_LINES - 1) }));
  return found(
    some.map((slice) => show(library, slice, 'context')),
    some.map(({ file }) => file),
    slices.some((slice, at) => slice.end !== some[at]?.end),
  );
}

function listed(library: Library, places: readonly Slice[]): Lookup {
  const visible = places.filter(({ file }) => library.text(file));
  const some = visible.slice(0, MOST_HITS);
  const hits = some.map(
    ({ file, start }) =>
      `${file}:${start}: ${clip(library.text(file)?.line(start).trim() ?? '', 200)}`,
  );
  return found(
    hits,
    some.map(({ file }) => file),
    visible.length > some.length,
  );
}

function grep(library: Library, test: (line: string, file: string, at: number) => boolean): Lookup {
  const places: Slice[] = [];
  for (const file of library.paths) {
    const text = library.text(file);
    for (let at = 1; text && at <= text.count && places.length <= MOST_HITS; at++) {
      if (test(text.line(at), file, at)) places.push({ file, start: at, end: at });
    }
    if (places.length > MOST_HITS) break;
  }
  return listed(library, places);
}

export function definitions(library: Library, file: string, name: string): Slice[] {
  const symbols = library.symbols(file);
  const text = symbols.length === 0 ? library.text(file) : undefined;
  if (text) return definitionsByText(text, lastName(name)).map((lines) => ({ file, ...lines }));
  return symbols
    .filter((symbol) => symbol.name === name || symbol.qualifiedName === name)
    .map(({ lineStart: start, lineEnd: end }) => ({ file, start, end }));
}

function lastName(name: string): string {
  return name.split(/[.:]/).at(-1) ?? name;
}

const word = z
  .string()
  .refine((text) => /\S/.test(text) && text.length <= 200, 'needs 1 to 200 characters');

/** They see the library and nothing else: no path that a model names reaches the file system. */
export const TOOLS: readonly Tool[] = [
  tool(
    'read_symbol',
    'Shows the definition of a function, method or class.',
    z.object({ name: word, file: z.string().default('').describe('"" for any file') }),
    (library, { name, file }) => {
      const own = definitions(library, normalizePath(file), name);
      // The file that a model names is often one that only imports the name.
      const anywhere = (): Slice[] =>
        library.paths.flatMap((path) => definitions(library, path, name));
      return read(library, own.length > 0 ? own : anywhere());
    },
  ),
  tool(
    'read_lines',
    `Shows up to ${MOST_LINES} lines of a source file, a manifest or a schema.`,
    z.object({ file: z.string(), start: z.number(), end: z.number() }),
    (library, given) => {
      const file = normalizePath(given.file);
      const count = library.text(file)?.count;
      if (count === undefined) return { text: 'That is no file that you may read.', reads: [] };
      const start = Math.max(1, Math.floor(given.start));
      const end = Math.min(Math.floor(given.end), count);
      return read(library, start <= end ? [{ file, start, end }] : []);
    },
  ),
  tool(
    'search',
    `Lists up to ${MOST_HITS} source lines that hold this exact text. It is no regular expression.`,
    z.object({ text: word }),
    (library, { text }) => grep(library, (line) => line.includes(text)),
  ),
  tool(
    'list_callers',
    `Lists up to ${MOST_HITS} lines that call a function, or pass it on.`,
    z.object({ name: word }),
    (library, given) => {
      const name = lastName(given.name);
      const sites = library.callers?.(given.name) ?? library.callers?.(name);
      if (sites?.length) return listed(library, sites);
      const escaped = name.replace(/[^\w]/g, '\\$&');
      const use = new RegExp(`(?<![\\w$])${escaped}\\s{0,3}[(),<]`);
      return grep(
        library,
        (line, file, at) =>
          use.test(line) && !definitions(library, file, name).some(({ start }) => start === at),
      );
    },
  ),
];

/** For a server that lists its tools before there is a task. */
export function describeTools(): Omit<PromptTool, 'run'>[] {
  return TOOLS.map(({ input, name, description }) => ({
    name,
    description,
    inputSchema: jsonSchemaOf(input),
  }));
}
