import {
  alias,
  allBut,
  copy,
  derived,
  encoder,
  escaper,
  guard,
  pieces,
  rows,
  same,
  sanitizer,
  sink,
} from '../rows.js';
import type { ModelRow } from '../schema.js';

const URL_ENCODED = ['path', 'html', 'request', 'redirect'] as const;

/** Its alphabet has the slash, so chosen bytes spell an absolute path. */
const base64 = (route: string, flow: string): ModelRow => encoder(route, flow, allBut('+/='));

const strings = rows(
  derived(
    '*.{toString,valueOf,trim,trimStart,trimEnd,trimLeft,trimRight,toLowerCase,toUpperCase,toLocaleLowerCase,toLocaleUpperCase,normalize,padStart,padEnd,repeat}?(!0=hex|base64|base64url)',
    'this -> ()',
  ),
  sanitizer('*.toString?(0=hex|base64url)'),
  base64('*.toString?(0=base64)', 'this -> ()'),
  base64('btoa', '(0) -> ()'),
  derived('*.{substr,substring,subarray,charAt}', 'this -> ()', 'part'),
  pieces('*.{split,match,matchAll}'),
  derived('*.exec', '(0) -> ()', 'part'),
  derived('*.replace', 'this -> ()', 'replace'),
  derived('*.replaceAll', 'this -> ()', 'replace-all'),
  derived('*.{replace,replaceAll}', '(1) -> ()', 'join'),
  derived('*.{replace,replaceAll}', '(1)() -> ()', 'join'),
  ...[1, 2, 3].map((group) => derived('*.{replace,replaceAll}', `this -> (1)<${group}>`, 'part')),
  derived('{String,Symbol}', '(0) -> ()'),
  derived('{decodeURI,decodeURIComponent,unescape,atob}', '(0) -> ()', 'decode'),
  escaper('encodeURIComponent', allBut("%-_.!~*'()"), ...URL_ENCODED),
  escaper('encodeURI', ' \n\r"<>\\^`{|}[]', 'html'),
  escaper('escape', allBut('%@*_+-./'), ...URL_ENCODED),
  sanitizer('{Number,Boolean,BigInt,parseInt,parseFloat,Date}'),
  sanitizer('{Math,Number,Date}.*'),
  sanitizer(
    '*.{toFixed,toISOString,toUTCString,getTime,charCodeAt,codePointAt,localeCompare,endsWith,findIndex,digest}',
  ),
  derived('JSON.parse', '(0) -> ()', 'decode'),
  derived('JSON.stringify', '(0)** -> ()', 'json'),
  derived('{Error,TypeError,RangeError}', '(0) -> ().message'),
);

const collections = rows(
  same(
    '*.{slice,concat,reverse,sort,toSorted,toReversed,filter,flat,splice,values}',
    'this[] -> ()[]',
  ),
  same('*.flat', 'this[][] -> ()[]'),
  same('*.concat', '(*) -> ()[]', '(*)[] -> ()[]'),
  // These are methods of strings too.
  same('*.slice', 'this -> ()'),
  derived('*.slice', 'this -> ()', 'part'),
  derived('*.concat', 'this -> ()'),
  derived('*.concat', '(*) -> ()', 'join'),
  same('*.{pop,shift,at,find,findLast}', 'this[] -> ()'),
  same('*.{push,unshift,add}', '(*) -> this[]'),
  same('*.splice', '(2..) -> this[]'),
  derived('*.join', 'this[] -> ()', 'join'),
  same('*.{forEach,map,flatMap,filter,find,findLast,findIndex,some,every}', 'this[] -> (0)<0>'),
  same('*.map', '(0)() -> ()[]'),
  same('*.flatMap', '(0)() -> ()[]', '(0)()[] -> ()[]'),
  same(
    '*.{reduce,reduceRight}',
    'this[] -> (0)<1>',
    '(1) -> (0)<0>',
    '(0)() -> (0)<0>',
    '(0)() -> ()',
    '(1) -> ()',
  ),
  same('*.{get,getAll}', 'this[0] -> ()'),
  same('*.set', '(1) -> this[0]'),
  same('*.keys', 'this{} -> ()[]'),
  same('Set', '(0)[] -> ()[]'),
  same('Array.from', '(0)[] -> ()[]'),
  same('Array.from', '(0)[] -> (1)<0>', '(1)() -> ()[]'),
  same('Array.of', '(*) -> ()[]'),
  same('Map', '(0)[].1 -> ()[]'),
  same('Object.fromEntries', '(0)[].1 -> ()[]'),
  same('Object.{keys,getOwnPropertyNames}', '(0){} -> ()[]'),
  same('Reflect.ownKeys', '(0){} -> ()[]'),
  same('[for-in|for-own]', '(0)[] -> (1)<0>', '(0){} -> (1)<1>'),
  same('Object.values', '(0)[] -> ()[]'),
  same('Object.entries', '(0){} -> ()[].0', '(0)[] -> ()[].1'),
  same('*.entries', 'this{} -> ()[].0', 'this[] -> ()[].1'),
  same('Object.{assign,freeze,seal,defineProperty,setPrototypeOf}', '(0) -> ()'),
  copy('Object.assign', '(1..) -> (0)', '(1..) -> ()'),
  copy('Object.create', '(0) -> ()'),
  copy('Object.setPrototypeOf', '(1) -> (0)'),
  same('Object.defineProperty', '(2).value -> (0)[1]'),
  same('structuredClone', '(0) -> ()'),
);

const promises = rows(
  same('Promise', '(0)<0>(0) -> ()'),
  same('Promise.resolve', '(0) -> ()'),
  same('Promise.all', '(0) -> ()'),
  same('Promise.{race,any}', '(0)[] -> ()'),
  same('*.then', 'this -> (0)<0>', '(0..)() -> ()'),
  same('*.catch', 'this -> ()', '(0)() -> ()'),
  same('*.finally', 'this -> ()'),
  same('{setTimeout,setInterval}', '(2) -> (0)<0>'),
);

const tests = rows(
  guard('includes', '*.includes'),
  guard('position', '*.{indexOf,lastIndexOf,search}'),
  guard('starts-with', '*.startsWith'),
  guard('has', '*.has'),
  guard('owns', '*.hasOwnProperty'),
  guard('has-own', 'Object.hasOwn'),
  guard('tests', '*.{test,exec}'),
  guard('matches', '*.match'),
  guard('some', '*.{some,find}'),
  guard('every', '*.every'),
  guard('safe', 'Number.{isInteger,isSafeInteger,isFinite}'),
  guard('safe', 'isFinite'),
  guard('safe-unless', 'isNaN'),
);

export const ecmascript = rows(
  strings,
  collections,
  promises,
  tests,
  alias('Global', '{globalThis,global,window,self}'),
  sink('code', 'eval(0)'),
  sink('code', 'Function(*)'),
  sink('regex', 'RegExp(0)'),
  sanitizer('RegExp.escape', 'regex'),
  sanitizer('[escape-string-regexp|escape-regexp|regexp.escape|regex-escape]', 'regex'),
);
