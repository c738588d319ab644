/** The kinds of evidence behind a finding, each with its confidence from 0 to 100. */
export const TIERS = {
  /** The code alone shows the fault, whatever its input. */
  shown: 95,
  /** Remote input reaches the fault, and every step is resolved. */
  traced: 85,
  /** Remote input reaches it through a call that was matched by its name. */
  inferred: 70,
  /** The input is stored, or is what a server sends to a page. */
  stored: 70,
  /** The input is a published package's parameter, or text that it reads from the page. */
  parameter: 70,
  /** The code has a faulty shape, and no input was traced to it. */
  structural: 60,
} as const;
