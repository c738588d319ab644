import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../../program/steps.js';
import { subjectOf } from '../../program/structure.js';
import { wordsOf } from '../../program/words.js';
import { HOLE } from '../../resolve/constants.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { sinksOf } from '../shared/sinks.js';

/** One argument of a program, or a value that stands for any number of them. */
export interface Word {
  /** `NONE` for a word that a library adds, or that is cut out of a constant. */
  node: number;
  text: string;
  is: 'word' | 'list' | 'split';
}

/** One way in which a call may start a program with no shell. */
export interface CommandLine {
  sink: Sink;
  words: readonly Word[];
}

/** The call that each wrapper is read for. */
type Callers = ReadonlyMap<number, number>;

const MAX_WAYS = 8;
const MAX_DEPTH = 40;
const MAX_WRAPPERS = 3;
const MAX_CALLERS = 200;
const KEEPS_LIST = /^(?:filter|flat|copy|list|tuple|Clone)$/;
const OF_PATH = /\b(?:get|path|bin|binary|exe|executable|cmd|command|location|default)\b| /g;

const fixed = (text: string): Word[] =>
  (text.match(/\S+/g) ?? []).map((one) => ({ node: NONE, text: one, is: 'word' }));

/** The longest ways hold the words of the others. */
const fewOf = (ways: Word[][]): Word[][] =>
  ways.sort((a, b) => b.length - a.length).slice(0, MAX_WAYS);

const inTurn = (parts: readonly Word[][][]): Word[][] =>
  parts.reduce(
    (ways, part) => fewOf(ways.flatMap((way) => part.map((more) => [...way, ...more]))),
    [[]],
  );

/** Reads lists as they are put together: by spreads, sums, appends, branches and helpers. */
class ListReader {
  /** A function whose parameter is needed, and that is read for no call. */
  open: number = NONE;

  private readonly known: Map<number, Word[][]> = new Map();
  private readonly callers: Map<number, number>;

  constructor(
    private readonly r: Resolution,
    callers: Callers,
  ) {
    this.callers = new Map(callers);
  }

  /** The program's own word, which a wrapper may be given. */
  first(node: number): Word[][] {
    return this.list(node).map((way) =>
      way.map((word) => (word.is === 'list' ? { ...word, is: 'word' } : word)),
    );
  }

  list(node: number, depth: number = 0): Word[][] {
    const { program, constants } = this.r;
    if (program.op(node) === Op.Spread) return this.list(program.operand(node, 0), depth);
    const made = constants.definition(node);
    let ways = this.known.get(made);
    if (!ways) {
      this.known.set(made, [[]]);
      ways = depth > MAX_DEPTH ? undefined : this.made(made, depth + 1);
      if (ways) this.known.set(made, (ways = this.grown(node, ways, depth + 1)));
      else this.known.delete(made);
    }
    return ways ?? [[this.word(node, 'list')]];
  }

  word(node: number, is: Word['is'] = 'word'): Word {
    const { program, constants, calls } = this.r;
    const made = program.origin(node);
    const site = this.callers.get(program.owner(made));
    const isGiven = program.op(made) === Op.Parameter && site !== undefined;
    const given = isGiven ? calls.argumentFor(site, made) : NONE;
    const value = given === NONE ? node : given;
    // `shell, flag = "cmd", "/C"` on one system: any of the texts says what kind of word it is.
    const texts = this.r.language.isTyped
      ? program.candidates(value).map((at) => constants.text(at))
      : [];
    const text = texts.includes(undefined) ? undefined : texts.find(Boolean);
    return { node, text: text ?? constants.template(value), is };
  }

  elements(nodes: readonly number[], depth: number): Word[][] {
    const isSpread = (node: number): boolean => this.r.program.op(node) === Op.Spread;
    return inTurn(nodes.map((at) => (isSpread(at) ? this.list(at, depth) : [[this.word(at)]])));
  }

  private made(node: number, depth: number): Word[][] | undefined {
    const { program, calls, language } = this.r;
    const op = program.op(node);
    const lists = (nodes: readonly number[]): Word[][][] => nodes.map((at) => this.list(at, depth));
    if (op === Op.Array) return this.elements(program.operands(node), depth);
    if (op === Op.Object || op === Op.Function || op === Op.Literal) return [[]];
    const choices = program.choices(node);
    if (choices?.length) return fewOf(lists(choices).flat());
    if (op === Op.Parameter || op === Op.Rest) {
      const fn = program.owner(node);
      const site = this.callers.get(fn);
      if (site === undefined && this.open === NONE && calls.callers.has(fn)) this.open = fn;
      if (site === undefined) return undefined;
      if (op === Op.Rest)
        return this.elements(program.arguments(site).slice(calls.position(node)), depth);
      const [given] = calls.inputsOf(site, node);
      return given?.steps.length === 0 ? this.list(given.node, depth) : undefined;
    }
    if (op === Op.Concat && language.hasPythonObjects) {
      const parts = program.operands(node);
      const isText = parts.some((part) => program.op(program.origin(part)) === Op.String);
      return isText ? undefined : inTurn(lists(parts));
    }
    return op === Op.Call ? this.called(node, depth) : undefined;
  }

  private called(call: number, depth: number): Word[][] | undefined {
    const { program, calls, constants } = this.r;
    const [target, other] = calls.targets.get(call);
    if (target) {
      const values = other ? [] : program.returns(target.fn);
      if (!values.some((at) => program.candidates(at).some((one) => program.op(one) === Op.Array)))
        return undefined;
      this.callers.set(target.fn, call);
      return fewOf(values.flatMap((at) => this.list(at, depth)));
    }
    const name = program.spelling(call);
    const subject = subjectOf(program, call);
    if (KEEPS_LIST.test(name)) return this.list(subject, depth);
    if (/^[cC]oncat$/.test(name))
      return inTurn(program.operands(call, 1).map((at) => this.list(at, depth)));
    if (!/^(?:split|Split|Fields)$/.test(name)) return undefined;
    const text = constants.text(subject);
    return [text === undefined ? [this.word(subject, 'split')] : fixed(text)];
  }

  /** With what is appended to the list, in the order of the code. */
  private grown(list: number, ways: Word[][], depth: number): Word[][] {
    const { program, edges } = this.r;
    const writes = edges.atPlace(list)?.named(Step.Element) ?? [];
    return [...new Map(writes.map((edge) => [edge.from, edge])).values()]
      .sort((a, b) => a.from - b.from)
      .reduce((sofar, { site, from, fromSteps }) => {
        const added = fromSteps.length > 0 ? this.list(from, depth) : [[this.word(from)]];
        return inTurn(program.spelling(site) === 'unshift' ? [added, sofar] : [sofar, added]);
      }, ways);
  }
}

/** The words follow the program, one argument each, and more may be appended to the result's `Args`. */
function inArguments(r: Resolution, reader: ListReader, site: number, first: number): Word[][] {
  const { program, edges } = r;
  const values = program.arguments(site);
  const head = program.origin(first);
  // `words[0], words[1:]...`
  const isCut = program.is(head, Op.Member, '0') && program.op(values.at(-1) ?? NONE) === Op.Spread;
  const added = (edges.atPlace(site)?.named(program.intern('Args')) ?? [])
    .map(({ from }) => program.origin(from))
    .filter((list) => program.op(program.operand(list, 0)) === Op.Spread)
    .flatMap((list) => program.operands(list, 1));
  return inTurn([
    isCut
      ? reader.list(program.operand(head, 0))
      : reader.elements(values.slice(Math.max(0, values.indexOf(first))), 0),
    reader.elements(added, 0),
  ]);
}

function wordsAt(r: Resolution, reader: ListReader, { site, node, steps, row }: Sink): Word[][] {
  const { program, constants, language } = r;
  const values = program.arguments(site);
  const [first = NONE, second = NONE] = values;
  if (row.variety === 'git') {
    const name = program.spelling(site).replace(/^raw$|Summary$/, '');
    const start = [fixed(`git ${name.replaceAll('_', '-')}`)];
    // GitPython takes each word by itself, and a wrapper may check the one that it is given.
    if (language.hasPythonObjects) return inTurn([start, reader.elements(values, 0)]);
    return inTurn([start, ...values.map((at) => reader.list(at))]);
  }
  if (row.variety === 'template') {
    const texts = program.op(first) === Op.Array ? program.operands(first) : [];
    return inTurn(
      texts.map((text, at) => {
        const [before, value] = [constants.template(text), values[at + 1]];
        // A value that goes on from a text is no word of its own.
        const isWord = value !== undefined && /(?:^|\s)$/.test(before);
        return inTurn([[fixed(before)], isWord ? reader.list(value) : [[]]]);
      }),
    );
  }
  if (row.variety === 'words' || program.string(steps[0] ?? NONE) === '0') return reader.list(node);
  if (language.isTyped) return program.isCall(site) ? inArguments(r, reader, site, node) : [];
  if (language.hasPythonObjects)
    return /_exec$/.test(program.spelling(site)) ? reader.elements(values, 0) : [];
  // `const [file, ...rest] = words`
  const head = program.origin(first);
  if (program.is(head, Op.Member, '0')) return reader.list(program.operand(head, 0));
  const [list = second] = constants.field(second, 'args');
  return inTurn([reader.first(first), list === NONE ? [[]] : reader.list(list)]);
}

/** Reads a wrapper once for each of its callers. */
function linesOf(r: Resolution, sink: Sink, callers: Callers): CommandLine[] {
  const reader = new ListReader(r, callers);
  const ways = wordsAt(r, reader, sink);
  const sites = r.calls.callers
    .get(callers.size < MAX_WRAPPERS ? reader.open : NONE)
    .filter(({ kind }) => kind === 'direct')
    .slice(0, MAX_CALLERS >> (3 * callers.size));
  if (sites.length === 0) return ways.map((words) => ({ sink, words }));
  return sites.flatMap(({ site, fn }) => linesOf(r, sink, new Map([...callers, [fn, site]])));
}

/** Whether a sink stands for the words of a command, and is none by itself. */
export function isOnlyWords({ row }: Sink): boolean {
  return /^(?:git|template|words)$/.test(row.variety ?? '');
}

export function commandLines(r: Resolution): CommandLine[] {
  const all = sinksOf(r, 'command');
  const withShell = new Set(all.filter(({ row }) => !row.variety).map(({ site }) => site));
  const starts = all
    .filter((sink) => sink.row.variety === 'program' || isOnlyWords(sink))
    .filter(({ site }) => !withShell.has(site))
    .sort((a, b) => a.steps.length - b.steps.length);
  const bySite = new Map(starts.map((sink) => [sink.site, sink]));
  return [...bySite.values()].flatMap((sink) => linesOf(r, sink, new Map()));
}

/** The program that a word names: by its text, or else as in `gitPath` and `which('git')`. */
export function programOf({ program, constants }: Resolution, { node, text }: Word): string {
  const file = /[^/\\]*$/.exec(text)?.[0] ?? '';
  if (!file.includes(HOLE)) return file.toLowerCase().replace(/\.exe$|-/g, '');
  const made = constants.definition(node);
  if (/^(?:which(?:Sync)?|LookPath)$/.test(program.spelling(made)))
    return constants.template(program.argument(made, 0)).replaceAll('-', '');
  const name = program.spelling(node);
  if (name === 'executable' || name === 'execPath') return name === 'execPath' ? 'node' : 'python';
  return wordsOf(name).replace(OF_PATH, '');
}
