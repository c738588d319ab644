import { NONE, Op } from '@bug-hunter/code-index/internal';
import { subjectOf } from '../../program/structure.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_DEPTH = 3;

/**
 * A shared `run(command)` that only hands its parameter to a sink is doing its job; each caller that
 * builds the text is a bug of its own. Gives the arguments of those callers, or else nothing.
 */
export function callersOfWrapper(r: Resolution, sink: Sink, depth: number = 0): Sink[] {
  const { program, calls } = r;
  if (sink.within) {
    if (callersOfWrapper(r, sink.within).length === 0) return [];
    const own = { ...sink, within: undefined };
    const further = callersOfWrapper(r, own, depth + 1);
    return further.length > 0 ? further : [own];
  }
  const parameter = program.origin(sink.node);
  if (sink.steps.length > 0 || program.op(parameter) !== Op.Parameter || depth >= MAX_DEPTH) {
    return [];
  }
  const callers = calls.callers.get(program.owner(parameter));
  // A function that is picked by a computed name is an entry point, not a helper.
  if (callers.some(({ kind }) => kind === 'selected')) return [];
  const sinks = callers
    .filter(({ kind }) => kind === 'direct')
    .flatMap(({ site }) => {
      const { node = NONE, steps = [] } = calls.inputsOf(site, parameter)[0] ?? {};
      if (node === NONE) return [];
      const passed = { ...sink, site, node, steps };
      const further = callersOfWrapper(r, passed, depth + 1);
      return further.length > 0 ? further : [passed];
    });
  return sinks.length > 1 ? sinks : [];
}

/**
 * For `run(command, shell=False)`, whose callers say whether a shell reads the text: the command of
 * each caller, as the name of a program where it leaves the shell off. Nothing for any other sink.
 */
export function byShellOption(r: Resolution, sink: Sink): Sink[] | undefined {
  const { program, calls, constants, exported } = r;
  const fn = program.owner(sink.node);
  const isGiven = (value: number): boolean => program.isParameterOf(value, fn);
  const isOff = (value: number): boolean => /^(?:false|null)$/.test(constants.text(value) ?? '');
  const option = sink.site === NONE ? NONE : program.keyword(sink.site, 'shell');
  if (option === NONE || exported.has(fn)) return undefined;
  if (calls.callers.get(fn).some(({ kind }) => kind === 'callback')) return undefined;
  const choices = program.candidates(option);
  const shell = choices.find(isGiven);
  // The command may be cut into words, but not built or escaped.
  const [command = NONE, ...others] = program
    .candidates(sink.node)
    .map((at) => (program.spelling(at) === 'split' ? subjectOf(program, at) : at))
    .flatMap((at) => program.candidates(at));
  if (shell === undefined || !isGiven(command) || others.some((at) => at !== command))
    return undefined;
  // A framework passes its own values.
  if (r.library.entries.has(command) || r.library.filled.has(command)) return undefined;
  const isOffByDefault = choices.every((at) => at === shell || isOff(at));
  const sinks = calls.callers.get(fn).flatMap(({ site }) => {
    const asked = calls.inputsOf(site, shell);
    const isProgram = asked.length > 0 ? asked.every(({ node }) => isOff(node)) : isOffByDefault;
    const row = isProgram ? { ...sink.row, variety: 'program' } : sink.row;
    return calls.inputsOf(site, command).map(({ node, steps }) => {
      return { ...sink, row, site, node, steps: [...steps, ...sink.steps], within: sink };
    });
  });
  return sinks.some(({ row }) => row !== sink.row) ? sinks : undefined;
}
