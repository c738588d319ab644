import { Branch, NONE } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { implied } from '../../../evaluate/narrowing.js';
import { truthOf } from '../../../evaluate/operators.js';
import { Reach, type Frame } from '../../../evaluate/frame.js';
import {
  NULL,
  isNull,
  isThing,
  optionsOf,
  scalar,
  unknown,
  type Call,
  type Value,
} from '../../../evaluate/values.js';
import { Styles } from '../../router.js';
import type { Fault } from '../errors.js';
import { Way } from '../ways.js';
import { Words } from '../words.js';
import { faultAmong, faultNamed, faultOf, isError } from './faults.js';
import { ABSENT, DENIED } from './request.js';
import type { Scene } from './scene.js';
import { spelled } from './words.js';

const SENDS =
  /^(?:\w*JSON\w*|XML\w*|YAML|TOML|ProtoBuf|String|HTML\w*|Data\w*|Blob|Stream|File\w*|Attachment|Inline|Render\w*|NoContent|Send\w*|Download|Write(?:String)?|PlainText|RawData|Serve\w*|Error)$/;
const SETS_STATUS = /^(?:Status|WriteHeader|SetStatusCode)$/;
/** A library's function that is given the response and writes no body. */
const PREPARES = /Cookie|^(?:Save|New\w*|MaxBytesReader|Wrap\w*|Get|Set\w*|Clear\w*)$/;

/** The key under which a link leaves the context that it hands on in place of its own. */
export const CONTEXT = '#context';

/** Reads the ways out of a link: what it replies, returns and hands on. */
export class Exits {
  /** The handler's own function has returned, and what is around it only tells the outcome. */
  private isOver: boolean = false;

  /** For each function that runs: what its last result has been where it had not turned the request away. */
  private readonly openResults: Map<Frame, Set<boolean | undefined>> = new Map();
  /** Those that have turned it away on some way. */
  private readonly refusing: Set<Frame> = new Set();
  /** By the node of a call's last result, the truth that says that the request has been turned away. */
  private readonly signs: Map<number, boolean> = new Map();

  constructor(private readonly scene: Scene) {}

  next({ values: [first] }: Call): Value {
    const { request, answers, link } = this.scene;
    if (first?.is === 'object' && first.epoch > 0 && link.style === Styles.chained)
      request.leave(CONTEXT, first);
    if (link.style.passes === 'next' || answers.ways.current() !== Way.Failed) answers.pass();
    return unknown();
  }

  /** A method of the response, or of a context that holds it. */
  replied(call: Call): Value | undefined {
    const { m, answers, request, link } = this.scene;
    const { label } = call.callee;
    if (label === 'Next' || label === 'ProcessFilter') return this.next(call);
    if (label === 'IsAborted' || label === 'Written') return this.hasFailed();
    const fault = faultAmong(m, call.values);
    if (label.startsWith('Abort')) {
      const isSuccess = answers.isInCore() && !fault && call.values.length > 0;
      if (isSuccess) this.send(call);
      else this.refuse(fault ?? 'failure', Way.Failed);
    } else if (SETS_STATUS.test(label)) {
      if (fault) this.refuse(fault, this.failing);
    } else if (label === 'Error' && link.style === Styles.aborting) {
      this.refuse(fault ?? 'failure', this.failing);
    } else if (SENDS.test(label) || label === 'Redirect') {
      this.send(call);
      return NULL;
    } else {
      return undefined;
    }
    return request.exchange;
  }

  /** A call that is not run is given the response. */
  handed(call: Call): void {
    const { request, next, answers } = this.scene;
    const { callee, values } = call;
    const isWriter = (value: Value): boolean =>
      value === request.writer || (isThing(value) && value.parents.includes(request.writer));
    const isNamed = faultNamed(callee.label) !== undefined || Words.redirect.test(callee.label);
    const isGiven = values.some(isWriter) && !PREPARES.test(callee.label);
    const isHelper =
      callee.is === 'function' && isNamed && [...values, call.self].some((one) => request.is(one));
    if (values.includes(next) && callee.library) answers.pass();
    else if (isGiven || isHelper) this.send(call);
  }

  /** A function returns. */
  returned(frame: Frame): void {
    const { m, answers, layers, link, entry } = this.scene;
    const isLinks =
      link === entry.handler
        ? frame.fn === answers.core
        : !frame.caller && frame.fn === layers[0]?.node;
    const isLayer = layers.some(({ node }) => node === frame.fn);
    if (!isLinks && isLayer && !this.isOver) this.hasErred(frame);
    if (isLinks) this.end(frame);
    else if (answers.ways.current() === Way.Failed) this.refusing.add(frame);
    else if (m.reach > Reach.Unlikely) {
      const { value = NULL, later } = frame.results.at(-1) ?? {};
      const last = later?.at(-1) ?? value;
      remember(this.openResults, frame, () => new Set()).add(isError(m, last) || truthOf(m, last));
    }
    answers.ways.leave(frame);
  }

  resumed(frame: Frame, site: number): void {
    const { m, answers } = this.scene;
    answers.ways.resume(frame);
    this.isOver ||= frame.fn === answers.core;
    const results = this.openResults.get(frame);
    const [open] = results?.size === 1 ? results : [];
    const position = frame.results[0]?.later?.length ?? 0;
    const last =
      position === 0
        ? site
        : m.r.uses.of(site).find((at) => m.program.resultPosition(at) === position);
    if (last === undefined) return;
    if (open !== undefined && this.refusing.has(frame)) this.signs.set(last, !open);
    else this.signs.delete(last);
  }

  /** In `if !admit(c) { return }`, the helper has turned the request away wherever it gives false. */
  branched(guard: number): void {
    const { m, answers } = this.scene;
    const { program, frame } = m;
    if (!frame) return;
    const [test, holds] = [program.operand(guard, 0), program.flag(guard) === Branch.True];
    for (const [node, truth] of this.signs)
      if (frame.owns(node) && implied(m, frame, node, test, holds) === truth)
        answers.ways.mark(Way.Failed, guard);
  }

  refuse(fault: Fault, way: number): void {
    const { answers } = this.scene;
    if (!this.isOver) answers.refuse(fault);
    if (way > answers.ways.current()) answers.ways.mark(way);
  }

  /** Gin goes on after an error has been sent, unless it is told not to. */
  private get failing(): number {
    return this.scene.link.style === Styles.aborting ? Way.Failing : Way.Failed;
  }

  private hasFailed(): Value {
    const hasFailed = this.scene.answers.ways.current() === Way.Failed;
    return scalar(hasFailed);
  }

  private send({ callee, values }: Call): void {
    const { m, answers, link, entry } = this.scene;
    if (this.isOver) return;
    const { nearest } = answers;
    const fault = faultAmong(m, values) ?? this.faultOfHelpers(callee.label);
    const isHandled = answers.isInCore() || (link === entry.handler && answers.core === NONE);
    if (Words.redirect.test(callee.label)) {
      const isToSignIn = values.flatMap(spelled).some((text) => Words.signIn.test(text));
      const isAway = !isHandled || (nearest?.isLack === true && !answers.isDoorway());
      if (isAway) return this.refuse(isToSignIn ? 'denial' : 'failure', this.failing);
    }
    if (fault) return this.refuse(fault, this.failing);
    // What answers in the handler's place keeps the request from it.
    if (link !== entry.handler || (!isHandled && nearest?.isLack))
      return this.refuse('failure', this.failing);
    if (answers.ways.current() === Way.Open && (!nearest?.isOfError || nearest.isLack))
      answers.pass();
  }

  /** What the names of the functions say through which the reply is sent, as `Fail` or `Forbidden` do. */
  private faultOfHelpers(label: string): Fault | undefined {
    const { m, layers } = this.scene;
    let fault = faultNamed(label);
    for (let { frame } = m; frame?.caller && fault !== 'denial'; frame = frame.caller) {
      const { fn } = frame;
      if (layers.some(({ node }) => node === fn)) break;
      fault = faultNamed(m.program.text(fn).replace(/.*\./, '')) ?? fault;
    }
    return fault;
  }

  /** Takes an error that a function returns for a refusal, and tells whether it is sure to be one. */
  private hasErred(frame: Frame): boolean {
    const { m, answers } = this.scene;
    const { value = NULL, later } = frame.results.at(-1) ?? {};
    const last = optionsOf(later?.at(-1) ?? value);
    const errors = last.filter((one) => one === ABSENT || one === DENIED || isError(m, one));
    const [error] = errors;
    if (!error) return false;
    const isLack = error.mark === 'credential' || error.mark === 'privilege';
    if (isLack && answers.lack === NONE) answers.lacked(frame.node);
    answers.refuse(faultOf(m, error) ?? 'failure', isLack ? answers.lack : NONE);
    return errors.length === last.length;
  }

  /** The link's own function returns. */
  private end(frame: Frame): void {
    const { m, answers, link, entry } = this.scene;
    const { value = NULL } = frame.results.at(-1) ?? {};
    if (this.hasErred(frame)) return;
    const way = answers.ways.current();
    if (link !== entry.handler) {
      if (link.style.passes === 'next') {
        if (way === Way.Open && answers.passed < Reach.Maybe) answers.refuse('failure');
      } else if (way !== Way.Failed) answers.pass();
      return;
    }
    if (way !== Way.Open) return;
    const fault =
      value.is === 'object' ? (faultNamed(value.label) ?? faultOf(m, value)) : undefined;
    const isEarly = isNull(value) && frame.at < frame.nodes.length - 1;
    if (fault ?? (isEarly && answers.passed < Reach.Maybe)) answers.refuse(fault ?? 'failure');
    else if (!isEarly) answers.pass();
  }
}
