/** How many syntax nodes may enclose one another. */
export const MAX_NESTING = 300;
/** A link of a flat-looking chain (`a + b`, `.c`, `()`, `else if`) is this much cheaper than a level. */
export const LINKS_PER_LEVEL = 5;
