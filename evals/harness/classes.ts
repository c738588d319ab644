/** The weaknesses that count as a finding of each class of fix. */
export const CWES_BY_CLASS: Readonly<Record<string, readonly number[]>> = {
  authorization: [284, 285, 287, 306, 566, 639, 862, 863],
  'code-injection': [94, 95, 1336],
  'command-injection': [77, 78, 88],
  deserialization: [502],
  'mass-assignment': [915],
  'nosql-injection': [943],
  'open-redirect': [601],
  'path-traversal': [22, 23, 73],
  'prototype-pollution': [1321, 915],
  'sql-injection': [89],
  ssrf: [918],
  'template-injection': [94, 95, 1336],
  xss: [79, 116],
  xxe: [611],
};
