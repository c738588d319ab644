import type { Outline } from '@bug-hunter/analyzer/internal';
import { LineMap, decode, type Snapshot } from '@bug-hunter/contracts';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import type { Library, Slice } from '@bug-hunter/review/internal';
import { globFilter, textToReview } from '@bug-hunter/sources/internal';
import type { Known } from './hunt.js';

const MANIFEST =
  /(?:^|\/)(?:package\.json|requirements[\w-]*\.txt|pyproject\.toml|Pipfile|go\.mod|Gemfile|composer\.json|Cargo\.toml)$/;
/** Other SQL files may be dumps of a database. */
const SCHEMA =
  /\.(?:prisma|graphql|gql|proto)$|(?:^|\/)(?:openapi|swagger)\.(?:json|ya?ml)$|(?:schema|migrations?\/|structure)[^ ]*\.sql$/i;
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|tests?|__tests__|fixtures)\//;
const MOST_DOCUMENT_BYTES = 512 * 1024;

/** What the tools and the judges need of the analyzer's call graph. It is plain JSON. */
export interface Graph {
  functions: [file: string, ranges: [start: number, end: number][]][];
  callers: Outline['callers'];
}

function graphOf(outlines: readonly Outline[]): Graph {
  const functions = outlines.flatMap((one) => one.functions);
  return {
    functions: [...groupBy(functions, ({ file }) => file)].map(([file, some]) => [
      file,
      some.map(({ start, end }) => [start, end]),
    ]),
    callers: outlines.flatMap(({ callers }) => callers),
  };
}

export function readingGraph(graph: Graph): Pick<Library, 'functions' | 'callers'> {
  const functions = new Map(graph.functions);
  return {
    functions: (path) =>
      (functions.get(path) ?? [])
        .map(([start, end]) => ({ start, end }))
        .sort((a, b) => b.start - a.start),
    callers: (wanted) => {
      const found = graph.callers.filter(
        ([name]) => name === wanted || name.endsWith(`.${wanted}`),
      );
      const sites = found.flatMap(([, some]) => some);
      const slices = sites.map(([file, line]): Slice => ({ file, start: line, end: line }));
      const distinct = new Map(slices.map((one) => [`${one.file}:${one.start}`, one]));
      return found.length > 0 ? [...distinct.values()] : undefined;
    },
  };
}

function readDocument(snapshot: Snapshot, path: string): string | undefined {
  const read = snapshot.read(path);
  return read.ok && read.bytes.length <= MOST_DOCUMENT_BYTES ? decode(read.bytes).text : undefined;
}

/** A file that the user excluded is parsed for its flows, but must not leave the machine. */
export function withLibrary(known: Omit<Known, 'graph' | 'library'>): Known {
  const { sources, secrets, index, analysis } = known;
  const { config, snapshot } = known.repository;
  const isExcluded = globFilter({ exclude: config.exclude });
  const leftOut = new Set(sources.leftOut.map(({ path }) => path));
  const documents = snapshot.entries
    .filter(({ path, kind }) => kind === 'file' && !NOT_OURS.test(path))
    .flatMap(({ path }) => (MANIFEST.test(path) || SCHEMA.test(path) ? path : []));
  const visible = new Set(
    [...sources.all.keys(), ...documents].filter((path) => !leftOut.has(path) && !isExcluded(path)),
  );
  const texts = new Map<string, LineMap | undefined>();
  const read = (path: string): LineMap | undefined => {
    const text = sources.all.get(path)?.result.text ?? readDocument(snapshot, path);
    return text === undefined
      ? undefined
      : new LineMap(textToReview(path, text, secrets.mask(text, path)));
  };
  const graph = graphOf(analysis.outlines);
  const library: Library = {
    paths: [...visible].sort(compareText),
    text(path): LineMap | undefined {
      if (visible.has(path) && !texts.has(path)) texts.set(path, read(path));
      return texts.get(path);
    },
    symbols: (path) => (visible.has(path) ? (index.files[path]?.symbols ?? []) : []),
    ...readingGraph(graph),
  };
  return { ...known, graph, library };
}
