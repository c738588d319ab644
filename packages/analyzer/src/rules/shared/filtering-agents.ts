import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const OPTIONS = ['agent', 'httpAgent', 'httpsAgent', 'dispatcher'];
const FILTERS = /^(?:request-filtering-agent|ssrf-req-filter)$/;
const MAX_VALUES = 60;

/** Whether a request is sent through an agent that filters addresses, or that finds them its own way. */
export function hasOwnAgent(r: Resolution, { site }: Sink): boolean {
  const { program, constants, calls } = r;
  const field = (holder: number, name: string): number[] => constants.field(holder, name);
  // `axios.create({ httpAgent })` sets it for each later request.
  const client = constants.definition(program.operand(site, 1));
  const options = [site, client]
    .filter((at) => program.isCall(at))
    .flatMap((at) => program.arguments(at));
  const values = new Set(options.flatMap((at) => OPTIONS.flatMap((name) => field(at, name))));
  for (const value of values) {
    if (values.size > MAX_VALUES) break;
    const made = constants.definition(value);
    const op = program.op(made);
    if (op === Op.Import && FILTERS.test(program.text(made))) return true;
    const next = [...(program.choices(made) ?? []), ...program.returns(made)];
    if (op === Op.Member) next.push(program.operand(made, 0));
    if (op === Op.Object) next.push(...['http', 'https'].flatMap((name) => field(made, name)));
    if (program.isCall(made)) {
      const settings = program.arguments(made).flatMap((at) => [at, ...field(at, 'connect')]);
      if (settings.some((at) => field(at, 'lookup').length > 0)) return true;
      next.push(program.operand(made, 0), ...calls.targets.get(made).map(({ fn }) => fn));
    }
    for (const at of next) if (at !== NONE) values.add(at);
  }
  return false;
}
