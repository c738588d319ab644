import type { Claim } from './claims.js';

/** The folder that a probe of a path's check should name as the allowed one. */
export const FOLDER = '/srv/files';

/** How to call the real functions that some rows describe. */
export interface Probe {
  /** Routes as the rows spell them. A flow into a field of the result ends like `().field`. */
  routes: string | readonly string[];
  /**
   * Expressions in the library's language, each of which is tried; by default `f(x)`. `x` is the
   * input, `name` the route's last name, `lib` its package, and `f` the function where the route
   * is a plain path from a package or a global.
   */
  call?: string | readonly string[];
  /** Harmless inputs that the call takes, by default `abc`. Attacks are also hidden in them. */
  accepts?: readonly string[];
  /** For a route that ends in `*`, an expression that lists the names. */
  names?: string;
  /** Who reads the result as SQL, if not a database that follows the standard. */
  dialect?: 'mysql' | 'postgres';
  /** Why there is nothing to call, as for a result that is not computed from the argument. */
  reason?: string;
}

/** One expression to evaluate for each input. A language's child process reads a list of them. */
export interface Job {
  call: string;
  module: string | undefined;
  /** The members that lead from the package, or else from the globals, to `f`. */
  path: string[] | undefined;
  name: string;
  inputs: readonly unknown[];
}

/** A value that JSON cannot hold is given as its text. */
export type Outcome = { value: unknown } | { error: string };

/** The child writes one for each job: an outcome for each input, or null if `path` leads nowhere. */
export type Reply = Outcome[] | null;

export type Evaluate = (jobs: readonly Job[]) => Reply[];

export interface Language {
  /** The key of its rows, and the name of its folder here. */
  name: string;
  probes: readonly Probe[];
  /** What the analyzer takes for harmless outside its rows. */
  claims?: readonly Claim[];
  /** The file in its folder that pins the libraries. */
  manifest: string;
  /** The commands that install them, in a copy of its folder. */
  install: readonly (readonly string[])[];
  /** The child process, which runs in that copy: jobs on its input, and replies on its output. */
  command: readonly string[];
}
