import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import { selectsByEquality } from '../stores/sql.js';
import { all, type Knowledge } from './knowledge.js';
import type { Lookups } from './lookups.js';
import { about } from './subjects.js';

const MAX_DEPTH = 4;
const MAX_CHAIN = 8;
/** These fail where no record fits. */
const DEMANDS_ONE = /^(?:First|Take|Last|One|Scan)$/;
const KINDS = ['request', 'path'] as const;
const FINDS_ONE = /^(?:[gG]et|[fF]ind|[lL]oad|[lL]ook[uU]p|[fF]etch)(?!\w*(?:All|List|Or[A-Z]))/;
const CHECKS_SIGNATURE = /^(?:CheckSignature|Verify(?:PKCS1v15|PSS|ASN1))$/;

/** Reads the success of a helper that asks a store or a key about its arguments, where a miss is an error. */
export class FoundRecords {
  private readonly open: Set<number> = new Set();

  constructor(
    private readonly r: Resolution,
    private readonly lookups: Lookups,
  ) {}

  /** What it shows that the call has given no error. */
  after(site: number): Knowledge | undefined {
    const { program, calls, bodies } = this.r;
    const isSigned = calls.targets
      .get(site)
      .some(({ fn }) => bodies.of(fn).some((at) => program.is(at, Op.Call, CHECKS_SIGNATURE)));
    if (isSigned)
      return all(
        program.arguments(site).map((at) => about(this.r, at, { is: 'vetted', kinds: KINDS })),
      );
    const keys = FINDS_ONE.test(program.spelling(site)) ? this.keysAt(site) : [];
    return all(keys.map((key) => about(this.r, key, { is: 'stored', isId: false })));
  }

  /** The same for a library's read of one record: it has found each value that a whole column must equal. */
  afterRead(site: number): Knowledge | undefined {
    const { program, constants } = this.r;
    if (!program.is(site, Op.Call, DEMANDS_ONE) || this.lookups.readsAt(site).length === 0)
      return undefined;
    // GORM's `Scan` takes any number of rows.
    if (program.spelling(site) === 'Scan' && this.r.isA(site, 'Gorm')) return undefined;
    const values: number[] = [];
    for (let at = site, hops = 0; program.isCall(at) && hops < MAX_CHAIN; hops++) {
      if (/^(?:Or|Not|Exclude)$/.test(program.spelling(at))) return undefined;
      const given = program.arguments(at);
      const first = given.findIndex((one) => constants.text(one) !== undefined);
      const text = constants.text(given[first] ?? NONE) ?? '';
      // Beego's `name__contains` compares a piece.
      if (!text.includes('__') && selectsByEquality(`select ${text}`))
        values.push(...(first < 0 ? [] : given.slice(first + 1)));
      at = program.origin(program.operand(at, 1));
    }
    return all(values.map((value) => about(this.r, value, { is: 'stored', isId: false })));
  }

  /** The same where the error is a field of what the read gives. */
  errorOf(field: number): Knowledge | undefined {
    const { program, language } = this.r;
    const isError = language.returnsErrors && program.is(field, Op.Member, 'Error');
    return isError ? this.afterRead(program.origin(program.operand(field, 0))) : undefined;
  }

  /** A read that fills a record which the code has just made finds it by those fields, or replaces them. */
  filled(site: number): Knowledge | undefined {
    const { program } = this.r;
    if (!this.lookups.readsAt(site).some(({ into }) => into !== undefined)) return undefined;
    const made = program
      .arguments(site)
      .filter((at) => program.op(program.origin(at)) === Op.Object);
    const isExample = (at: number): boolean =>
      this.r.edges.fieldsOf(at).some((edge) => program.op(edge.site) === Op.Define);
    return all(
      made.filter(isExample).map((at) => about(this.r, at, { is: 'vetted', kinds: KINDS })),
    );
  }

  /** The arguments that a call hands to a read of a store as they are. */
  private keysAt(site: number): number[] {
    const { program, calls, edges, constants } = this.r;
    const isSelect = (at: number): boolean => selectsByEquality(constants.text(at) ?? '');
    if (this.lookups.readsAt(site).length > 0 || program.arguments(site).some(isSelect))
      return program
        .arguments(site)
        .flatMap((at) => [at, ...edges.fieldsOf(at).map(({ from }) => from)]);
    return calls.targets
      .get(site)
      .flatMap(({ fn }) => this.keysOf(fn).map((parameter) => calls.argumentFor(site, parameter)))
      .filter((key) => key !== NONE);
  }

  private readonly keysOf = memoized((fn: number): number[] => {
    const { program, bodies } = this.r;
    if (this.open.has(fn) || this.open.size > MAX_DEPTH) return [];
    this.open.add(fn);
    const keys = [...bodies.of(fn)]
      .flatMap((node) => (program.isCall(node) ? this.keysAt(node) : []))
      .map((key) => program.origin(key));
    this.open.delete(fn);
    return [...new Set(keys)].filter((key) => program.isParameterOf(key, fn));
  });
}
