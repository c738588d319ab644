import type { Program } from './program.js';

/** The calls that decorate a parameter or a field's value, as in `@Query('name') name`. */
export function decoratorsOf(program: Program, value: number): number[] {
  return program.annotationsOf(value).filter((at) => program.isCall(at));
}
