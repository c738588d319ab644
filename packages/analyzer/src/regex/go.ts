import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { RegexDialect } from './dialect.js';

const isCompiled = (program: Program, node: number): boolean =>
  program.is(node, Op.Call, /^(?:Must)?Compile$/);

/** The standard library's `regexp`. */
export const goRegexes: RegexDialect = {
  isRegex: isCompiled,
  read(program, values, node) {
    const source = isCompiled(program, node) ? values.text(program.argument(node, 0)) : undefined;
    return source === undefined ? undefined : { source, flags: '' };
  },
  useAt(program, _values, site) {
    const regex = program.operand(site, 1);
    if (regex === NONE || program.spelling(site) !== 'MatchString') return undefined;
    return { regex, subject: program.argument(site, 0), reach: 'own' };
  },
  repeat: (literal, times) => `strings.Repeat(${literal}, ${times})`,
};
