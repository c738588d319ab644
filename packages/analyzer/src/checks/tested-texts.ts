import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { vetting } from './vetting.js';

const HOST = /^(?:[hH]ost(?:name)?|netloc)$/;
/** A text whose hash is compared has been signed. */
const SIGNS = /^(?:(?:hex)?digest|timingSafeEqual|compare_digest)$/;
/** The models' tests that look into a text, and not only at its type. */
const OF_TEXT =
  /^(?:includes(?:-any)?|position|(?:starts|ends)-with|has-prefix|has|tests|matches|within|inside|own-url|safe.*)$/;

/** Finds the parameters, and the fields of them, whose characters a condition looks at. */
export class TestedTexts {
  private readonly ofFunctions: Map<number, readonly number[]> = new Map();
  private readonly ofResults: Map<number, readonly number[]> = new Map();

  constructor(private readonly r: Resolution) {}

  /** The nodes that read them. */
  in(condition: number, fn: number): number[] {
    const { program, heap, calls, library, constants } = this.r;
    const texts: number[] = [];
    const parts = new Set([program.origin(condition)]);
    const add = (node: number): void => void parts.add(program.origin(node));
    for (const part of parts) {
      if (!program.isInside(part, fn)) continue;
      const op = program.op(part);
      const operands = program.operands(part);
      if (op === Op.Call) {
        const test = library.guards.get(part)?.test;
        const targets = calls.targets.get(part);
        for (const { fn: callee } of targets)
          texts.push(
            ...this.passed(part, this.inFunction(callee)).flatMap((value) =>
              this.sourcesOf(value, fn),
            ),
          );
        const looks =
          targets.length === 0 &&
          (OF_TEXT.test(test ?? '') ||
            /^ends[wW]ith$/.test(program.spelling(part)) ||
            vetting(this.r, part, true));
        if (looks) texts.push(...operands.slice(1).flatMap((value) => this.sourcesOf(value, fn)));
        // `parts.some(isBad)`, and Python's `any(… for …)`.
        for (const value of targets.length === 0 ? operands.slice(1) : []) {
          add(value);
          for (const callback of heap.functionsAt(value)) program.returns(callback).forEach(add);
        }
      } else if (op === Op.Operator && /^(?:in|[!=]=|[<>]=?)$/.test(program.text(part))) {
        // A whole text that differs from another may still hold anything.
        const isMembership = program.text(part) === 'in';
        for (const [at, value] of operands.entries()) {
          const isKey =
            isMembership && at === 1 && /^\w+$/.test(constants.template(operands[0] ?? NONE));
          if (!isKey) texts.push(...this.sourcesOf(value, fn, !isMembership));
        }
        operands.forEach(add);
      } else if (op === Op.Member) {
        if (program.isCall(program.origin(operands[0] ?? NONE))) operands.forEach(add);
      } else if (op === Op.Operator || op === Op.Read || op === Op.Array || op === Op.Spread) {
        operands.forEach(add);
        // `let ok = true; if (bad) ok = false;`
        for (const value of op === Op.Read ? operands : []) {
          if (program.op(program.origin(value)) === Op.Literal)
            this.branchesOf(program.origin(value)).forEach(add);
        }
      }
    }
    return texts;
  }

  /** The conditions of the innermost branch that leads to a node. */
  branchesOf(node: number): number[] {
    const { program } = this.r;
    let guard = program.guard(node);
    while (program.flag(guard) === Branch.Completed) guard = program.guard(guard);
    const guards = program.op(guard) === Op.Either ? program.operands(guard) : [guard];
    return guards
      .filter((at) => program.op(at) === Op.Guard && program.owner(at) === program.owner(node))
      .map((at) => program.operand(at, 0));
  }

  /** Those that any condition or result of a function looks at. */
  inFunction(fn: number): readonly number[] {
    const { program, bodies } = this.r;
    let texts = this.ofFunctions.get(fn);
    if (texts) return texts;
    this.ofFunctions.set(fn, []);
    const conditions = [...bodies.of(fn)].filter(
      (node) => program.op(node) === Op.Guard && program.flag(node) === Branch.True,
    );
    texts = [
      ...new Set(
        [...conditions.map((guard) => program.operand(guard, 0)), ...program.returns(fn)].flatMap(
          (value) => this.in(value, fn),
        ),
      ),
    ];
    this.ofFunctions.set(fn, texts);
    return texts;
  }

  /** The arguments for those of `texts` that are whole parameters. */
  private passed(site: number, texts: readonly number[]): number[] {
    const { program, calls } = this.r;
    return texts.flatMap((text) =>
      program.op(text) === Op.Parameter ? calls.argumentFor(site, text) : [],
    );
  }

  /** The parameters of `fn`, and their fields, that a text is made from. With `isCut`, only a piece of one counts. */
  private sourcesOf(text: number, fn: number, isCut: boolean = false): number[] {
    const { program, places, edges, calls, described } = this.r;
    const found: number[] = [];
    const values = new Map([[program.origin(text), { isCut, needsHost: false, isHashed: false }]]);
    for (const [value, way] of values) {
      if (!program.isInside(value, fn)) continue;
      const add = (node: number, change: Partial<typeof way> = {}): void => {
        if (!values.has(program.origin(node)))
          values.set(program.origin(node), { ...way, ...change });
      };
      const op = program.op(value);
      const root = places.root(places.of(value));
      if (program.isParameterOf(root, fn) && op !== Op.Index) {
        if (!way.isCut && !way.needsHost && program.text(value) !== 'length') found.push(value);
      } else if (op === Op.Index || op === Op.Member) {
        const isHost = HOST.test(program.text(value));
        const isPiece =
          op === Op.Index || isHost || /^(?:protocol|[sS]cheme|origin)$/.test(program.text(value));
        if (program.text(value) !== 'length')
          add(program.operand(value, 0), {
            isCut: way.isCut && !isPiece,
            needsHost: way.needsHost && !isHost,
          });
      } else if (op === Op.Concat || op === Op.Array || op === Op.Spread) {
        program.operands(value).forEach((part) => add(part));
      } else if (op === Op.Call && (way.isHashed || SIGNS.test(program.spelling(value)))) {
        program.operands(value, 1).forEach((at) => add(at, { isCut: false, isHashed: true }));
      } else if (program.isCall(value) || op === Op.Parameter) {
        for (const { from, flow } of edges.into.get(value))
          add(from, flow?.effect === 'part' ? { isCut: false } : {});
        const targets = calls.targets.get(value);
        for (const call of targets) {
          this.passed(value, this.resultOf(call.fn, way.isCut)).forEach((at) =>
            add(at, { isCut: false }),
          );
        }
        // What a library makes of a name is a record, unless it is the address of a host.
        const isCode = /^(?:charCodeAt|codePointAt|ord)$/.test(program.spelling(value));
        if (
          isCode ||
          (targets.length === 0 &&
            op !== Op.Parameter &&
            (!described.has(value) || /^ip_/.test(program.spelling(value))))
        )
          program
            .operands(value, 1)
            .forEach((at) => add(at, isCode ? { isCut: false } : { needsHost: true }));
      } else program.choices(value)?.forEach((choice) => add(choice));
    }
    return found;
  }

  private resultOf(fn: number, isCut: boolean): readonly number[] {
    const key = fn * 2 + Number(isCut);
    let texts = this.ofResults.get(key);
    if (texts) return texts;
    this.ofResults.set(key, []);
    texts = [
      ...new Set(this.r.program.returns(fn).flatMap((value) => this.sourcesOf(value, fn, isCut))),
    ];
    this.ofResults.set(key, texts);
    return texts;
  }
}
