import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Invocation } from '../resolve/call-graph.js';
import type { Call } from './calls.js';
import { Names } from './names.js';
import { CALLER, originsOf, type Origins, type Scope, type Term } from './terms.js';
import type { Walk } from './walk.js';

/** A check that is made, and cannot keep the request from going on. */
export interface Lapse {
  /** `promise`: its promise is tested. `unawaited`: it throws too late. `unused`: its answer is dropped. `answers`: it refuses, and goes on. `unaborted`: it refuses, and its chain goes on. */
  is: 'promise' | 'unawaited' | 'unused' | 'answers' | 'unaborted';
  node: number;
  /** The function that decides, or for `answers` what still runs. */
  other: number;
}

interface Mark {
  demanded: Origins;
  deeds: number;
  throwers: number;
}

/** A refusal under a test of the caller, after which its function does not end. */
interface Answer {
  site: number;
  scope: Scope;
  condition: number;
  depth: number;
}

/** Watches a request for the checks that cannot refuse it. */
export class Lapses {
  readonly all: Lapse[] = [];
  private answers: Answer[] = [];
  /** Grows with each write, and each call that is made for its effect and is not followed. */
  private deeds: number = 0;
  /** Grows with each run of a function that may refuse. */
  private throwers: number = 0;

  constructor(private readonly walk: Walk) {}

  mark(): Mark {
    return { demanded: this.walk.ledger.demanded, deeds: this.deeds, throwers: this.throwers };
  }

  /** A function of the repository has been run. It is a check if it tests the caller, and does nothing else. */
  called(call: Call, targets: readonly Invocation[], result: Term, before: Mark): void {
    const { code, ledger } = this.walk;
    const { program } = code.r;
    const { site, name, self, values, keywords } = call;
    const [first] = targets;
    const given = [self, ...values, keywords].reduce((sum, one) => sum | originsOf(one), 0n);
    const demanded = ledger.demanded & ~before.demanded;
    if (!first || ((given | result.all | demanded) & CALLER) === 0n) return;
    const flag = program.op(site) === Op.Call ? program.flag(site) : 0;
    const isAsync = targets.every(
      ({ fn, kind }) => kind === 'direct' && program.hasFlag(fn, Flag.Async),
    );
    const add = (is: Lapse['is']): void => void this.all.push({ is, node: site, other: first.fn });
    const verdicts = ledger.verdicts & ~ledger.doubts & ~given;
    const answers = !result.fields && (result.all & verdicts) !== 0n;
    const isNamedSo = Names.asks.test(name) && Names.ofAccess.test(name);
    if (isAsync && flag & Flag.Tested && (answers || isNamedSo)) return add('promise');
    // What is given the request may answer it.
    if (!code.isUnused(site) || values.some(({ is, closure }) => is ?? closure)) return;
    if (this.deeds > before.deeds && !isNamedSo) return;
    const refuses = (demanded & verdicts) !== 0n;
    if (refuses && isAsync && flag & Flag.Discarded) add('unawaited');
    else if (
      answers &&
      this.throwers === before.throwers &&
      this.deeds === before.deeds &&
      targets.every(({ fn }) => this.givesVerdict(fn))
    )
      add('unused');
  }

  calling({ site, name, scope, self, values, keywords }: Call): void {
    const { code, calls } = this.walk;
    const { language } = code.r;
    if (code.isUnused(site) && !code.r.calls.targets.has(site)) this.deeds++;
    if (language.isTyped) return;
    if (name === 'next' && values.length === 0) return this.wentOn(site);
    const isReply = language.hasPythonObjects
      ? /Response(?:Forbidden)?$|^(?:redirect|jsonify|PermissionDenied|Forbidden|HTTPException)$/.test(
          name,
        ) && !code.r.calls.targets.has(site)
      : self.is === 'exchange' && Names.answers.test(name);
    if (!isReply || !code.isUnused(site)) return;
    const [condition = NONE] = code.branches.conditionsOver(site);
    const isOfCaller = (this.walk.valueOf(condition, scope).all & CALLER) !== 0n;
    const isDenial =
      name === 'redirect' ||
      code.branches.refusalAt(condition, scope.fn) !== undefined ||
      keywords.all !== 0n;
    if (isOfCaller && isDenial && !this.endsAfter(site))
      this.answers.push({ site, scope, condition, depth: calls.length });
  }

  /** The request writes to a store, or is handed on. */
  wentOn(site: number): void {
    const { code, calls } = this.walk;
    this.deeds++;
    for (const answer of this.answers) {
      const at = calls[answer.depth] ?? site;
      const isBeside =
        code.r.program.owner(at) !== answer.scope.fn ||
        code.branches.conditionsOver(at).includes(answer.condition);
      if (!isBeside && !this.all.some(({ node }) => node === answer.site))
        this.all.push({ is: 'answers', node: answer.site, other: at });
    }
  }

  left(scope: Scope): void {
    if (this.walk.code.branches.mayRefuse(scope.fn)) this.throwers++;
    if (this.answers.length > 0) this.answers = this.answers.filter((one) => one.scope !== scope);
  }

  /** Whether it gives a yes or a no, where another function may give what it has found or made. */
  private givesVerdict(fn: number): boolean {
    const { program } = this.walk.code.r;
    const isNamedSo = Names.asks.test(program.text(fn));
    const isVerdict = (node: number): boolean =>
      program.op(node) === Op.Literal
        ? program.text(node) !== 'null'
        : isNamedSo ||
          program.op(node) === Op.Operator ||
          [Names.check, Names.compares].some((names) => names.test(program.spelling(node)));
    return program.returns(fn).some((at) => isVerdict(program.origin(at)));
  }

  /** Whether the branch that holds the call returns or throws. */
  private endsAfter(site: number): boolean {
    const { program, bodies } = this.walk.code.r;
    const guard = program.guard(site);
    return bodies
      .of(program.owner(site))
      .some(
        (at) =>
          at > site &&
          (program.op(at) === Op.Return || program.op(at) === Op.Throw) &&
          program.isUnder(at, guard),
      );
  }
}
