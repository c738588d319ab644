import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';

/** Runners of tests, and the makers of their data. */
const TEST_LIBRARY =
  /^(?:factory|pytest|pytest_factoryboy|polyfactory|model_bakery|django\.test|fishery|rosie|factory-girl|factory\.ts|vitest|@jest\/globals|node:test|supertest|sinon|@playwright\/test|@testing-library\/[\w-]+)$/;

/** The modules that load a library for tests, and that no code which takes requests imports. */
export function findTestSupport({ program, entrances }: Resolution): Set<number> {
  const support = new Set<number>();
  const imported = new MultiMap<number, number>();
  for (const node of program.nodes(Op.Import)) {
    const target = program.importTarget(node);
    const isOwn = target !== NONE && target !== program.operand(node, 0);
    const isAtTop = program.owner(program.owner(node)) === NONE;
    if (isOwn) imported.add(program.moduleOf(node).base, program.moduleOf(target).base);
    else if (isAtTop && TEST_LIBRARY.test(program.text(node)))
      support.add(program.moduleOf(node).base);
  }
  if (support.size === 0) return support;
  const served = new Set(
    entrances.all
      .flatMap(({ site, handler }) => [site, handler])
      .filter((node) => node !== NONE)
      .map((node) => program.moduleOf(node).base),
  );
  for (const module of served) {
    support.delete(module);
    for (const next of imported.get(module)) served.add(next);
  }
  return support;
}
