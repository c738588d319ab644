import { posix } from 'node:path';
import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { comparisons } from '../../program/structure.js';
import { waysTo } from '../../resolve/conventions.js';
import type { RuleContext } from '../../rule-context.js';
import type { Setting } from '../shared/deployment.js';
import { nameOf } from '../shared/names.js';

const LICENCE = /(?:^|\/)(?:licen[cs]e|copying)(?:\.\w+)?$/i;
const OPEN_SOURCE =
  /General Public License|Permission is hereby granted|Apache License|Mozilla Public|Redistribution and use|public domain|Permission to use/i;
const OTHER_HOST = /^https?:\/\/(?!localhost|127\.|0\.0\.0\.0)[\w-]+\.\w/;
const NAMES_CLIENT = /^client_?id$/i;
const COMPARES = /^(?:compare_digest|constant_time_compare)$/;

/** Tells the keys by which every copy of an open-source program names itself to another service. */
export class ClientKeys {
  /** The folders with an open-source licence. */
  private open: ReadonlySet<string> | undefined;
  private compared: ReadonlySet<string> | undefined;
  /** The modules that name another host. */
  private calling: ReadonlySet<number> | undefined;

  constructor(private readonly cx: RuleContext) {}

  has({ node, name }: Setting): boolean {
    const { r, files } = this.cx;
    const { program, uses } = r;
    this.open ??= new Set(
      files.paths
        .filter((path) => LICENCE.test(path) && OPEN_SOURCE.test(files.read(path)))
        .map((path) => posix.dirname(path)),
    );
    if (!waysTo(program.moduleOf(node).path).some((folder) => this.open?.has(folder))) return false;
    // A key that the program compares with anything opens the program itself.
    if ((this.compared ??= comparedNames(program)).has(name)) return false;
    this.calling ??= new Set(
      program
        .nodes(Op.String)
        .filter((at) => OTHER_HOST.test(program.text(at)))
        .map((at) => program.moduleOf(at).base),
    );
    return (
      this.calling.has(program.moduleOf(node).base) ||
      uses.of(program.operand(node, 0)).some((at) => NAMES_CLIENT.test(program.text(at)))
    );
  }
}

function comparedNames(program: Program): Set<string> {
  const sides = comparisons(program).filter(({ other }) => program.op(other) !== Op.String);
  const calls = program.nodes(Op.Call).filter((call) => COMPARES.test(program.spelling(call)));
  const values = [
    ...sides.map(({ one }) => one),
    ...calls.flatMap((call) => program.arguments(call)),
  ];
  return new Set(values.map((value) => nameOf(program, value)));
}
