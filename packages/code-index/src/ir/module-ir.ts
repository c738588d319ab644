/**
 * The operations of the IR. A file is a graph of values in SSA form: each node names the nodes that
 * it is computed from, so a variable's history is an edge and no statement list is needed.
 * It is an enum so that the bundle holds numbers, and a `switch` over them is one jump.
 */
export enum Op {
  /** A value that the lowering cannot describe. */
  Unknown = 0,
  /** `name` is the text. */
  String = 1,
  Number = 2,
  /** `name` is `true`, `false` or `null`. */
  Literal = 3,
  /** `name` is `/source/flags`. */
  Regex = 4,
  /** `[this, arguments, ...parameters]`; `name` is its symbol. Node 0 is the file's own body. */
  Function = 5,
  This = 6,
  Parameter = 7,
  /** The list of the arguments from its position on. */
  Rest = 8,
  /** `[value, ...later]`: a call gives the first, and has the others as members (`laterResult`). */
  Return = 9,
  Global = 10,
  /** `name` is the specifier. With `[fallback]`, it is that value unless it names a file. */
  Import = 11,
  /** `[...candidates]`: one of its operands. A use of a variable has the variable's `name`. */
  Read = 12,
  /** `[base]` */
  Member = 13,
  /** `[base, key]`; without a key, any element. With a `name`, any field whose name starts so. */
  Index = 14,
  /** `[base]`: any of its keys. */
  Key = 15,
  /** `[base, value]`: an assignment to a field. */
  Store = 16,
  /** `[base, value]`: a field that a literal, a class or a module is born with. */
  Define = 17,
  /** `[base, value, key]` */
  StoreIndex = 18,
  /** `[target, source]`: the target gains the source's fields. */
  Copy = 19,
  /** `[heir, ancestor]`: the heir falls back on the ancestor's fields. */
  Inherit = 20,
  /** `[...defines]`, for the keywords of a call and for a module whose names are all known. */
  Object = 21,
  /** `[...elements]` */
  Array = 22,
  /** `[list]`, among arguments or elements. */
  Spread = 23,
  /** `[callee, receiver, ...arguments]`, and last an object that is flagged `Keywords`, if any. */
  Call = 24,
  /** `[callee, NONE, ...arguments]` */
  New = 25,
  /** `[...parts]` */
  Concat = 26,
  /** `[...operands]`; `name` is an `Operator`. */
  Operator = 27,
  /** `[value, type]`: the value is what calling or instantiating the type gives. */
  Annotate = 28,
  /** `[condition]`; `flag` is a `Branch`. Its own `guard` continues the chain of what is known. */
  Guard = 29,
  /**
   * `[...guards]`: one of these chains holds, each down to this node's own `guard`. It is flagged
   * `Completed` when they are both sides of one test, and only a call in them may have thrown.
   */
  Either = 30,
  /** `[package]`: any module in the folder of an imported package. */
  Submodule = 31,
  /** `[value]`: a way out of the function that gives no result. */
  Throw = 32,
  /**
   * Without operands it opens a loop. `[opening, ...guards]` closes that, and the loop goes round
   * again where one of the guards holds.
   */
  Region = 33,
  /** A type that is more than a name; `flag` is its `Form`. Any other node names a class or an import. */
  Type = 34,
  /** `[value, type]`: the value is declared to be of the type. */
  Declare = 35,
}

export const Form = {
  /** `[...types]`: any of them. An interface or an alias has its `name`. */
  Union: 0,
  /** The same, and its file exports it as `name`. */
  Exported: 1,
  /** `[...types]`: it has a field `name` of these types. `[]` is any element, `()` what a call gives. */
  Field: 2,
  /** `[type]`: the field `name` of the type. */
  Part: 3,
  /** `[value]`: whatever the value is. */
  Like: 4,
  /** `[generic, ...arguments]` */
  Applied: 5,
  /** `[...bounds]`: the argument at the position `name`. */
  Parameter: 6,
  /** A `Field` that holds a function, and that no value of the type lacks. */
  Method: 7,
} as const;
export type Form = (typeof Form)[keyof typeof Form];

export type Operator =
  | 'and'
  | 'or'
  | 'not'
  | '=='
  | '!='
  | '<'
  | '<='
  | '>'
  | '>='
  | 'in'
  | 'typeof'
  | 'instanceof'
  /** `[value, type]`: the value is there, and is of the type. */
  | 'is'
  | 'delete'
  | 'complement'
  | 'arithmetic';

/**
 * What a guard knows about its condition. `Completed` is a call that returned without throwing. Of
 * the `Completed` guards on one `Unknown`, the first opens a `try` and each other a `catch`.
 */
export const Branch = { False: 0, True: 1, Completed: 2 } as const;
export type Branch = (typeof Branch)[keyof typeof Branch];

export const Flag = {
  /** On a function: its class keeps it to itself. */
  Private: 1,
  /** On a parameter, or the `Define` of a field: it is declared as a number or a boolean. */
  Scalar: 1,
  /** On a parameter, or the `Unknown` that a field is declared with: it is a list or a map. */
  Container: 64,
  /** On a function: calling it gives a promise. */
  Async: 2,
  /** On a function: a plain call of it makes an instance. */
  Constructor: 4,
  /** On a function: it is a struct type, an interface, or any other named type. Its call converts. */
  Structure: 8,
  Interface: 16,
  Defined: 32,
  /** On an object or an array: it stands for any value of a declared type, and no run makes it. */
  StandIn: 4,
  /** On an object: it is the zero value of a named type, which need be no struct. */
  Zero: 8,
  /** On an object: it is what a pointer to a variable or a field writes into. */
  Cell: 16,
  /** On an `Annotate`: the object is made as one of the type. */
  Makes: 1,
  /** On a `Define`: the fields and methods of its value are its holder's too. */
  Embedded: 2,
  /** On a `Define`: its name is a position among the fields of its object's type. */
  Positional: 4,
  /** On the `Region` that opens a loop: its first guard is a test of a counter. */
  Counted: 1,
  /** On a `Copy`: the target becomes the source, even if that is a text. */
  Whole: 1,
  /** On an object: it holds the named arguments of a call. On a parameter: it takes that object. */
  Keywords: 2,
  /** On a call: its result is thrown away, and it is not awaited. */
  Discarded: 1,
  /** On a call that is not awaited: its result is used as a truth value or a number. */
  Tested: 4,
  /** On a call that is returned from a `try`: nothing else there can reach the `catch`. */
  OutlivesCatch: 8,
  /** The same, but the `catch` also serves other code. */
  OutlivesSharedCatch: 16,
  /** On a call that is returned from a `try`: the `finally` frees something that it uses. */
  OutlivesFinally: 32,
  /** On a call: a loop goes on for as long as it gives true. */
  Repeated: 64,
  /** On a call: it stands for the use of a getter or a setter. */
  Accessor: 2,
  /** On a call: the callee decorates its one argument. */
  Decorates: 128,
  /** On a choice of two values: the second is the default, for when the first is absent. */
  Default: 1,
  /** On a string: it is one character, as a value of another type than a text. */
  Rune: 1,
  /** On an array: it is a tuple. */
  Tuple: 1,
  /** On arithmetic: it takes its second operand from its first. */
  Subtracts: 1,
  /** On arithmetic: it is `&`. */
  Intersects: 2,
  /** On arithmetic: it is `*`, `/` or `%`. */
  Multiplies: 4,
  Divides: 8,
  Remainder: 16,
  /** On a read: its variable may hold a value that the graph does not show, as after an exception. */
  Varies: 16,
} as const;

/** The flag of each arithmetic operator that has one. */
export const ARITHMETIC: Readonly<Record<string, number>> = {
  '-': Flag.Subtracts,
  '*': Flag.Multiplies,
  '/': Flag.Divides,
  '%': Flag.Remainder,
};

/** The member of a call that stands for its second result, its third, and so on. */
export function laterResult(position: number): string {
  return `$${position}`;
}

/** An absent operand, name or guard. */
export const NONE = -1;

/** A mistake that shows in the syntax of one file. */
export interface Fault {
  /** The id of its rule. */
  kind: string;
  /** A node that only gives its place and its function. */
  node: number;
  claim: string;
  trigger: string;
  /** The parameter that a caller must leave out for the fault to show. */
  omitted?: string;
}

/** One file's nodes, a column per property, so that it crosses threads as a few flat buffers. */
export interface ModuleIr {
  language: string;
  op: Uint8Array;
  flag: Uint8Array;
  /** An index into `strings`. */
  name: Int32Array;
  /** UTF-16 offsets into the decoded text. */
  start: Int32Array;
  end: Int32Array;
  /** The enclosing function. */
  owner: Int32Array;
  /** The innermost guard that dominates the node. */
  guard: Int32Array;
  /** Node `n` has `operands[firstOperand[n]]` up to `operands[firstOperand[n + 1]]`. */
  firstOperand: Int32Array;
  operands: Int32Array;
  strings: string[];
  /** What importing this file gives. */
  exports: number;
  /** The files of a folder that name the same package share their `exports`, and need not import them. */
  package?: string;
  specifiers: string[];
  faults: Fault[];
}
