import type { SnapshotFiles } from './snapshot-files.js';

/** The file of the snapshot that a specifier names, if any. */
export type ImportLookup = (from: string, specifier: string) => string | undefined;

/** Called once for a snapshot, and only if it has a file in the language. */
export type CreateImportLookup = (files: SnapshotFiles) => ImportLookup;
