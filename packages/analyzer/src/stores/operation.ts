import type { Input } from '../resolve/call-graph.js';
import type { Verb } from './sql.js';

/** A value that a store is given. */
export interface Given extends Input {
  /** In a typed language: the one column that it is compared with or written to, where that shows. */
  column?: string | undefined;
}

/** One use of a table, a collection, a cache key or a queue. */
export interface Operation {
  /** The last call of its chain. */
  call: number;
  /** `call`, or the call of a wrapper around it that says which store is meant. */
  site: number;
  verb: Verb;
  /** As the code names it, with `…` for a part that is not known. */
  store: string;
  /** The same for a model, its table and its collection. */
  id: string;
  /** What chooses the records. */
  keys: Given[];
  /** What is written. */
  data: Given[];
  /** In a typed language: the values that it fills with what it reads. */
  into?: number[];
  /** In a typed language: the only columns that it reads or writes. */
  columns?: string[] | undefined;
  /** In a typed language: its SQL, whose parameters are already among the keys and the data. */
  text?: string;
  /** Its key names the store, as in a cache. */
  isKeyed?: boolean;
  /** It is a use by an SQL statement, which may have several. */
  isStatement?: boolean;
}
