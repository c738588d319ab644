/** The kinds of evidence behind a finding, each with its confidence from 0 to 100. */
export const TIERS = {
  /** The code alone shows the fault, whatever its input. */
  shown: 95,
  /** Remote input reaches the fault, and every step is resolved. */
  traced: 85,
  /** The input is a package's parameter or stored data, or a call was matched by its name. */
  inferred: 70,
  stored: 70,
  parameter: 70,
  /** The code has a faulty shape, and no input was traced to it. */
  structural: 60,
} as const;
