import { NONE, Op } from '@bug-hunter/code-index/internal';
import { followsVerdict } from '../checks/verdicts.js';
import type { Resolution } from '../resolve/resolution.js';
import { validatedBySchema } from '../validation/forms.js';
import { Parses } from '../validation/parses.js';
import type { Fact, Walk } from './facts.js';
import type { Filters } from './filters.js';
import { Bit, isAlive, ofAnyType } from './bits.js';

/** Narrows a state by the calls that have parsed a value with a schema. */
export class ParseChecks {
  constructor(
    private readonly r: Resolution,
    private readonly filters: Filters,
    private readonly parses: Parses,
  ) {}

  /** Steps from the result of `schema.parse(input)` to the input. False for any other call. */
  throughParse({ node, path, state }: Fact, walk: Walk): boolean {
    const parse = this.parses.at.get(node);
    if (!parse) return false;
    if (parse.holders.length > 0) {
      if (!parse.holders.includes(this.r.program.string(path.head))) return true;
      path = path.tail;
    }
    // A schema may make anything of a string.
    state = ofAnyType(state);
    if (parse.schema !== NONE) {
      const known = parse.isForm
        ? validatedBySchema(this.r, parse.schema, path.steps())
        : this.parses.reader.read(parse.schema, path.names(this.r.program), walk.keys);
      state = this.filters.ofField(known, state);
    }
    if (isAlive(state) && (state & Bit.Unvetted || walk.allow('unread-check', node))) {
      walk.go({
        node: parse.input,
        path: path.prependAll(parse.part.map((name) => this.r.program.intern(name))),
        state: state | Bit.Unvetted,
        move: 'library',
        site: node,
      });
    }
    return true;
  }

  /**
   * For a variable that is given its own parsed value where the parse succeeds: the raw values. They
   * are left only after a failure, which the code may report in a way that we cannot read.
   */
  replacing(values: readonly number[]): { site: number; raw: number[] } | undefined {
    const { program } = this.r;
    if (this.parses.isEmpty) return undefined;
    for (const value of values.flatMap((one) => program.candidates(one))) {
      const isHeld = program.op(value) === Op.Member;
      const parse = isHeld && this.parses.at.get(program.origin(program.operand(value, 0)));
      if (!parse || !parse.holders.includes(program.text(value))) continue;
      const inputs = program.candidates(parse.input);
      const raw = values.filter((one) => inputs.includes(program.origin(one)));
      if (raw.length > 0) return { site: parse.site, raw };
    }
    return undefined;
  }

  /** A value that was checked earlier in its function is often used in place of the result. */
  afterParse({ node, path }: Fact, state: number): number {
    const { program, places } = this.r;
    if (this.parses.isEmpty) return state;
    for (let at = node; ; at = program.operand(at, 0)) {
      for (const parse of this.parses.ofPlace.get(places.of(at))) {
        const { site, throws } = parse;
        if (site > node || !program.isInside(node, program.owner(site))) continue;
        const givesObject = (this.parses.at.get(site)?.holders.length ?? 0) > 0;
        if (!throws && !followsVerdict(program, node, site, givesObject)) continue;
        const known = this.parses.reader.readGiven(parse, path.names(program));
        state = this.filters.ofField(known, state);
      }
      at = program.origin(at);
      if (program.op(at) !== Op.Member || path.isCut) return state;
      path = path.prepend(program.name(at));
    }
  }
}
