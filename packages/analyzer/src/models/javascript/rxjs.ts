import { alias, rows, same } from '../rows.js';
import type { ModelRow } from '../schema.js';

// An observable stands for its values, and an operator for its callback.
const MAPS = 'map|switchMap|mergeMap|concatMap|exhaustMap';
const READS = `${MAPS}|tap|filter|first|takeWhile|skipWhile`;
/** What comes out of these is not what went in. Any other operator passes its values on. */
const REPLACES = `${MAPS}|mapTo|switchMapTo|pluck|scan|reduce|count|every|isEmpty|ignoreElements`;
/** A `pipe` that starts with none of these may be a stream's. */
const IS_RX = `?(0=${READS}|take|takeUntil|takeUntilDestroyed|skip|startWith|debounceTime|throttleTime|delay|distinctUntilChanged|catchError|retry|timeout|finalize|share|shareReplay)`;
const POSITIONS = [0, 1, 2, 3, 4, 5];

const keptBetween = (first: number, end: number): string =>
  POSITIONS.slice(first, end)
    .map((at) => `?(!${at}=${REPLACES})`)
    .join('');

/** The values at `from` reach each operator from `first` on, and the result, until one replaces them. */
function piped(selector: string, from: string, first: number): ModelRow[] {
  return [
    ...POSITIONS.slice(first).flatMap((at) =>
      same(`${selector}${keptBetween(first, at)}?(${at}=${READS})`, `${from} -> (${at})<0>`),
    ),
    ...same(`${selector}${IS_RX}${keptBetween(first, POSITIONS.length)}`, `${from} -> ()`),
  ];
}

const operators = rows(
  same(`[rxjs|rxjs/operators].{${READS.replaceAll('|', ',')}}`, '(0) -> ()'),
  piped('*.pipe', 'this', 0),
  POSITIONS.flatMap((at) => piped(`*.pipe?(${at}=${MAPS})`, `(${at})()`, at + 1)),
);

const observables = rows(
  alias(
    'Observable',
    '[rxjs].{of,from,Observable}()',
    `*.pipe${IS_RX}()`,
    '#Subject.asObservable()',
  ),
  same('[rxjs].of', '(*) -> ()'),
  same('[rxjs].from', '(0) -> ()', '(0)[] -> ()'),
  same('[rxjs].{firstValueFrom,lastValueFrom}', '(0) -> ()'),
  same('#Observable.subscribe', 'this -> (0)<0>'),
  same('#Observable.toPromise', 'this -> ()'),
);

const subjects = rows(
  alias('Subject', '[rxjs].{Subject,BehaviorSubject,ReplaySubject}()'),
  // With a flow into it, each subject is an object of its own.
  same('[rxjs].{Subject,ReplaySubject}', '(0) -> ().size'),
  same('[rxjs].BehaviorSubject', '(0) -> ().value'),
  same('#Subject.next', '(0) -> this.value'),
  same('#Subject.{getValue,asObservable}', 'this.value -> ()'),
  same('#Subject.subscribe', 'this.value -> (0)<0>'),
  piped('#Subject.pipe', 'this.value', 0),
);

export const rxjs = rows(operators, observables, subjects);
