import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { RegexDialect } from './dialect.js';
import { translatePattern, translateTemplate } from './go-syntax.js';

const COMPILES = /^(?:Must)?Compile(?:POSIX)?$/;
const MATCHES = /^Match(?:String)?$/;
const FINDS = /^Find(All)?(?:String)?(?:Submatch)?$/;
const REPLACES = /^ReplaceAll(Literal)?(?:String)?(?:Func)?$/;

/** Whether the node calls a function of `regexp` that has such a name. */
function calls(program: Program, node: number, name: RegExp): boolean {
  if (!program.is(node, Op.Call, name)) return false;
  const holder = program.origin(program.operand(program.operand(node, 0), 0));
  return program.is(holder, Op.Import, 'regexp');
}

/** The standard library's `regexp`. */
export const goRegexes: RegexDialect = {
  isRegex: (program, node) => calls(program, node, COMPILES),
  read(program, values, node) {
    const takesText = calls(program, node, COMPILES) || calls(program, node, MATCHES);
    const source = takesText ? values.text(program.argument(node, 0)) : undefined;
    return source === undefined ? undefined : translatePattern(source);
  },
  useAt(program, values, site) {
    const [first = NONE, second = NONE] = program.arguments(site);
    if (calls(program, site, MATCHES)) return { regex: site, subject: second, reach: 'own' };
    const [regex, name] = [program.operand(site, 1), program.spelling(site)];
    // `strings.ReplaceAll` has its text for a receiver.
    const isMethod = regex !== NONE && program.operand(program.operand(site, 0), 0) === regex;
    if (!isMethod || first === NONE) return undefined;
    const use = { regex, subject: first };
    if (MATCHES.test(name)) return { ...use, reach: 'own' };
    const finds = FINDS.exec(name);
    if (finds) return { ...use, reach: finds[1] ? 'all' : 'own', extracts: true };
    const replaces = REPLACES.exec(name);
    if (!replaces) return undefined;
    const text = values.text(second);
    const template = replaces[1] ? text?.replaceAll('$', '$$$$') : text && translateTemplate(text);
    return { ...use, reach: 'all', replacement: template };
  },
  repeat: (literal, times) => `strings.Repeat(${literal}, ${times})`,
};
