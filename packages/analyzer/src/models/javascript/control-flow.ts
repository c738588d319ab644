import { alias, rows, same } from '../rows.js';

const variants = (names: string): string => names.replace(/\w+/g, '$&,$&Series');
const limited = (names: string): string => names.replace(/\w+/g, '$&Limit');
const ITERATORS = 'each,forEach,eachOf,forEachOf,map,filter,reject,detect,some,every,concat';
const ASYNC = '[async|neo-async]';

const callbacks = rows(
  same(`${ASYNC}.{${variants(ITERATORS)}}`, '(0)[] -> (1)<0>'),
  same(`${ASYNC}.{${limited(ITERATORS)}}`, '(0)[] -> (2)<0>'),
  same(`${ASYNC}.{${variants('eachOf,forEachOf')}}`, '(0){} -> (1)<1>'),
  same(`${ASYNC}.{map,mapSeries}`, '(1)() -> ()[]'),
  same(`${ASYNC}.mapLimit`, '(2)() -> ()[]'),
  same(`${ASYNC}.reduce`, '(0)[] -> (2)<1>', '(1) -> (2)<0>'),
);

const promises = rows(
  alias('Bluebird', '[bluebird]'),
  same('#Bluebird', '(0)<0>(0) -> ()'),
  same('#Bluebird.{resolve,all,props,promisify,promisifyAll,method}', '(0) -> ()'),
  same('#Bluebird.try', '(0)() -> ()'),
  same('#Bluebird.{map,mapSeries,each,filter}', '(0)[] -> (1)<0>'),
  same('#Bluebird.{map,mapSeries}', '(1)() -> ()[]'),
  same('#Bluebird.{each,filter}', '(0)[] -> ()[]'),
  same('[q]', '(0) -> ()'),
  same('[q].{resolve,when,all,denodeify,nfbind,nbind}', '(0) -> ()'),
  same('[q].{Promise,promise}', '(0)<0>(0) -> ()'),
  same('[q].{fcall,try}', '(1) -> (0)<0>', '(0)() -> ()'),
  same('[p-map]', '(0)[] -> (1)<0>', '(1)() -> ()[]'),
  same('[p-retry]', '(0)() -> ()'),
  same('[p-limit]()', '(0)() -> ()'),
);

const wrappers = rows(
  same('[pify|thenify|thenify-all|es6-promisify|util.promisify|util-promisifyall]', '(0) -> ()'),
  same('[es6-promisify].promisify', '(0) -> ()'),
  same('[universalify].{fromCallback,fromPromise}', '(0) -> ()'),
  same('[once|onetime|memoizee|mem|p-memoize|debounce]', '(0) -> ()'),
  same('[react].cache', '(0) -> ()'),
  same('[next/cache].unstable_cache', '(0) -> ()'),
);

export const controlFlow = rows(callbacks, promises, wrappers);
