import { ts } from 'ts-morph';
import { bare } from '../program/source-file.js';
import { callAround, decline, replace, type Repair, type Site } from './site.js';
import { Style } from './style.js';

const SAFE_TWINS: Readonly<Record<string, string>> = { load: 'safeLoad', loadAll: 'safeLoadAll' };

/** js-yaml 3 reads with its safe schema. That throws for a JavaScript tag as it does for any bad YAML. */
export function fixYamlLoad({ source, program, node }: Site): Repair {
  const call = callAround(node);
  const callee = bare(call.expression);
  const method = /^js-yaml\.(\w+)$/.exec(source.originOf(callee) ?? '')?.[1];
  if (method === undefined)
    decline('the call is not one of js-yaml, and its format has no safe reader');
  // In version 4, the safe names throw.
  const range = program.dependencies(source.path, (name) => name === 'js-yaml').get('js-yaml');
  if (!/^[\^~=v]?3(\.[\w.*-]+)?$/.test(range ?? ''))
    decline('it is not certain that js-yaml is version 3');
  if (program.textsOf(/\.(ya?ml|[cm]?[jt]sx?)$/).some((text) => text.includes('!!js/'))) {
    decline("the repository uses js-yaml's JavaScript tags");
  }
  const summary = "Reads the YAML with js-yaml's safe schema.";
  const [, ...options] = call.arguments ?? [];
  const [full] = options
    .flatMap((one) => source.all(ts.isPropertyAccessExpression, one))
    .filter((one) => source.originOf(one) === 'js-yaml.DEFAULT_FULL_SCHEMA');
  if (full) return { edits: [replace(full.name, 'DEFAULT_SAFE_SCHEMA')], summary };

  const twin = SAFE_TWINS[method];
  const isPlain = (one: ts.Node): boolean => {
    const value = source.valueOf(one);
    if (!ts.isObjectLiteralExpression(value)) return ts.isFunctionLike(value);
    return value.properties.every(({ name }) => name && !/schema|^\[/.test(name.getText()));
  };
  if (twin === undefined || !options.every(isPlain)) decline('its options may name a schema');
  if (ts.isPropertyAccessExpression(callee))
    return { edits: [replace(callee.name, twin)], summary };
  const safe = new Style(source).builtIn(call, 'js-yaml', twin);
  return { edits: [replace(callee, safe.name), ...safe.edits], summary };
}
