import { copy, derived, escaper, guard, kindsBut, rows, same, sanitizer } from '../rows.js';

/** The single-function packages, such as `lodash.clonedeep`, spell their names in lower case. */
function functions(names: string): string {
  const spellings = new Set(`${names},${names.toLowerCase()}`.split(','));
  return `[lodash|lodash-es|underscore].{${[...spellings].join(',')}}`;
}

const SELECTIONS = 'filter,reject,select,sortBy,orderBy,uniqBy,takeWhile,dropWhile';
const SEARCHES = 'find,findLast,findWhere,minBy,maxBy';

const collections = rows(
  same(
    functions(
      `each,forEach,forOwn,forIn,map,flatMap,mapValues,mapObject,some,every,${SELECTIONS},${SEARCHES}`,
    ),
    '(0)[] -> (1)<0>',
  ),
  same(functions('each,forEach,forOwn,forIn,map,mapValues,mapObject'), '(0){} -> (1)<1>'),
  same(functions('map,flatMap,mapValues,mapObject'), '(1)() -> ()[]'),
  same(functions('flatMap'), '(1)()[] -> ()[]'),
  same(functions('map,pluck'), '(0)[][1] -> ()[]'),
  same(
    functions(
      `${SELECTIONS},where,compact,uniq,unique,without,difference,differenceBy,differenceWith,uniqWith,sortedUniq,pull,pullAll,sampleSize,take,takeRight,drop,dropRight,tail,initial,slice,reverse,shuffle,values,toArray,keyBy,indexBy,flatten,flattenDeep,castArray`,
    ),
    '(0)[] -> ()[]',
  ),
  same(functions('flatten,flattenDeep'), '(0)[][] -> ()[]'),
  same(functions('castArray'), '(0) -> ()[]'),
  same(functions('concat'), '(*) -> ()[]'),
  same(functions('concat,union,unionBy,xor'), '(*)[] -> ()[]'),
  same(functions('chunk,groupBy,partition'), '(0)[] -> ()[][]'),
  same(functions(`first,head,last,nth,sample,${SEARCHES}`), '(0)[] -> ()'),
  same(
    functions('reduce,reduceRight'),
    '(0)[] -> (1)<1>',
    '(0){} -> (1)<2>',
    '(2) -> (1)<0>',
    '(1)() -> (1)<0>',
    '(1)() -> ()',
    '(2) -> ()',
  ),
  same(functions('keys,keysIn'), '(0){} -> ()[]'),
  same(functions('toPairs,pairs,entries'), '(0){} -> ()[].0', '(0)[] -> ()[].1'),
  same(functions('fromPairs'), '(0)[].1 -> ()[]'),
  same(functions('zipObject,object'), '(0)[] -> (){}', '(1)[] -> ()[]'),
  same(functions('zip'), '(0)[] -> ()[].0', '(1)[] -> ()[].1'),
  same(functions('mapKeys'), '(0)[] -> ()[]'),
);

const MERGES = 'assign,assignIn,extend,extendOwn,merge,mergeWith,defaults,defaultsDeep';

const objects = rows(
  same(functions('get,result'), '(0)[path 1] -> ()', '(2) -> ()'),
  same(functions('set'), '(2) -> (0)[path 1]'),
  same(functions(`${MERGES},set,identity,defaultTo`), '(0) -> ()'),
  same(functions('defaultTo'), '(1) -> ()'),
  copy(functions(MERGES), '(1..) -> (0)', '(1..) -> ()'),
  same(functions('clone,cloneDeep'), '(0) -> ()'),
  copy(functions('pick,pickBy,omit,omitBy'), '(0) -> ()'),
  same(functions('once,memoize,debounce,throttle'), '(0) -> ()'),
);

const strings = rows(
  derived(
    functions(
      'toString,trim,trimStart,trimEnd,toLower,toUpper,capitalize,upperFirst,lowerFirst,deburr,pad,padStart,padEnd,repeat,truncate',
    ),
    '(0) -> ()',
  ),
  derived(functions('split'), '(0) -> ()', 'part'),
  derived(functions('join'), '(0)[] -> ()', 'join'),
  derived(functions('unescape'), '(0) -> ()', 'decode'),
  sanitizer(functions('escapeRegExp'), 'regex'),
  escaper(functions('escape'), `<>"'`, 'html'),
  // A single word, such as `constructor`, comes out as it is.
  sanitizer(functions('camelCase,kebabCase,snakeCase'), ...kindsBut('key')),
  sanitizer(
    functions('toNumber,toInteger,toSafeInteger,parseInt,clamp,round,size,random,isEmpty,isEqual'),
  ),
);

const tests = rows(
  guard('has-prefix', functions('startsWith')),
  guard('has-own', functions('includes,contains,has')),
  guard('safe', functions('isNumber,isInteger,isSafeInteger,isFinite,isBoolean')),
);

export const lodash = rows(collections, objects, strings, tests);
