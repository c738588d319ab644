import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { RegexDialect } from './dialect.js';

const OF_REGEX = new Set(['test', 'exec']);
const OF_STRING = new Set(['match', 'matchAll', 'replace', 'replaceAll', 'split', 'search']);

const isConstructed = (program: Program, node: number): boolean =>
  program.isCall(node) && program.spelling(node) === 'RegExp';

export const javascriptRegexes: RegexDialect = {
  isRegex: (program, node) => program.op(node) === Op.Regex || isConstructed(program, node),
  read(program, values, node) {
    if (program.op(node) === Op.Regex) {
      const literal = program.text(node);
      const end = literal.lastIndexOf('/');
      return { source: literal.slice(1, end), flags: literal.slice(end + 1) };
    }
    if (!isConstructed(program, node)) return undefined;
    const source = values.text(program.argument(node, 0));
    const flags = values.text(program.argument(node, 1)) ?? '';
    return source === undefined ? undefined : { source, flags };
  },
  useAt(program, values, site) {
    const name = program.spelling(site);
    if (!OF_REGEX.has(name) && !OF_STRING.has(name)) return undefined;
    const [receiver, argument] = [program.operand(site, 1), program.argument(site, 0)];
    if (receiver === NONE || argument === NONE) return undefined;
    if (OF_REGEX.has(name)) return { regex: receiver, subject: argument, reach: 'own' };
    const replacement = values.text(program.argument(site, 1));
    return { regex: argument, subject: receiver, reach: 'own', replacement };
  },
  repeat: (literal, times) => `${literal}.repeat(${times})`,
};
