import { FOLDER, type Probe } from '../probe.js';
import { lodash } from './lodash.js';

const UUID = '3b241101-e2bb-4255-8caf-4136c566a962';
const KEYED = 'Object.fromEntries(x[0].map((key) => [key, 1]))';
const ADDRESSES = ['10.0.0.1', '::1', 'fe80::1%eth0'];

/** Guards. */
export const CHECKS: Probe[] = [
  { routes: ['*.includes', '*.startsWith'], call: 'x[0][name](x[1])' },
  { routes: '*.{indexOf,lastIndexOf}', call: 'x[0][name](x[1]) !== -1' },
  { routes: '*.search', call: "x[0].search(new RegExp(require('regexp.escape')(x[1]))) !== -1" },
  {
    routes: '*.has',
    call: ['new Set(x[0]).has(x[1])', 'new Map(x[0].map((key) => [key])).has(x[1])'],
  },
  { routes: '*.hasOwnProperty', call: `${KEYED}.hasOwnProperty(x[1])` },
  { routes: ['Object.hasOwn', lodash('has')], call: `f(${KEYED}, x[1])` },
  { routes: [lodash('includes,contains,startsWith'), '[path-is-inside]'], call: 'f(x[0], x[1])' },
  { routes: '*.{test,exec}', call: 'new RegExp(x[1])[name](x[0])' },
  { routes: '*.match', call: 'x[0].match(new RegExp(x[1]))' },
  { routes: '*.{some,find,every}', call: 'x[name]((verdict) => verdict)' },
  {
    routes: ['[assert|assert/strict|invariant|tiny-invariant]', '[assert|assert/strict].ok'],
    call: '(f(x, "no"), true)',
  },
  {
    routes: '[next/navigation].{notFound,redirect,permanentRedirect,forbidden,unauthorized}',
    call: '(f(x), true)',
  },
  { routes: '[@sveltejs/kit].error', call: '(f(404, x), true)' },
  { routes: '[@sveltejs/kit].redirect', call: '(f(303, x), true)' },
  { routes: '[path-is-absolute|is-absolute]' },
  {
    routes: '#Path.isAbsolute',
    call: ['path', 'upath', 'pathe'].map((name) => `(await load('${name}')).isAbsolute(x)`),
  },

  // These take no text, so the harmless input is parsed.
  {
    routes: [
      'Number.{isInteger,isSafeInteger,isFinite}',
      lodash('isNumber,isInteger,isSafeInteger,isFinite,isBoolean'),
    ],
    call: "f(['1', 'true'].includes(x) ? JSON.parse(x) : x)",
    accepts: ['1', 'true'],
  },
  { routes: ['{isFinite,isNaN}', '[is-number]'], accepts: ['12', '1.5e3', '0x1f'] },
  { routes: ['[net].{isIP,isIPv4,isIPv6}', '[validator].isIP'], accepts: ADDRESSES },
  { routes: ['[uuid].validate', '[uuid-validate]', '[validator].isUUID'], accepts: [UUID] },
  {
    routes: '[is-path-inside]',
    call: `f(x, '${FOLDER}')`,
    accepts: [`${FOLDER}/a`],
  },
  { routes: '[valid-filename]' },

  {
    routes: '[validator].{isInt,isFloat,isDecimal,isNumeric,isPort,isBoolean}',
    accepts: ['1', '-1.5'],
  },
  {
    routes: '[validator].{isMongoId,isMD5,isHexadecimal,isHexColor}',
    accepts: ['a'.repeat(24), 'a'.repeat(32), '#abc'],
  },
  { routes: '[validator].isHash', call: "f(x, 'md5')", accepts: ['a'.repeat(32)] },
  { routes: '[validator].isIn', call: "f(x, ['abc'])" },
  { routes: '[validator].{isAlpha,isAlphanumeric}?(!2.ignore)' },
];
