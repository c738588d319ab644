import type { Gap } from '@bug-hunter/contracts/internal';
import type { ModelRow } from '../models/schema.js';

/** Why input cannot be followed. Places with the same cause are closed by the same row. */
export interface Cause {
  reason: Gap['reason'];
  /** What is not known: the selector of a call or a field, a handler, or a package. */
  subject: string;
  detail: string;
  /** Without their `language`. */
  rows: PastedRow[];
}

/** A row as a user writes it, without the fields that have defaults. */
export type PastedRow = Pick<ModelRow, 'type'> & { route: string } & Record<string, unknown>;

/** A cause at a node. */
export interface BlindSpot {
  node: number;
  cause: Cause;
}
