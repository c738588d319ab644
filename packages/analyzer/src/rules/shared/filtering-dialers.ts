import { NONE, Op } from '@bug-hunter/code-index/internal';
import { screenOf } from '../../checks/screens.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { imports } from './library-facts.js';

const MAX_FUNCTIONS = 30;
const MAX_VALUES = 60;
/** The fields and methods on the way from a client to the code that opens its connections. */
const TO_DIALER = [
  'HTTPClient',
  'Transport',
  'Base',
  'RoundTrip',
  'Dial',
  'DialContext',
  'NetDialContext',
];
const FILTERS = /^(?:github\.com\/doyensec\/safeurl|code\.dny\.dev\/ssrf)$/;

/** The clients that may send a request: its receiver, or those of the nearest calls of `Do`. */
export function clientsOf(r: Resolution, { site }: Sink): number[] {
  const { program, calls, bodies } = r;
  if (!program.isCall(site) || !r.isA(site, 'OutgoingRequest'))
    return program.operand(site, 1) === NONE ? [] : [program.operand(site, 1)];
  const own = program.owner(site);
  const near = new Set([own]);
  for (const fn of near) {
    const sites = [...bodies.of(fn)].filter((node) => program.isCall(node));
    const given = sites.filter((at) =>
      program.arguments(at).some((one) => r.isA(one, 'OutgoingRequest')),
    );
    const sending = given.filter(
      (at) => program.spelling(at) === 'Do' && r.isA(program.operand(at, 1), 'HttpClient'),
    );
    if (sending.length > 0) return sending.map((at) => program.operand(at, 1));
    const callers = fn === own ? calls.callers.get(fn).map((call) => program.owner(call.site)) : [];
    for (const next of [
      ...given.flatMap((at) => calls.targets.get(at).map((call) => call.fn)),
      ...callers,
    ])
      if (near.size < MAX_FUNCTIONS) near.add(next);
  }
  return [];
}

/** Whether a client connects through code that sees each address, and may refuse it. */
export function hasOwnDialer(r: Resolution, sink: Sink): boolean {
  const { program, constants, heap, language } = r;
  if (!language.isTyped) return false;
  const values = new Set(clientsOf(r, sink));
  if (values.size === 0 && r.isA(sink.site, 'OutgoingRequest')) {
    if (imports(r, FILTERS)) return true;
    // Its client is behind an interface or a library's wrapper.
    for (const made of program.nodes(Op.Object))
      if (program.moduleOf(made) === program.moduleOf(sink.site) && r.isA(made, 'Transport'))
        values.add(made);
  }
  for (const value of values) {
    if (values.size > MAX_VALUES) break;
    if (['Control', 'ControlContext'].some((name) => constants.field(value, name).length > 0))
      return true;
    const made = constants.definition(value);
    const functions = heap.functionsAt(value);
    if (functions.some((fn) => screenOf(r, fn))) return true;
    const next = [
      ...TO_DIALER.flatMap((name) => constants.field(value, name)),
      ...r.types
        .typesOf(value)
        .map((type) => r.types.field(type, program.intern('RoundTrip')))
        .map((define) => program.operand(define, 1)),
      // `dialer.DialContext`, as a value or in a function that wraps it.
      ...[made, ...functions.flatMap((fn) => [...r.bodies.of(fn)])]
        .filter((at) => program.is(at, Op.Member, /^(?:Dial|DialContext|RoundTrip)$/))
        .map((at) => program.operand(at, 0)),
      // A library wraps a client or a transport in its own.
      ...(program.isCall(made) && !r.calls.targets.has(made) ? program.operands(made, 1) : []),
      ...r.calls.resultsOf(made),
      ...program.candidates(value),
    ];
    for (const at of next) if (at !== NONE) values.add(at);
  }
  return false;
}
