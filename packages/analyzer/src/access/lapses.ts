import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Call } from './calls.js';
import { Names } from './names.js';
import { CALLER, originsOf, type Origins, type Scope, type Term } from './terms.js';
import type { Walk } from './walk.js';

/** A check that is made, and cannot keep the request from going on. */
export interface Lapse {
  /** `promise`: its promise is tested. `unawaited`: it throws too late. `unused`: its answer is dropped. `answers`: it refuses, and goes on. */
  is: 'promise' | 'unawaited' | 'unused' | 'answers';
  node: number;
  /** The function that decides, or for `answers` what still runs. */
  other: number;
}

interface Mark {
  demanded: Origins;
  writes: number;
}

/** A refusal under a test of the caller, after which its function does not end. */
interface Answer {
  site: number;
  scope: Scope;
  condition: number;
  depth: number;
}

const ASKS = /^_*(?:can|may|has|is|check|verify|user_?(?:can|has))/i;

/** Watches a request for the checks that cannot refuse it. */
export class Lapses {
  readonly all: Lapse[] = [];
  private answers: Answer[] = [];

  constructor(private readonly walk: Walk) {}

  mark(): Mark {
    const { demanded, uses } = this.walk.ledger;
    return { demanded, writes: uses.length };
  }

  /** A function of the repository has been run. */
  called(call: Call, targets: readonly Invocation[], result: Term, before: Mark): void {
    const { code, ledger } = this.walk;
    const { program } = code.r;
    const { site, name, self, values, keywords } = call;
    const [first] = targets;
    const given = [self, ...values, keywords].reduce(
      (sum, one) => sum | originsOf(one),
      result.all,
    );
    const demanded = ledger.demanded & ~before.demanded;
    if (
      !first ||
      !(Names.asks.test(name) || Words.question.test(name)) ||
      ((given | demanded) & CALLER) === 0n
    )
      return;
    const flag = program.op(site) === Op.Call ? program.flag(site) : 0;
    const isAsync = targets.every(({ fn, kind }) => kind === 'direct' && code.isAsync(fn));
    const add = (is: Lapse['is']): void => void this.all.push({ is, node: site, other: first.fn });
    if (!Names.ofAccess.test(name) && ((result.all | demanded) & ledger.verdicts) === 0n) return;
    if (isAsync && flag & Flag.Tested) return add('promise');
    if (
      !code.isUnused(site) ||
      ledger.uses.slice(before.writes).some(({ operation }) => operation.verb !== 'read')
    )
      return;
    const takesRequest = values.some(({ is, closure }) => is ?? closure);
    const throws = targets.some(({ fn }) => this.mayThrow(fn));
    if (
      isAsync &&
      flag & Flag.Discarded &&
      throws &&
      (demanded & ledger.verdicts) !== 0n &&
      !takesRequest
    )
      add('unawaited');
    else if (
      !throws &&
      !takesRequest &&
      ASKS.test(name) &&
      (demanded & ledger.verdicts) === 0n &&
      (result.all & ledger.verdicts) !== 0n
    )
      add('unused');
  }

  calling({ site, name, scope, self, values, keywords }: Call): void {
    const { code, calls } = this.walk;
    const { program, language } = code.r;
    if (name === 'next' && values.length === 0) return this.wentOn(site);
    const isReply = language.hasPythonObjects
      ? /Response(?:Forbidden)?$|^(?:redirect|jsonify|PermissionDenied|Forbidden|HTTPException)$/.test(
          name,
        ) && !code.r.calls.targets.has(site)
      : self.is === 'exchange' && Names.answers.test(name);
    if (!isReply || !code.isUnused(site)) return;
    const [condition = NONE] = code.conditionsOver(site);
    const isOfCaller = (this.walk.valueOf(condition, scope).all & CALLER) !== 0n;
    const isDenial =
      name === 'redirect' ||
      code.refusalAt(condition, scope.fn) !== undefined ||
      keywords.all !== 0n;
    if (isOfCaller && isDenial && !this.endsAfter(site))
      this.answers.push({ site, scope, condition, depth: calls.length });
  }

  /** The request writes to a store, or is handed on. */
  wentOn(site: number): void {
    const { code, calls } = this.walk;
    for (const answer of this.answers) {
      const at = calls[answer.depth] ?? site;
      const isBeside =
        code.r.program.owner(at) !== answer.scope.fn ||
        code.conditionsOver(at).includes(answer.condition);
      if (!isBeside && !this.all.some(({ node }) => node === answer.site))
        this.all.push({ is: 'answers', node: answer.site, other: at });
    }
  }

  left(scope: Scope): void {
    if (this.answers.length > 0) this.answers = this.answers.filter((one) => one.scope !== scope);
  }

  private mayThrow(fn: number): boolean {
    const { program, bodies } = this.walk.code.r;
    return bodies
      .within(fn)
      .some(
        (at) =>
          program.op(at) === Op.Throw ||
          this.walk.code.isDenial(at) ||
          (program.isCall(at) && this.walk.code.isUnused(at)),
      );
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
