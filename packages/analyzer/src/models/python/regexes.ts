import { alias, derived, guard, rows, sanitizer, sink } from '../rows.js';

const READING = '{match,fullmatch,search,findall,finditer,split}';

export const regexes = rows(
  alias('CompiledRegex', '[re].compile()'),
  sink('regex', '[re].{compile,match,fullmatch,search,findall,finditer,split,sub,subn}(0|pattern)'),
  sanitizer('[re].escape', 'regex'),
  guard('tests', '[re].{match,fullmatch,search,findall}'),
  guard('tests', '#CompiledRegex.{match,fullmatch,search,findall}'),
  guard('tests', '*.fullmatch'),
  derived(`[re].${READING}`, '(1|string) -> ()', 'part'),
  derived(`#CompiledRegex.${READING}`, '(0|string) -> ()', 'part'),
  derived('*.{group,groups,groupdict}', 'this -> ()', 'part'),
  derived('[re].{sub,subn}', '(2|string) -> ()', 'replace'),
  derived('[re].{sub,subn}', '(1|repl) -> ()', 'join'),
  derived('#CompiledRegex.{sub,subn}', '(1|string) -> ()', 'replace'),
  derived('#CompiledRegex.{sub,subn}', '(0|repl) -> ()', 'join'),
);
