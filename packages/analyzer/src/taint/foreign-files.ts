import { NONE } from '@bug-hunter/code-index/internal';
import { CONTENT, Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { definePolicy, type Origin, type Policy } from './policy.js';
import type { Search } from './search.js';
import { SAFE, type State } from './state.js';

const BUDGET = 3_000;
/** The parts of a reply that are no file. */
const TEXTS = /^(?:json|text|headers|url|status_code)$/;

/** Finds who chooses the host of a URL, or where a file comes from. */
const PROVENANCE: Policy = definePolicy({
  kind: 'serialized',
  vectors: { host: { samples: ['https://a.example/b'], live: /\/\/a\./, needs: '/' } },
  initial: () => ['host', 'text'],
  concat: (state, before) => (/[^/:]\/|[?#]/.test(before) ? SAFE : state),
  fromLibrary: (_, name) => /^(?:(?:download|file|model)_)?(?:ur[il]|link)s?$/.test(name),
});

/** Tells other people's files and replies from those of the project and of its own services. */
export class ForeignFiles {
  private search: Search | undefined;
  private readonly origins: Map<string, Origin | undefined> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly searchFor: (policy: Policy) => Search,
  ) {}

  /** The same policy, which trusts the project's own. */
  narrow(policy: Policy): Policy {
    if (policy === PROVENANCE) return policy;
    const fromRemote = (state: State, origin: Origin): State => {
      const left = policy.fromRemote?.(state, origin) ?? state;
      // A peer's answer to a call of its API names the files that the two share.
      const isAnswer =
        origin.row.channel === 'download' && state.has('decoded') && origin.fields[0] !== 'headers';
      if (isAnswer && policy.kind === 'path') return left.inDoubt();
      if (!left.isOpen || !this.isOwn(origin)) return left;
      const isQuiet = origin.row.channel === 'download' && policy.kind !== 'serialized';
      return isQuiet ? SAFE : left.inDoubt();
    };
    return { ...policy, fromRemote };
  }

  private isOwn(origin: Origin): boolean {
    const { node, row } = origin;
    if (row.channel === 'download') return !this.isChosen(origin);
    if (row.channel !== 'content' || !row.route.endsWith(CONTENT)) return false;
    const { program, edges } = this.r;
    const file = program.passed(node, 0, 'name', 'file', 'filename');
    const from =
      this.originOf(file, [Step.Content]) ?? this.originOf(program.keyword(node, 'fileobj'), []);
    if (from?.row.channel === 'download') return !this.isChosen(from);
    const isWritten = file !== NONE && edges.atPlace(file)?.named(Step.Content).length;
    return (!from && Boolean(isWritten)) || this.isFixed(file);
  }

  /** Input chooses the server, or another reply lists the file, as a registry's does. */
  private isChosen({ node, fields }: Origin): boolean {
    const { program, places } = this.r;
    const call = program.isCall(node) ? node : places.root(places.of(node));
    const position = /^(?:request|stream)$/.test(program.spelling(call)) ? 1 : 0;
    const chooser = this.originOf(program.passed(call, position, 'url'), []);
    return chooser?.row.channel === 'download' ? !TEXTS.test(fields[0] ?? '') : Boolean(chooser);
  }

  /** Whether the code spells the name of the file out. */
  private isFixed(path: number): boolean {
    const { program, constants } = this.r;
    const made = constants.definition(path);
    const last = program.isCall(made) ? (program.arguments(made).at(-1) ?? NONE) : made;
    return last !== NONE && /(?:^|\/)[\w.-]{1,200}\.\w+$/.test(constants.template(last));
  }

  private originOf(node: number, steps: readonly number[]): Origin | undefined {
    const key = `${node} ${steps.length}`;
    if (node !== NONE && !this.origins.has(key)) {
      this.search ??= this.searchFor(PROVENANCE);
      this.origins.set(key, this.search.within(BUDGET, node, steps).flow?.origin);
    }
    return this.origins.get(key);
  }
}
