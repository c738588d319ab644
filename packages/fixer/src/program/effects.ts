import { definitionOf, RESULT } from './definitions.js';
import type { Program } from './program.js';
import { calledName, receiverOf, type Call } from './syntax.js';

/**
 * What a call that escapes nothing gives: a number, its receiver or its first argument much as they
 * were, a field of its receiver, its arguments in a row, or data that holds none of their text.
 */
export type Effect =
  'counts' | 'keeps-receiver' | 'keeps-argument' | 'reads-field' | 'joins' | 'makes';

/** By the package or global, and the way to the function. */
const FUNCTIONS: readonly [RegExp, Effect][] = [
  [/^(Number|parseInt|parseFloat|Boolean|Math|Date\.now)\b/, 'counts'],
  [
    /^(String|decodeURI(Component)?|JSON\.parse|URL|URLSearchParams|Promise\.resolve|Object\.freeze)$/,
    'keeps-argument',
  ],
  [
    /^(url\.(URL|parse|fileURLToPath)|querystring\.parse|path\.(basename|dirname|extname|normalize))$/,
    'keeps-argument',
  ],
  [/^path\.(join|resolve)$/, 'joins'],
  [/^(Date|crypto|uuid|nanoid|bcrypt(js)?|argon2|jsonwebtoken|os|process|dayjs|moment)\b/, 'makes'],
];

const METHODS: readonly [RegExp, Effect][] = [
  [
    /^(trim(Start|End)?|to(Lower|Upper)Case|toString|slice|substr(ing)?|normalize)$/,
    'keeps-receiver',
  ],
  [/^(indexOf|includes|startsWith|endsWith|test|toFixed|getTime)$/, 'counts'],
  [
    /^(query|execute|all|get|run|each|find(One|ById|ByPk|All|First|Unique|Many)|toISOString)$/,
    'makes',
  ],
];

const READS_REQUEST = /\b(req|request|ctx|headers|\w*[pP]arams)\.(get|header|param|query|json)$/;

export function effectOf(program: Program, call: Call): Effect | undefined {
  const pick = (table: typeof METHODS, name: string): Effect | undefined =>
    table.find(([names]) => names.test(name))?.[1];
  if (READS_REQUEST.test(call.expression.getText())) return 'reads-field';
  const found = definitionOf(program, call.expression);
  const name = found && 'library' in found ? [found.library, ...found.fields].join('.') : '';
  const isChained = name.includes(RESULT) && !/^(crypto|dayjs|moment)\b/.test(name);
  const isOnValue = /^process\.(env|argv)\b/.test(name);
  return (
    (isChained || isOnValue ? undefined : pick(FUNCTIONS, name)) ??
    (receiverOf(call) && pick(METHODS, calledName(call)))
  );
}
