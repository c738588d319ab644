import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { nodesIn } from '../program/structure.js';
import type { Resolution } from '../resolve/resolution.js';

/** Runners of tests, and the makers of their data. */
const TEST_LIBRARY =
  /^(?:pytest|pytest_factoryboy|polyfactory|model_bakery|django\.test|fishery|rosie|factory-girl|factory\.ts|vitest|@jest\/globals|node:test|supertest|sinon|@playwright\/test|@testing-library\/[\w-]+|testing|github\.com\/(?:stretchr\/testify|onsi|golang\/mock)\/.+|go\.uber\.org\/mock\/gomock)$/;

/** An application's own `factory` has the same name as factory_boy. */
function isTestLibrary(program: Program, imported: number): boolean {
  const name = program.text(imported);
  if (name !== 'factory') return TEST_LIBRARY.test(name);
  return nodesIn(program, program.owner(imported)).some(
    (node) => program.op(node) === Op.Member && /^(?:\w*Model)?Factory$/.test(program.text(node)),
  );
}

/** The modules that load a library for tests, and that no code which takes requests imports. */
export function findTestSupport({ program, entrances, imports }: Resolution): Set<number> {
  const support = new Set<number>();
  for (const node of program.nodes(Op.Import)) {
    const target = program.importTarget(node);
    const isOwn = target !== NONE && target !== program.operand(node, 0);
    const isAtTop = program.owner(program.owner(node)) === NONE;
    if (!isOwn && isAtTop && isTestLibrary(program, node)) support.add(program.moduleOf(node).base);
  }
  if (support.size === 0) return support;
  const serving = entrances.all
    .flatMap(({ site, handler }) => [site, handler])
    .filter((node) => node !== NONE)
    .map((node) => program.moduleOf(node));
  for (const { base } of imports.closure(serving)) support.delete(base);
  return support;
}
