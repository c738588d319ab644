import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { MultiMap } from '../../../program/multi-map.js';
import type { OtherFiles } from '../../../program/other-files.js';
import type { Resolution } from '../../../resolve/resolution.js';
import { readActions, type Actions } from './actions.js';

export interface Template extends Actions {
  /** None for one that is written in the code. */
  path: string | undefined;
  text: string;
}

const EXTENSION = /\.(?:html?|tmpl|tpl|gohtml|gotmpl|svg)$/;
const MAX_CHAIN = 10;
const MAX_NAMESAKES = 3;

/** The templates of a repository, by each name that code may call them. */
export class TemplateSet {
  readonly all: Template[] = [];

  private readonly byName: MultiMap<string, Template> = new MultiMap();

  constructor(
    private readonly r: Resolution,
    files: OtherFiles,
  ) {
    for (const path of files.paths.filter((one) => EXTENSION.test(one))) {
      const text = files.read(path);
      const template = { ...readActions(text), path, text };
      if (template.outputs.length + template.includes.length === 0) continue;
      this.all.push(template);
      const parts = path.split('/');
      const endings = parts.map((_, at) => parts.slice(at).join('/'));
      const stems = endings.map((ending) => ending.replace(EXTENSION, ''));
      for (const name of new Set([...endings, ...stems, ...template.defines]))
        this.byName.add(name, template);
    }
  }

  /** Those that a call renders, with all that they include; none where the code does not say. */
  renderedBy(site: number): Template[] {
    const { program } = this.r;
    const named = program.arguments(site).flatMap((given) => this.namedBy(given));
    return this.withIncluded(named.length > 0 ? named : this.parsedInto(program.operand(site, 1)));
  }

  /** The same for those that a function names anywhere, as one does that fills a page field by field. */
  readonly namedIn = memoized((fn: number): Template[] => {
    const { program, bodies } = this.r;
    const given = [...bodies.of(fn)].flatMap((node) => {
      if (program.op(node) === Op.Store) return [program.operand(node, 1)];
      return program.isCall(node) ? program.arguments(node) : [];
    });
    // A single word may as well be the name of a parameter.
    const isPath = (node: number): boolean => /[./]/.test(this.r.constants.text(node) ?? '');
    return this.withIncluded(given.filter(isPath).flatMap((node) => this.namedBy(node)));
  });

  private withIncluded(templates: readonly Template[]): Template[] {
    const reached = new Set(templates);
    for (const { includes } of reached)
      for (const name of includes) for (const one of this.called(name)) reached.add(one);
    return [...reached];
  }

  private called(name: string): readonly Template[] {
    const found = this.byName.get(posix.normalize(name));
    return found.length <= MAX_NAMESAKES ? found : [];
  }

  private namedBy(node: number): readonly Template[] {
    const name = this.r.constants.text(node);
    return name === undefined ? [] : this.called(name);
  }

  /** As in `template.Must(template.New(name).Parse(text))`. */
  private parsedInto(node: number): readonly Template[] {
    const { program, constants } = this.r;
    for (let depth = 0; depth < MAX_CHAIN && node !== NONE; depth++) {
      const call = constants.definition(node);
      if (program.op(call) !== Op.Call) break;
      const name = program.spelling(call);
      const first = program.argument(call, 0);
      if (/^Parse(?:Files|FS)$/.test(name))
        return program.arguments(call).flatMap((given) => this.namedBy(given));
      const text = name === 'Parse' ? constants.text(first) : undefined;
      if (text !== undefined) return [{ ...readActions(text), path: undefined, text }];
      node = name === 'Must' ? first : program.operand(call, 1);
    }
    return [];
  }
}
