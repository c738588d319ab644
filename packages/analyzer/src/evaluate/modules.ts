import { posix } from 'node:path';
import { Op } from '@bug-hunter/code-index/internal';
import { groupBy, memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../program/multi-map.js';
import type { LinkedModule } from '../program/program.js';
import type { Machine } from './machine.js';
import { isNull, type Value } from './values.js';

const UTILITIES = /(?<=(?:^|\/)server\/)utils\/.*/;

const stemOf = (path: string): string => path.replace(/(?:\/(?:index|__init__))?\.\w+$/, '');

/** Finds the modules that code names by a text which it has put together. */
export class Modules {
  private readonly byName = memoized(() =>
    groupBy(this.m.program.modules, ({ path }) => posix.basename(stemOf(path))),
  );

  private shared: MultiMap<string, LinkedModule> | undefined;

  constructor(private readonly m: Machine) {}

  /** By a path from the root. */
  at(path: string): Value | undefined {
    const stem = posix.normalize(path).replace(/^\/|(?:\/index)?(?:\.[cm]?[jt]sx?)?$/g, '');
    const found = this.endingIn(stem).find((module) => stemOf(module.path) === stem);
    return found && this.m.exportsOf(found.base);
  }

  /** By a dotted name. Of several, the nearest to the node that asks. */
  named(name: string, from: number): Value | undefined {
    const tail = name.replaceAll('.', '/');
    const own = from < 0 ? [] : this.m.program.moduleOf(from).path.split('/');
    const shared = (path: string): number =>
      path.split('/').findIndex((part, at) => part !== own[at]);
    const [found] = this.endingIn(tail).sort(
      (a, b) => shared(b.path) - shared(a.path) || a.path.length - b.path.length,
    );
    return found && this.m.exportsOf(found.base);
  }

  /** Nitro makes each export of `server/utils` a global of the server around it. */
  autoImported(name: string, from: number): Value | undefined {
    const { program } = this.m;
    if (!this.shared) {
      this.shared = new MultiMap();
      for (const module of program.modules.filter(({ path }) => UTILITIES.test(path)))
        for (const at of this.m.r.bodies.of(module.base))
          if (program.op(at) === Op.Define) this.shared.add(program.text(at), module);
    }
    const found = this.shared
      .get(name)
      .find(({ path }) => program.moduleOf(from).path.startsWith(path.replace(UTILITIES, '')));
    const value = found && this.m.member(this.m.exportsOf(found.base), name);
    return isNull(value) ? undefined : value;
  }

  /** The paths of the modules below a folder, from there. */
  below(path: string): string[] {
    const folder = `${posix.normalize(path).replace(/^\/|\/$/g, '')}/`.replace(/^\.?\//, '');
    const { modules } = this.m.program;
    this.m.spend(modules.length >> 4);
    return modules.flatMap((module) =>
      module.path.startsWith(folder) ? [module.path.slice(folder.length)] : [],
    );
  }

  private endingIn(tail: string): LinkedModule[] {
    const all = this.byName().get(posix.basename(tail)) ?? [];
    this.m.spend(all.length);
    return all.filter(({ path }) => `/${stemOf(path)}`.endsWith(`/${tail}`));
  }
}

/** The value that a dotted name stands for, in the repository or in a library. */
export function valueNamed(m: Machine, name: string, from: number): Value {
  const parts = name.split(/[.:]/);
  for (let count = parts.length - 1; count > 0; count--) {
    const module = m.modules.named(parts.slice(0, count).join('.'), from);
    const value = module && parts.slice(count).reduce((base, part) => m.member(base, part), module);
    if (value) return value;
  }
  return parts
    .slice(1)
    .reduce<Value>((base, part) => m.member(base, part), m.libraries.module(parts[0] ?? ''));
}
