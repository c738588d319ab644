import { admittedBy } from '@bug-hunter/analyzer/internal';
import type { Claim, Stops } from '../claims.js';

// The rules of validation libraries have no rows: the analyzer knows them by their names.

const UUID = (version: string): string => `3b241101-e2bb-${version}255-8caf-4136c566a962`;
/** Harmless inputs. Those with `=` stand for a value that is no text. */
const SAMPLES: [rules: RegExp, accepts: string[]][] = [
  [/^(uuidv6)$/, [UUID('6')]],
  [/^(uuidv7)$/, [UUID('7')]],
  [/uuid|guid/, [UUID('4')]],
  [/^email$/, ['a@a.com']],
  [/^(ip|ipv4|ipv6)$/, ['10.0.0.1', '::1']],
  [/^(hostname|fqdn)$/, ['a.com']],
  [/^ulid$/, ['01ARZ3NDEKTSV4RRFFQ69G5FAV']],
  [/^nanoid$/, ['a'.repeat(21)]],
  [/^(cuid2?|mongoid)$/, ['c'.repeat(24)]],
  [/^hex/, ['abcd', '#abc']],
  [/^semver$/, ['1.2.3-a+b']],
  [
    /date|time|iso8601/,
    ['2020-01-02', '2020-01-02T03:04:05Z', '03:04', '03:04:05Z', '1', '=today'],
  ],
  [/bool/, ['true', '=true']],
  [/^(null|undefined|void)$/, ['=null', '=undefined']],
  [/^(alpha|base64url|enum|nativeenum|unionenum|picklist|literal|in$|oneof|valid)/, ['abc']],
  [/^/, ['1', '1.5', '=1', '=1n']],
];

/** The argument of each rule that needs one. */
const ARGUMENT = `(/^(literal|valid)$/i.test(name) ? ['abc'] : /^(Is|native)?Enum$/.test(name) ? [{ abc: 'abc' }]
  : /^(enum|picklist|oneOf|isIn|UnionEnum)$/i.test(name) ? [['abc']] : [])`;
const rule = (owner: string): string => `${owner}[name](...${ARGUMENT})`;
/** The schema is made once, and `check` is an expression of `schema` and `value`. */
const using = (schema: string, check: string): string =>
  `((schema, value) => ${check})(kept(name + ${JSON.stringify(schema)}, () => ${schema}), typed(x))`;

interface Library {
  /** The package as the analyzer sees it, and the way to the rules in it. */
  from: string;
  via?: string;
  names: string;
  /** An expression that gives the value which comes out of the rule, and throws if it refuses. */
  parse: string;
}

const zod = (module: string, via: string, names: string): Library => ({
  from: module === 'zod' ? 'zod' : 'zod/v3',
  via,
  names,
  parse: using(rule(`require('${module}')${via}`), 'schema.parse(value)'),
});
const valibot = (names: string, schema: string): Library => ({
  from: 'valibot',
  names,
  parse: using(`((v) => ${schema})(require('valibot'))`, "require('valibot').parse(schema, value)"),
});
const yup = (via: string, names: string): Library => ({
  from: 'yup',
  via,
  names,
  parse: using(rule(`require('yup')${via}`), 'schema.validateSync(value)'),
});
const joi = (via: string, names: string): Library => ({
  from: 'joi',
  via,
  names,
  parse: using(rule(`require('joi')${via}`), 'schema.validateAsync(value)'),
});
const drizzle = (core: string, names: string): Library => ({
  from: `drizzle-orm/${core}-core`,
  names,
  parse: using(
    `((core) => require('drizzle-zod').createInsertSchema(core.${core}Table('t', { a: core[name]('a',
      name === 'bigint' ? { mode: 'bigint' } : undefined) })))(require('drizzle-orm/${core}-core'))`,
    'schema.parse({ a: value }).a',
  ),
});
const ajv = (via: string, names: string, schema: string): Library => ({
  from: 'ajv',
  via,
  names,
  parse: using(
    `require('ajv-formats')(new (require('ajv'))()).compile(${schema})`,
    "(require('assert')(schema(value)), value)",
  ),
});

const ZOD_TYPES = 'number boolean bigint date enum nativeEnum literal null undefined void';
const ZOD_FORMATS = 'email uuid nanoid cuid cuid2 ulid base64url';
const VALIDATOR =
  'Alpha Alphanumeric Boolean Date Decimal Email FQDN HexColor Hexadecimal IP ISO8601 In Int MongoId Port SemVer UUID';
const prefixed = (prefix: string, names: string): string => names.replace(/\w+/g, `${prefix}$&`);

const LIBRARIES: Library[] = [
  zod(
    'zod',
    '',
    `${ZOD_TYPES} ${ZOD_FORMATS} stringbool guid uuidv4 uuidv6 uuidv7 ipv4 ipv6 hostname hex int int32`,
  ),
  zod('zod', '.string()', `${ZOD_FORMATS} guid ipv4 ipv6 datetime date time`),
  zod('zod', '.iso', 'datetime date time'),
  zod('zod', '.number()', 'int positive'),
  zod('zod', '.coerce', 'number boolean bigint date'),
  zod('zod3', '', ZOD_TYPES),
  zod('zod3', '.string()', `${ZOD_FORMATS} ip datetime date time`),
  zod('zod3', '.coerce', 'number boolean bigint date'),
  // Nothing passes it, so the harmless input goes round it.
  { from: 'zod', names: 'never', parse: "x === '1' || require('zod').never().parse(x)" },
  valibot('bigint boolean date enum literal null number picklist undefined void', rule('v')),
  valibot(
    'cuid2 decimal email hexColor hexadecimal ip ipv4 ipv6 nanoid toBoolean ulid uuid',
    'v.pipe(v.string(), v[name]())',
  ),
  valibot('integer', 'v.pipe(v.number(), v[name]())'),
  yup('', 'boolean date number'),
  yup('.string()', 'email uuid datetime oneOf'),
  yup('.number()', 'positive integer'),
  joi('', 'boolean date number valid'),
  joi('.string()', 'valid alphanum email guid uuid hex hostname ip'),
  joi('.number()', 'integer port positive'),
  joi('.date()', 'timestamp'),
  {
    from: 'class-validator',
    names: prefixed(
      'Is',
      `${VALIDATOR} Positive DateString BooleanString NumberString Number Enum`,
    ),
    parse: using(
      `((Dto) => (${rule("require('class-validator')")}(Dto.prototype, 'a'), Dto))(class {})`,
      "require('class-validator').validateOrReject(Object.assign(new schema(), { a: value })).then(() => value)",
    ),
  },
  {
    from: 'express-validator',
    names: `${prefixed('is', `${VALIDATOR} Float Numeric Time ULID`)} toBoolean toFloat toInt`,
    parse: using(
      rule("require('express-validator').body('a')"),
      '((body) => schema.run({ body }).then((errors) => (require("assert")(errors.isEmpty()), body.a)))({ a: value })',
    ),
  },
  ajv('.type', 'number integer boolean null', '{ type: name }'),
  ajv(
    '.format',
    'date time date-time email hostname ipv4 ipv6 uuid',
    "{ type: 'string', format: name }",
  ),
  ajv('.format', 'int32 float double', "{ type: 'number', format: name }"),
  {
    from: 'elysia',
    via: '.t',
    names:
      'BigInt Boolean BooleanString Date Enum Integer Literal Null Number Numeric Undefined UnionEnum Void',
    parse: using(
      rule("require('elysia').t"),
      "require('@sinclair/typebox/value').Value.Decode(schema, value)",
    ),
  },
  drizzle('pg', 'bigint boolean date integer decimal numeric real serial time timestamp uuid'),
  drizzle(
    'mysql',
    'bigint boolean date datetime decimal double float int real serial time timestamp',
  ),
  drizzle('sqlite', 'int integer numeric real'),
];

/** The name under which the analyzer knows the rule at the end of `route`. */
export function ruleOf(route: string): string {
  return route.replace(/.*\.([iI]s(?=[A-Z]))?/, '').toLowerCase();
}

function stopsOf(admitted: ReturnType<typeof admittedBy>): Stops | undefined {
  if (typeof admitted !== 'object') return undefined;
  if ('kinds' in admitted) return admitted;
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).join('');
  return { removes: ascii.replace(new RegExp(`[${admitted.alphabet}]`, 'g'), '') };
}

/** For each rule, what it gives back, and what was given to it where code may go on to use that. */
export const FIELD_CLAIMS: Claim[] = LIBRARIES.flatMap(({ from, via = '', names, parse }) =>
  names.split(' ').flatMap((name) => {
    const route = `#${from}${via}.${name}`;
    const spelling = via === '.coerce' ? `coerce.${name}` : name;
    const accepts = SAMPLES.find(([rules]) => rules.test(ruleOf(route)))?.[1];
    const claim = (says: Claim['says'], call: string): Claim => {
      return {
        route,
        row: route,
        says,
        probes: [{ routes: route, call, accepts }],
        isOfSink: false,
      };
    };
    const result = stopsOf(admittedBy(spelling, { from }));
    const isParsedInCode = /^(zod|valibot|yup|joi|drizzle)/.test(from);
    const given = isParsedInCode && stopsOf(admittedBy(spelling, { from, isGiven: true }));
    return [
      ...(result ? [claim({ is: 'cleans', ...result }, parse)] : []),
      ...(given
        ? [claim({ is: 'admits', verdict: true, ...given }, `(await (${parse}), true)`)]
        : []),
    ];
  }),
);
