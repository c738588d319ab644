import { remember } from '@bug-hunter/contracts/internal';
import {
  FILLING,
  isOwnFile,
  parseFlow,
  parsePosition,
  parseSelector,
  type Arguments,
  type Condition,
  type Position,
  type Selector,
  type SelectorStep,
} from './selector.js';
import type { ModelRow, RowOf } from './schema.js';

export interface Flow extends Pick<
  RowOf<'flow'>,
  'mode' | 'effect' | 'list' | 'cleans' | 'removes'
> {
  from: Position;
  to: Position;
}

const MAJOR_VERSION = /(?<=^[^/]+\.[^/]+\/.+)[/.]v\d+(?=\/|$)/;

/** Go puts a module's major version in its path. */
export function withoutVersion(specifier: string): string {
  return specifier.replace(MAJOR_VERSION, '');
}

/** The values that one selector names, with what the models say about them. */
export class ApiNode {
  readonly members: Map<string, ApiNode> = new Map();
  readonly arguments: Map<string, { arguments: Arguments; node: ApiNode }> = new Map();
  readonly conditions: Map<string, { condition: Condition; node: ApiNode }> = new Map();
  readonly parameters: Map<string, { arguments: Arguments; node: ApiNode }> = new Map();
  result: ApiNode | undefined;
  assigned: ApiNode | undefined;

  /** The rows whose selector ends here. */
  readonly rows: ModelRow[] = [];
  readonly aliases: ApiNode[] = [];
  readonly flows: Flow[] = [];
  readonly sinks: RowOf<'sink'>[] = [];
  readonly marks: RowOf<'mark'>['mark'][] = [];
  readonly stores: RowOf<'read' | 'write'>[] = [];
  source: RowOf<'source'> | undefined;
  guard: RowOf<'guard'> | undefined;
  access: RowOf<'access'>['means'] | undefined;
  /** A model says all that flows through a call of it, which may be nothing. */
  described: boolean = false;

  constructor(
    /** Negative, so that it shares a set with the nodes that allocate values. */
    readonly token: number,
    /** It is known only by a method's name, so the repository's own definition outranks it. */
    readonly byName: boolean,
    /** Its selector starts at a file of the repository, whose code says all that the rows do not. */
    readonly isOwn: boolean,
  ) {}

  /** What a value is when it is declared to be of this class: as if made with no options. */
  get instance(): ApiNode | undefined {
    const plain = [...this.conditions.values()].filter(({ condition }) => condition.negated);
    return this.result ?? plain.map(({ node }) => node.instance).find(Boolean);
  }

  /** It matches by name and says nothing of a call's arguments, so it stands in no guess's way. */
  get isAside(): boolean {
    const isSilent = !this.described && !this.result?.source && !this.source;
    return this.byName && isSilent && this.arguments.size + this.conditions.size === 0;
  }
}

/** All selectors of one language as a tree from each root. */
export class ApiGraph {
  private readonly nodes: ApiNode[] = [];
  private readonly modules: Map<string, ApiNode> = new Map();
  private readonly types: Map<string, ApiNode> = new Map();

  /** Something from a library that no model describes. */
  readonly opaque: ApiNode = this.create(false);
  readonly global: ApiNode = this.create(false);
  readonly any: ApiNode = this.create(true);
  readonly signatures: RowOf<'signature'>[] = [];
  readonly exports: RowOf<'exports'>[] = [];
  readonly directives: Map<string, RowOf<'directive'>> = new Map();
  /** The roots that name a file of the repository, as the rows spell them. */
  readonly ownFiles: Map<string, ApiNode> = new Map();

  constructor(rows: readonly ModelRow[]) {
    this.global.marks.push('shared');
    this.types.set('Global', this.global);
    for (const row of rows) {
      if (row.type === 'signature') this.signatures.push(row);
      else if (row.type === 'exports') this.exports.push(row);
      else if (row.type === 'directive') this.directives.set(row.text, row);
      else if (row.type !== 'source' || !this.fills(row))
        for (const node of this.follow(parseSelector(row.route))) this.attach(node, row);
    }
  }

  get size(): number {
    return this.nodes.length;
  }

  node(token: number): ApiNode {
    return this.nodes[-token - 1] ?? this.opaque;
  }

  /** The name of each type, by its node. */
  typeNames(): Map<ApiNode, string> {
    return new Map([...this.types].map(([name, node]) => [node, name]));
  }

  /** The name of every member that some row speaks of. */
  memberNames(isWanted: (member: ApiNode, name: string) => boolean = () => true): Set<string> {
    const names = new Set<string>();
    for (const { members } of this.nodes)
      for (const [name, member] of members) if (isWanted(member, name)) names.add(name);
    return names;
  }

  type(name: string): ApiNode {
    return remember(this.types, name, () => this.create(false));
  }

  /** `lodash/merge` is the member `merge` of `lodash`, unless it has a model of its own. */
  module(specifier: string): ApiNode {
    const name = specifier.replace(/^(node|npm):/, '').replace(/\.[cm]?js$/, '');
    const exact = this.modules.get(specifier) ?? this.modules.get(name);
    const unversioned = exact ? undefined : this.modules.get(withoutVersion(specifier));
    if (unversioned) return unversioned;
    const split = /^(@[^/]+\/[^/]+|[^@/.][^/.]*)[/.](?:.*\/)?([^/]+)$/.exec(name);
    const members = this.modules.get(split?.[1] ?? '')?.members;
    return exact ?? members?.get(split?.[2] ?? '') ?? members?.get('*') ?? this.opaque;
  }

  private create(byName: boolean, isOwn: boolean = false): ApiNode {
    const node = new ApiNode(-this.nodes.length - 1, byName, isOwn);
    this.nodes.push(node);
    return node;
  }

  private root(name: string): ApiNode {
    const key = isOwnFile(name) ? name : withoutVersion(name);
    const node = remember(this.modules, key, () => this.create(false, isOwnFile(name)));
    if (node.isOwn) this.ownFiles.set(name, node);
    return node;
  }

  /** A source at an argument is one that the call puts there. Tells whether the row is such a one. */
  private fills(row: RowOf<'source'>): boolean {
    const selector = parseSelector(row.route);
    const last = selector.steps.pop();
    if (last?.step !== 'argument') return false;
    const from = parsePosition(`().${FILLING}`);
    const to = { base: last.arguments, parameter: undefined, steps: [] };
    for (const callee of this.follow(selector)) {
      callee.flows.push({ mode: 'same', from, to });
      callee.described = true;
      const [result = callee] = this.children(callee, { step: 'result' });
      for (const node of this.children(result, { step: 'member', names: [FILLING] }))
        this.attach(node, row);
    }
    return true;
  }

  private follow({ root, names, steps }: Selector): ApiNode[] {
    let nodes = names.map((name) => {
      if (root === 'module') return this.root(name);
      return root === 'type' ? this.type(name) : this[root];
    });
    for (const step of steps) nodes = nodes.flatMap((node) => this.children(node, step));
    return nodes;
  }

  private children(node: ApiNode, step: SelectorStep): ApiNode[] {
    const make = (): ApiNode => this.create(node.byName, node.isOwn);
    switch (step.step) {
      case 'member':
        return step.names.map((name) => remember(node.members, name, make));
      case 'result':
      case 'assigned':
        return [(node[step.step] ??= make())];
      case 'parameter':
        return [remember(node.parameters, step.text, () => ({ ...step, node: make() })).node];
      case 'argument':
        return [remember(node.arguments, step.text, () => ({ ...step, node: make() })).node];
      case 'condition':
        return [remember(node.conditions, step.text, () => ({ ...step, node: make() })).node];
    }
  }

  private attach(node: ApiNode, row: Extract<ModelRow, { route: string }>): void {
    node.rows.push(row);
    switch (row.type) {
      case 'source':
        node.source = row;
        break;
      case 'sink':
        node.sinks.push(row);
        break;
      case 'alias':
        node.aliases.push(this.type(row.name));
        break;
      case 'mark':
        node.marks.push(row.mark);
        break;
      case 'access':
        node.access = row.means;
        break;
      case 'read':
      case 'write':
        node.stores.push(row);
        break;
      case 'guard':
        node.guard = row;
        node.described = true;
        break;
      case 'flow':
        node.flows.push({ ...row, ...parseFlow(row.flow) });
        node.described = true;
        break;
      case 'sanitizer':
        if (row.kinds) {
          const { kinds: cleans, removes } = row;
          node.flows.push({ mode: 'derived', cleans, removes, ...parseFlow('(0) -> ()') });
        }
        node.described = true;
    }
  }
}
