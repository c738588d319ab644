/** The position of the result that a member's name stands for, or 0 for any other name. */
export function positionOfResult(name: string): number {
  return name.length === 2 && name.startsWith('$') ? Number(name.charAt(1)) || 0 : 0;
}
