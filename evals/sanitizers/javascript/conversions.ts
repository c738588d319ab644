import type { Probe } from '../probe.js';
import { lodash } from './lodash.js';

const OBJECT_ID = ['a'.repeat(24)];
const DATE = ['2020-01-02'];
const FUNCTIONS =
  "Object.getOwnPropertyNames(lib[name]).filter((key) => typeof lib[name][key] === 'function')";

const encoded = (to: string): string => `Buffer.from(x, 'latin1').toString('${to}')`;

/** Functions that make a number, a digest or another form of their argument. */
export const CONVERSIONS: Probe[] = [
  { routes: '{Number,Boolean,BigInt,parseInt,parseFloat,btoa}', accepts: ['12'] },
  { routes: 'Date', call: ['f(x)', 'new Date(x)'], accepts: DATE },
  { routes: '{Math,Number,Date}.*', names: FUNCTIONS },
  { routes: '*.toString?(0=hex|base64url)', call: [encoded('hex'), encoded('base64url')] },
  { routes: '*.toString?(0=base64)', call: encoded('base64') },
  { routes: '*.toFixed', call: 'Number(x).toFixed(2)' },
  { routes: '*.{toISOString,toUTCString,getTime}', call: 'new Date(x)[name]()', accepts: DATE },
  { routes: '*.{charCodeAt,codePointAt,localeCompare,endsWith}', call: 'x[name](x)' },
  { routes: '*.findIndex', call: '[x].findIndex(Boolean)' },
  { routes: '*.digest', call: "require('crypto').createHash('sha256').update(x).digest('base64')" },

  { routes: '[querystring].{stringify,encode}', call: ['f({ a: x })', 'f({ [x]: 1 })'] },
  { routes: '[querystring].escape' },
  {
    routes: ['[fast-querystring].stringify', '[qs|query-string].stringify?(!1.encode=false)'],
    call: ['f({ a: x })', 'f({ [x]: 1 })'],
  },

  { routes: '[uuid].{v1,v4,v6,v7}', call: 'f({ msecs: Number(x) })' },
  { routes: '[uuid].{v3,v5}', call: 'f(x, lib.v5.URL)' },
  {
    routes: ['[md5|sha1|object-hash]', '[crypto-js].{MD5,SHA1,SHA256,SHA512}'],
    call: 'String(f(x))',
  },
  { routes: '[crypto-js].{HmacSHA1,HmacSHA256}', call: 'String(f(x, x))' },
  { routes: '[crypto].hash', call: "f('sha256', x)" },
  { routes: '[crypto].randomUUID', call: 'f({ x })' },
  {
    routes: '[crypto].{randomBytes,randomInt}',
    call: "f(x.length).toString(name === 'randomInt' ? 10 : 'hex')",
  },
  { routes: '[crypto].pbkdf2Sync', call: "f(x, x, 1, 16, 'sha256').toString('hex')" },
  { routes: '[crypto].scryptSync', call: "f(x, x, 16, { N: 2 }).toString('hex')" },
  { routes: '[bcrypt|bcryptjs].{hash,hashSync}', call: 'f(x, 4)' },
  {
    routes: '[bcrypt|bcryptjs].{compare,compareSync,verify}',
    call: "f(x, kept('hash', () => lib.hashSync('abc', 4)))",
  },
  { routes: '[argon2].{hash,hashSync}', call: 'f(x, { memoryCost: 1024, timeCost: 1 })' },
  {
    routes: '[argon2].{compare,compareSync,verify}',
    call: "f(await kept('argon', () => lib.hash('abc', { memoryCost: 1024, timeCost: 1 })), x)",
  },
  { routes: '#Bun.hash', call: "inBun('Bun.hash(x)', x)" },

  {
    routes: '[mime|mime/lite|mime-types].{lookup,getType,getExtension,extension,charset}',
    call: ['f(x)', 'f(`text/${x}`)'],
  },
  { routes: '[mongodb|bson].ObjectId', call: 'new lib.ObjectId(x)', accepts: OBJECT_ID },
  {
    routes: '#Mongoose.Types.ObjectId',
    call: "new (require('mongoose').Types.ObjectId)(x)",
    accepts: OBJECT_ID,
  },
  {
    routes: lodash(
      'camelCase,kebabCase,snakeCase,toNumber,toInteger,toSafeInteger,parseInt,round,size,random,isEmpty,isEqual',
    ),
  },
  { routes: lodash('clamp'), call: ['f(x, 1, 9)', 'f(x)'] },
  { routes: '[validator].{toInt,toFloat,toBoolean,toDate}' },
];
