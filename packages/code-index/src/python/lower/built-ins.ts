/** The built-in functions that models describe. A star import is taken not to hide them. */
export const BUILT_INS: ReadonlySet<string> = new Set(
  `__import__ abs all any bool bytearray bytes compile dict enumerate eval exec filter float format
   frozenset getattr hash int isinstance iter len list map max min next open print range repr
   reversed round set setattr sorted str sum super tuple type zip`.split(/\s+/),
);
