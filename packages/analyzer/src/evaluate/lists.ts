import { Reach } from './frame.js';
import type { Machine } from './machine.js';
import { concatenate, contains, equals, not, some, truthOf, verdict } from './operators.js';
import {
  MAX_ITEMS,
  NEVER,
  NULL,
  either,
  flatten,
  isLacking,
  markAmong,
  scalar,
  unknown,
  type Native,
  type Thing,
  type Value,
} from './values.js';

const index = (value: Value | undefined): number | undefined =>
  value?.is === 'scalar' && typeof value.value === 'number' ? value.value : undefined;

/** The methods of lists and sets, in both languages. */
export function listMethod(m: Machine, list: Thing, name: string): Native | undefined {
  const items = list.items ?? [];
  const like = (values: readonly Value[], isPartial = list.isPartial): Thing =>
    m.list(values).partial(isPartial);
  const each = (callback: Value = NULL): Value[] =>
    [...items]
      .map((item, at) => m.apply(callback, [item, scalar(at), list]))
      .map((result) => (result === NEVER ? unknown() : result));
  const underSetting = (item: Value): Value =>
    m.reach === Reach.Unlikely && item.is === 'scalar' ? scalar(item.value, 'setting') : item;
  const change = (added: Thing, at: number): Value => {
    if (items.length > MAX_ITEMS) list.isPartial = true;
    else if (list.epoch === m.epoch) {
      items.splice(at, 0, ...(added.items ?? []).map(underSetting));
      list.isPartial ||= added.isPartial;
    }
    return list;
  };
  switch (name) {
    case 'push':
    case 'append':
    case 'add':
    case 'unshift':
      return ({ values, isPartial = false }) =>
        change(like(values, isPartial), name === 'unshift' ? 0 : items.length);
    case 'extend':
    case 'update':
      return ({ values }) => change(m.spread(values), items.length);
    case 'insert':
      return ({ values }) => change(m.list(values.slice(1)), index(values[0]) ?? 0);
    case 'pop':
    case 'shift':
      return () => {
        const at = name === 'pop' ? -1 : 0;
        const item = list.epoch === m.epoch ? items.splice(at, 1)[0] : items.at(at);
        return item ?? (list.isPartial ? unknown() : NULL);
      };
    case 'at':
      return ({ values: [at] }) =>
        (index(at) === undefined ? undefined : items.at(index(at) ?? 0)) ?? unknown();
    case 'concat':
      return ({ values }) =>
        m.spread([list, ...values].map((value) => (value.is === 'list' ? value : m.list([value]))));
    case 'slice':
      return ({ values }) =>
        values.every((at) => index(at) !== undefined)
          ? like(items.slice(index(values[0]), index(values[1])))
          : like(items, true);
    case '__getslice__':
      return () => like(items, true);
    case 'flat':
      return () => like(flatten(list));
    case 'sort':
    case 'toSorted':
    case 'copy':
    case 'values':
      return () => like(items);
    case 'reverse':
    case 'toReversed':
      return () => like(items.toReversed());
    case 'join':
      return ({ values: [glue = scalar(',')] }) =>
        list.isPartial
          ? unknown()
          : concatenate(m, [
              scalar(''),
              ...items.flatMap((item, at) => (at === 0 ? [item] : [glue, item])),
            ]);
    case 'includes':
    case 'has':
      return ({ values: [member = NULL] }) => contains(m, list, member);
    case 'indexOf':
      return ({ values: [member = NULL] }) => {
        const found = items.map((item) => equals(item, member));
        const isKnown = some(found, list.isPartial && !isLacking(member)) !== undefined;
        return isKnown
          ? scalar(found.indexOf(true), member.is === 'scalar' ? member.mark : undefined)
          : unknown();
      };
    case 'forEach':
    case 'map':
    case 'flatMap':
      return ({ values: [callback] }) => {
        const results = like(each(callback));
        if (list.isPartial && callback) m.apply(callback, [], { isPartial: true });
        return name === 'flatMap' ? like(flatten(results)) : results;
      };
    case 'filter':
    case 'find':
      return ({ values: [callback] }) => {
        const results = each(callback);
        const truths = results.map((result) => truthOf(m, result));
        const kept = items.filter((_, at) => truths[at] !== false);
        if (name === 'filter') return like(kept);
        const isFound = some(truths, list.isPartial);
        if (isFound === false)
          return results.find(isLacking) ? scalar(false, markAmong(results)) : NULL;
        return isFound
          ? either(items.slice(0, truths.indexOf(true) + 1).filter((item) => kept.includes(item)))
          : unknown();
      };
    case 'some':
    case 'every':
      return ({ values: [callback] }) => quantify(m, like(each(callback)), name === 'every');
    case 'reduce':
      return ({ values: [callback = NULL, start] }) =>
        items
          .slice(start ? 0 : 1)
          .reduce((sum, item) => m.apply(callback, [sum, item]), start ?? items[0] ?? NULL);
    default:
      return undefined;
  }
}

/** Whether all of the items are true, or any. */
export function quantify(m: Machine, { items = [], isPartial }: Thing, isAll: boolean): Value {
  const truths = items.map((item) => truthOf(m, item));
  // What a caller lacks for the known items, the caller lacks for the others.
  const isOpen = isPartial && !(items.length > 0 && items.every(isLacking));
  const found = isAll ? not(some(truths.map(not), isOpen)) : some(truths, isOpen);
  return verdict(found, unknown(markAmong(items)));
}
