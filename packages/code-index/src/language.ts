import type { Gap } from '@bug-hunter/contracts/internal';
import type { ModuleIr } from './ir/module-ir.js';
import type { CreateImportLookup } from './resolve/import-lookup.js';
import type { RiskSignal, TrustBoundary } from './risk/signals.js';

export interface SourceText {
  /** Relative to the root, with `/`. */
  path: string;
  /** The decoded text. Every offset counts its UTF-16 units. */
  text: string;
  /** The catalog's name for the language. It defaults to what the path and the shebang say. */
  language?: string;
}

export interface CodeSymbol {
  name: string;
  /** With its enclosing symbols, such as `Archive.create`. */
  qualifiedName: string;
  kind: 'function' | 'method' | 'class' | 'variable' | 'type' | 'namespace';
  exported: boolean;
  /** Offsets; `end` points just past the symbol. */
  start: number;
  end: number;
  lineStart: number;
  lineEnd: number;
}

export interface FileNamespace {
  language: string;
  /**
   * Where `name` comes from: the file `declared` it, it is the file's `folder`, or there is one
   * `global` namespace. `nested` is declared too, and the file also sees the outer ones.
   */
  kind: 'declared' | 'nested' | 'folder' | 'global';
  name: string;
  /** The last name of everything that the file refers to. */
  mentions: string[];
  /** Imports that hold for other files too. */
  sharedImports: string[];
}

/** What the index needs to know about a file. Plain data, so it can leave a worker thread. */
export interface SourceFacts {
  /** In source order, an outer symbol before those inside it. */
  symbols: CodeSymbol[];
  /** Every imported or required specifier, as written. */
  imports: string[];
  /** The last name of everything that is called. */
  calls: string[];
  trustBoundaries: TrustBoundary[];
  signals: RiskSignal[];
  /** In a language whose files use each other's names without naming each other. */
  namespace?: FileNamespace;
}

/** Only a `template` is analysed without an IR. The facts of any file place it in the risk order. */
export type ParsedSource = SourceFacts & { gaps: Gap[] } & (
    | {
        status: 'parsed';
        ir: ModuleIr;
        /** Why the IR lacks code of the file, when syntax errors are more than small gaps. */
        lostToErrors?: string;
      }
    | { status: 'template'; ir?: undefined }
    | {
        status: 'indexed' | 'no-parser' | 'too-deep' | 'unparsable';
        ir?: undefined;
        detail: string;
      }
  );

/** All that the rest of the package knows about a language. */
export interface Language {
  /** The catalog's names that this parser serves. */
  readonly names: readonly string[];
  /** Without it, imports follow the rules of Node and TypeScript. */
  readonly imports?: CreateImportLookup;
  /** Throws a RangeError for code that is nested too deeply. */
  parse(source: Required<SourceText>): ParsedSource | Promise<ParsedSource>;
}
