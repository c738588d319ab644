import type { Input } from '../resolve/call-graph.js';
import type { Entrance } from '../resolve/entrances.js';

/** With an `entrance`, a library's view saves the field `steps` of the request's body. */
export type SlotWrite = Input & { entrance?: Entrance | undefined };

/** A part of a store that a value may have been read from. */
export interface Slot {
  id: string;
  /** The table, key or queue. */
  record: string;
  name: string;
  /** It holds one text, whatever is written to it. */
  isText?: boolean;
  /** Each row has another meaning, as in a table of settings. */
  isShared?: boolean;
  /** The call that fills the value, where that is not the value itself. */
  readBy?: number;
  writes(): SlotWrite[];
}

/** The tables in which each row has another meaning. */
export const OF_SETTINGS: RegExp = /setting|config|option|preference|propert|meta/;
