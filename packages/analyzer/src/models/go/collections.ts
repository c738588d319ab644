import { alias, copy, guard, inert, rows, same, sanitizer } from '../rows.js';

/** The lowering makes the first argument of its functions their receiver. */
const SLICES = '[slices|golang.org/x/exp/slices]';
const MAPS = '[maps|golang.org/x/exp/maps]';
const LO = '[github.com/samber/lo]';

const slices = rows(
  same(
    `${SLICES}.{Clone,Clip,Grow,Compact,CompactFunc,Delete,DeleteFunc,Insert,Concat,Collect,Sorted,SortedFunc,Values}`,
    'this[] -> ()[]',
  ),
  same(`${SLICES}.Insert`, '(1..) -> ()[]'),
  same(`${SLICES}.Concat`, '(*)[] -> ()[]'),
  same(`${SLICES}.Chunk`, 'this -> ()[]'),
  same(`${SLICES}.{Max,Min,MaxFunc,MinFunc}`, 'this[] -> ()'),
  same(`${SLICES}.{ContainsFunc,IndexFunc,DeleteFunc}`, 'this[] -> (0)<0>'),
  guard('has', `${SLICES}.Contains`),
  guard('position', `${SLICES}.Index`),
  guard('some', `${SLICES}.ContainsFunc`),
  sanitizer(`${SLICES}.{Sort,SortFunc,SortStableFunc,Reverse,Equal,BinarySearch}`),
  inert('[sort].*'),
  same('[cmp].Or', '(*) -> ()'),
);

const maps = rows(
  copy(`${MAPS}.Clone`, '(0) -> ()'),
  copy(`${MAPS}.Copy`, '(1) -> (0)'),
  same(`${MAPS}.Keys`, '(0){} -> ()[]'),
  same(`${MAPS}.Values`, '(0)[] -> ()[]'),
);

const shared = rows(
  alias('SyncMap', '[sync].Map()'),
  same('#SyncMap.{Store,LoadOrStore,Swap}', '(1) -> this[0]'),
  same('#SyncMap.{Load,LoadOrStore,LoadAndDelete,Swap}', 'this[0] -> ()'),
  same('#SyncMap.Range', 'this[] -> (0)<1>'),
  guard('has', '#SyncMap.{Load,LoadAndDelete}'),
  sanitizer('#SyncMap.{Delete,Clear}'),
  alias('Atomic', '[sync/atomic].{Value,Pointer}()'),
  same('#Atomic.{Store,Swap}', '(0) -> this.$held'),
  same('#Atomic.{Load,Swap}', 'this.$held -> ()'),
  same('[sync].{OnceFunc,OnceValue,OnceValues}', '(0) -> ()'),
  // What is taken from a pool is emptied before its next use.
  sanitizer('[sync].Pool().{Get,Put}'),
  same('[golang.org/x/sync/singleflight].Group().Do', '(1)() -> ()'),
  inert(
    '[sync].{Once,WaitGroup,Mutex,RWMutex}().*',
    '[golang.org/x/sync/errgroup].{Group,WithContext}().*',
  ),
);

const lo = rows(
  same(`${LO}.{ToPtr,FromPtr,FromPtrOr,EmptyableToPtr,Must,Must1}`, '(0) -> ()'),
  same(`${LO}.{Ternary,FromPtrOr}`, '(1..) -> ()'),
  same(`${LO}.{Coalesce,CoalesceOrEmpty}`, '(*) -> ()'),
  same(
    `${LO}.{Map,FilterMap,FlatMap,ForEach,Filter,Reject,Find,UniqBy,KeyBy,GroupBy,ContainsBy,SomeBy,EveryBy}`,
    '(0)[] -> (1)<0>',
  ),
  same(`${LO}.{Map,FilterMap}`, '(1)() -> ()[]'),
  same(`${LO}.FlatMap`, '(1)()[] -> ()[]'),
  same(
    `${LO}.{Filter,Reject,Uniq,UniqBy,Compact,Without,Reverse,Slice,KeyBy,Values,ToAnySlice}`,
    '(0)[] -> ()[]',
  ),
  same(`${LO}.{Chunk,GroupBy}`, '(0) -> ()[]'),
  same(`${LO}.{Find,First,FirstOr,FirstOrEmpty,Last}`, '(0)[] -> ()'),
  same(`${LO}.Keys`, '(0){} -> ()[]'),
  guard('has-own', `${LO}.{Contains,HasKey}`),
);

export const collections = rows(slices, maps, shared, lo);
