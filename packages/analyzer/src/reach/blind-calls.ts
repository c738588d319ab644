import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Parses } from '../validation/parses.js';
import type { Cause, PastedRow } from './causes.js';
import type { SelectorsOfValues } from './selectors-of-values.js';

/** How a call is given input. */
export interface Passing {
  asArgument: boolean;
  asKeyword: boolean;
  asReceiver: boolean;
  /** It is given the request, and may read any input off it. */
  asRequest: boolean;
}

const ROOT = /^(?:\[[^\]]+\]|#\w+)/;
const MAX_READS = 4;

/** Tells the calls that lose input from those that are followed, modelled or harmless. */
export class BlindCalls {
  private readonly modelled: Set<number> = new Set();
  private readonly checks: Set<number> = new Set();

  constructor(
    private readonly r: Resolution,
    parses: Parses,
    private readonly selectors: SelectorsOfValues,
  ) {
    for (const [selector, sites] of r.library.called.entries()) {
      if (saysWhatHappens(selector)) for (const site of sites) this.modelled.add(site);
    }
    for (const site of [...parses.all.keys(), ...parses.at.keys()]) this.checks.add(site);
  }

  isBlind(site: number): boolean {
    const { program, calls, described } = this.r;
    if (this.isTangled(site)) return !this.isExcused(site);
    if (calls.targets.has(site) || described.has(site) || this.modelled.has(site)) return false;
    if (this.checks.has(site) || program.flag(site) & (Flag.Accessor | Flag.Decorates))
      return false;
    // Defining a class passes nothing to its parent.
    if (this.isNext(site) || program.spelling(site) === '__init_subclass__') return false;
    return !this.isErrorMade(site) && !this.isParentMade(site) && !this.isExcused(site);
  }

  /** Whether a row marks a function around the node as `inert`, or says all that it does. */
  isExcused(node: number): boolean {
    const { program, ownRows } = this.r;
    for (let fn = program.owner(node); fn !== NONE; fn = program.owner(fn)) {
      if (ownRows.selectors.get(fn).some(saysWhatHappens)) return true;
    }
    return false;
  }

  causeOf(site: number, passing: Passing): Cause {
    const { program } = this.r;
    const callee = program.origin(program.operand(site, 0));
    const selector = this.selectors.of(callee);
    const given = passing.asRequest ? 'The request' : 'Input';
    const unnamed = (reason: Cause['reason'], callees: string): Cause => {
      const around = this.namedAround(site);
      const subject = around ?? program.moduleOf(site).path;
      const rows: PastedRow[] = around ? [{ type: 'mark', route: around, mark: 'inert' }] : [];
      return { reason, subject, detail: `${given} goes into ${callees}, in ${subject}.`, rows };
    };
    if (this.isTangled(site))
      return unnamed('unresolved-call', 'one of more functions than are followed');
    if (typeof selector === 'string') {
      const rows = this.wrapperRows(callee) ?? this.rowsFor(selector, site, passing);
      // Where types are declared, each call is traced to its package, and a package is one cause.
      const root = this.r.language.isTyped ? ROOT.exec(selector)?.[0] : undefined;
      const detail = root
        ? `Input goes into functions of ${root} that have no model.`
        : `${given} goes into ${selector}, which has no model.`;
      return { reason: 'unmodelled-call', subject: root ?? selector, detail, rows };
    }
    const method = program.op(callee) === Op.Member ? program.text(callee) : '';
    const byName = /^[\w$-]+$/.test(method) ? `*.${method}` : undefined;
    const isLoaded = selector !== undefined && program.isCall(selector);
    const file = isLoaded ? this.selectors.ofExported(selector) : undefined;
    if (file) {
      const detail = `${given} goes into ${file}, which is loaded by a computed name.`;
      // Not every function of a module passes its arguments on.
      const rows = this.rowsFor(byName ? `${file}.*` : file, site, passing).map((row) =>
        row.type === 'flow' ? { ...row, effect: 'maybe' } : row,
      );
      return { reason: 'computed-call', subject: file, detail, rows };
    }
    if (byName) {
      const what = isLoaded ? 'is loaded by a computed name' : 'is not known';
      return {
        reason: isLoaded ? 'computed-call' : 'unresolved-call',
        subject: byName,
        detail: `${given} goes into ${byName}, on an object that ${what}.`,
        rows: this.rowsFor(byName, site, passing),
      };
    }
    return selector === undefined
      ? unnamed('unresolved-call', 'a function that is not known')
      : unnamed('computed-call', 'a function that has a computed name');
  }

  /** Whether only some of the functions that a call may run are known. */
  private isTangled(site: number): boolean {
    const { program, pointsTo, calls } = this.r;
    return calls.targets.has(site) && pointsTo.isSaturated(program.operand(site, 0));
  }

  /** What a library makes of a function of the repository mostly calls that with its arguments. */
  private wrapperRows(callee: number): PastedRow[] | undefined {
    const { program, constants, pointsTo, heap } = this.r;
    const made = constants.definition(callee);
    if (!program.isCall(made)) return undefined;
    const selector = this.selectors.of(program.operand(made, 0));
    const at = program
      .arguments(made)
      .findIndex((one) => pointsTo.tokens(one).some((token) => heap.isFunction(token)));
    if (typeof selector !== 'string' || at < 0) return undefined;
    return [{ type: 'flow', route: selector, flow: `(${at}) -> ()`, mode: 'same' }];
  }

  /** The row that keeps input moving, or that ends it where the result is put to no use. */
  private rowsFor(selector: string, site: number, passing: Passing): PastedRow[] {
    const users = this.usersOf(site);
    const isTest = (user: number): boolean =>
      this.r.program.op(user) === Op.Guard ||
      (this.r.program.op(user) === Op.Operator && !this.r.program.choices(user));
    const filled = this.r.program.arguments(site).findIndex((given) => this.isEmptyValue(given));
    if (filled >= 0)
      return passing.asRequest
        ? [{ type: 'source', route: `${selector}(${filled})`, channel: 'body', record: true }]
        : [
            {
              type: 'flow',
              route: selector,
              flow: `${passing.asArgument ? '(*)**' : 'this'} -> (${filled})`,
            },
          ];
    if (users.every(isTest)) return [{ type: 'mark', route: selector, mark: 'inert' }];
    if (passing.asRequest) return [{ type: 'source', route: `${selector}()` }];
    const { asArgument, asKeyword, asReceiver } = passing;
    return [asArgument && '(*)**', asKeyword && '(**)**', asReceiver && 'this'].flatMap((from) =>
      from ? [{ type: 'flow' as const, route: selector, flow: `${from} -> ()` }] : [],
    );
  }

  /** Whether an argument is a variable that was only declared, for the call to fill. */
  private isEmptyValue(given: number): boolean {
    const { program, edges } = this.r;
    const made = program.origin(given);
    return (
      program.op(made) === Op.Object && program.flag(made) === Flag.Zero && !edges.atPlace(made)
    );
  }

  private namedAround(node: number): string | undefined {
    const { program } = this.r;
    for (let fn = program.owner(node); fn !== NONE; fn = program.owner(fn)) {
      const selector = this.selectors.ofOwn(fn);
      if (selector) return selector;
    }
    return undefined;
  }

  /** The nodes that use a value, also through variables. */
  private usersOf(node: number, depth: number = 0): number[] {
    const { program, uses } = this.r;
    return uses
      .of(node)
      .flatMap((user) =>
        program.op(user) === Op.Read && depth < MAX_READS ? this.usersOf(user, depth + 1) : [user],
      );
  }

  /** Middleware calls the rest of its chain, which its framework has given it after the request. */
  private isNext(site: number): boolean {
    const { program, library } = this.r;
    const callee = program.origin(program.operand(site, 0));
    if (/^(?:ServeHTTP|RoundTrip)$/.test(program.spelling(site))) return true;
    const fn = program.owner(callee);
    if (program.op(callee) !== Op.Parameter || program.arguments(fn).at(-1) !== callee)
      return false;
    return program.arguments(fn).some((one) => one !== callee && library.entries.has(one));
  }

  /** The call makes an error, which is thrown at once. */
  private isErrorMade(site: number): boolean {
    const ops = this.usersOf(site).map((user) => this.r.program.op(user));
    return ops.includes(Op.Throw) && ops.every((op) => op === Op.Throw || op === Op.Guard);
  }

  /** A constructor hands its arguments on to the library's class that it extends. */
  private isParentMade(site: number): boolean {
    const { program } = this.r;
    const callee = program.operand(site, 0);
    const isOfValue = program.operand(callee, 0) === program.operand(site, 1);
    const isOfParent = program.text(program.operand(callee, 0)) === 'prototype';
    const isMethod = (isOfValue || isOfParent) && program.text(callee) !== '__init__';
    return !isMethod && program.op(program.origin(program.operand(site, 1))) === Op.This;
  }
}

function saysWhatHappens(selector: ApiNode): boolean {
  if (selector.described || selector.stores.length > 0 || selector.marks.includes('inert'))
    return true;
  if (selector.access !== undefined || selector.arguments.size > 0) return true;
  return !selector.byName && !selector.isOwn && (selector.result?.rows.length ?? 0) > 0;
}
