import type { Edit } from '../edits.js';
import { calleeOf, dottedName, importedAs } from './program/imports.js';
import { bindingsOf, readsOf, rootOf } from './program/scopes.js';
import {
  argumentsOf,
  calledName,
  hasStars,
  keyword,
  positionals,
  type Node,
} from './program/syntax.js';
import { decline, replace, sinkCall, type Repair, type Site } from './site.js';

import { codeOf } from './writing/strings.js';
import { indentOf, type Helper } from './writing/writer.js';

const LOAD = /^yaml\.(?:unsafe_)?load(_all)?$/;
const STOCK_LOADER = /^yaml\.(?:loader\.|cyaml\.)?(C?)(?:Unsafe|Full)?Loader$/;
const REGISTERS = /^add_(multi_constructor|constructor|implicit_resolver|path_resolver)$/;

/** The safe loader reads the same data, and builds no objects. */
export function fixYamlLoad(site: Site): Repair {
  const { node, writer } = site;
  const call = sinkCall(site);
  const [isLoad, all = ''] = LOAD.exec(calleeOf(call)) ?? [];
  if (!isLoad) decline('only a call of PyYAML has a safe twin that reads the same data');
  const loader = positionals(call)[1] ?? keyword(call, 'Loader');
  const [isStock, fast] =
    STOCK_LOADER.exec(loader ? (dottedName(loader) ?? '') : 'yaml.Loader') ?? [];
  if (!isStock || hasStars(call)) decline("the loader may be the program's own");
  assertNoOwnTags(site);

  const load = (stream: string, name: (member: string) => string): string =>
    fast
      ? `${name(`load${all}`)}(${stream}, Loader=${name('CSafeLoader')})`
      : `${name(`safe_load${all}`)}(${stream})`;
  const answering: Helper = {
    name: `_load${all}_yaml`,
    code: `def NAME(stream):
    try:
        ${all ? 'yield from' : 'return'} ${load('stream', (member) => `«yaml».${member}`)}
    except «yaml».constructor.ConstructorError:
        REFUSE(The YAML may hold only plain data)`,
  };
  // The program's own `except` answers for a bad document.
  const code =
    writer.framework && !isTried(call)
      ? `${writer.helper(answering)}(${codeOf(node)})`
      : load(codeOf(node), (member) => `${writer.imported('yaml', undefined, call)}.${member}`);
  const names = [call.field('function'), argumentsOf(call).length > 1 ? loader : undefined];
  return {
    edits: [
      replace(call, code),
      ...withoutImports(names.flatMap((one) => (one?.is('identifier') ? one : []))),
    ],
    summary: 'Reads the YAML with the safe loader, which builds no objects.',
  };
}

function isTried(node: Node): boolean {
  const around = node.above('try_statement', 'function_definition');
  if (!around?.is('try_statement')) return false;
  const catches = around.children.some(
    (one) => one.is('except_clause') && /^(except\s*:|[^:]*(Exception|YAMLError))/.test(one.text),
  );
  return (catches && around.field('body')?.holds(node)) || isTried(around);
}

function assertNoOwnTags({ repository, trace }: Site): void {
  const registers = repository
    .mentioning(/\badd_\w*(constructor|resolver)\b|\bYAMLObject\b/)
    .flatMap((root) => root.all('call', 'class_definition'))
    .filter((one) =>
      one.is('call')
        ? REGISTERS.test(calledName(one))
        : one.field('superclasses')?.text.includes('YAMLObject'),
    );
  const isOnSafeLoader = (one: Node): boolean =>
    one.is('call')
      ? [one.field('function'), keyword(one, 'Loader')].some((it) =>
          it?.text.includes('SafeLoader'),
        )
      : /yaml_loader\s*=.*SafeLoader/.test(one.text);
  if (!registers.every(isOnSafeLoader))
    decline('the program registers tags of its own, which the safe loader lacks');
  if (
    repository.search(/!!python\/(?!object\/(apply|new):(os|subprocess)\.)/, /\.(py|ya?ml)$/)
      .length > 0
  ) {
    decline("the repository's own YAML has Python tags");
  }
  const dumps = [...new Set(trace.map(rootOf))]
    .flatMap((root) => root.all('call'))
    .filter((one) => /^yaml\.dump(_all)?$/.test(calleeOf(one)) && !one.text.includes('SafeDumper'));
  if (dumps.length > 0)
    decline('the program writes YAML with `yaml.dump`, which may give it Python tags');
}

/** Removes the imports that only these names used, which a linter would reject. */
function withoutImports(names: readonly Node[]): Edit[] {
  const unused = names
    .flatMap((name) => bindingsOf(name.text, name))
    .filter((binding) => importedAs(binding) !== undefined && readsOf(binding).length === 1);
  const statements = new Set(unused.flatMap((one) => one.above('import_from_statement') ?? []));
  return [...statements].flatMap((statement): Edit[] => {
    const kept = statement.children.filter(
      (one) => one.role === 'name' && !unused.some((it) => one.holds(it)),
    );
    if (kept.length > 0) {
      const from = statement.field('module_name')?.text;
      return [replace(statement, `from ${from} import ${kept.map(({ text }) => text).join(', ')}`)];
    }
    const ending = /^\r?\n/.exec(statement.file.text.slice(statement.end))?.[0];
    const isAlone = ending !== undefined && indentOf(statement) === '';
    return isAlone
      ? [{ start: statement.start, end: statement.end + ending.length, text: '' }]
      : [];
  });
}
