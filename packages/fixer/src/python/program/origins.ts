import { remember } from '@bug-hunter/contracts/internal';
import { dottedName } from './imports.js';
import { REQUEST, SERVER_SIDE, defaultOf, resultOf } from './library-calls.js';
import { withoutBreaks, type Part } from './literals.js';
import { argumentsFor, functionOf, isHandler, isRouted, kindGiven } from './parameters.js';
import type { Repository } from './repository.js';
import { assignedTo, parameterOf, reaching, rootOf } from './scopes.js';
import {
  argumentsOf,
  bare,
  choicesOf,
  operands,
  parameterName,
  receiverOf,
  resultsOf,
  type Node,
} from './syntax.js';
import { partsOf } from './text-parts.js';

/** One thing that a value may be, or be made of. */
export interface Origin {
  /**
   * `plain` is a number, a digest or None. `other` is the program's own, such as a setting or a
   * record. `rewritten` is input that has passed through a call whose effect is not known.
   */
  kind: 'input' | 'rewritten' | 'text' | 'plain' | 'other' | 'unknown';
  node: Node;
  text?: string;
  /** The text that stands before it in the value, with HOLE for what is not fixed. */
  before: string;
  /** Whether it is the input that the finding speaks of. */
  isTraced?: boolean;
}

export const HOLE = '\0';

const MOST_STEPS = 2000;
const PLAIN = /^(integer|float|true|false|none|(unary|comparison|not)_operator)$/;
const HOLDS_ITS_CHILDREN = /^(await|list|tuple|set|expression_list|dictionary|list_splat)$/;
const HOLDS_ONE =
  /^(pair|keyword_argument|named_expression|generator_expression|\w+_comprehension)$/;
const FORM_DATA = /^(cleaned_data|validated_data)$/;

export function isInput({ kind }: Origin): boolean {
  return kind === 'input' || kind === 'rewritten';
}

/** Follows values back, through every caller. */
export class Origins {
  private steps = 0;
  private readonly open = new Set<Node>();
  /** The calls whose results are being followed, by their functions. */
  private readonly entered = new Map<Node, Node>();
  private readonly known = new Map<Node, Origin[]>();

  constructor(
    private readonly repository: Repository,
    /** Where the finding's input enters the program, or is read back from a store. */
    private readonly inputs: readonly Node[],
  ) {}

  of(node: Node): Origin[] {
    this.steps = 0;
    return remember(this.known, node, () => this.follow(node, ''));
  }

  private follow(node: Node | undefined, before: string): Origin[] {
    if (!node || this.open.has(node)) return [];
    if (++this.steps > MOST_STEPS) return [{ kind: 'unknown', node, before }];
    this.open.add(node);
    const found = this.expression(bare(node), before);
    this.open.delete(node);
    if (!this.inputs.includes(node)) return found;
    const input: Origin = { kind: 'input', node, before, isTraced: true };
    return [input, ...found.filter(({ kind }) => kind !== 'other' && kind !== 'input')];
  }

  private each(nodes: readonly (Node | undefined)[], before: string): Origin[] {
    return nodes.flatMap((one) => this.follow(one, before));
  }

  private leaf(kind: Origin['kind'], node: Node, before: string): Origin[] {
    const isTraced = this.inputs.some((one) => node.holds(one));
    return [{ kind: isTraced && kind === 'other' ? 'input' : kind, node, before, isTraced }];
  }

  private expression(node: Node, before: string): Origin[] {
    const parts = partsOf(node);
    if (parts) return this.text(node, parts, before);
    const segments = operands(node, '/');
    if (segments) return this.path(segments, before);
    const held = HOLDS_ITS_CHILDREN.test(node.type) ? node.children : choicesOf(node);
    if (held) return this.each(held, before);
    if (HOLDS_ONE.test(node.type))
      return this.follow(node.field('value') ?? node.field('body'), before);
    if (node.is('identifier')) return this.name(node, before);
    if (node.is('attribute', 'subscript')) return this.member(node, before);
    if (node.is('call'))
      return [...this.call(node, before), ...this.follow(defaultOf(node), before)];
    if (!node.is('binary_operator'))
      return this.leaf(PLAIN.test(node.type) ? 'plain' : 'unknown', node, before);
    return rewritten(this.each([node.field('left'), node.field('right')], before), node);
  }

  private text(node: Node, parts: readonly Part[], start: string): Origin[] {
    let lead = start;
    return (parts.length > 0 ? withoutBreaks(parts) : ['']).flatMap((part): Origin[] => {
      const before = lead;
      lead += typeof part === 'string' ? part : HOLE;
      if (typeof part === 'string') return [{ kind: 'text', node, text: part, before }];
      if (/^:.*[df]$/.test(part.format)) return [{ kind: 'plain', node, before }];
      const found = this.follow(part.node, before);
      return part.format === '' ? found : rewritten(found, node);
    });
  }

  private path(segments: readonly Node[], before: string): Origin[] {
    return segments.flatMap((one, at) => this.follow(one, at === 0 ? before : `${before}${HOLE}/`));
  }

  private name(node: Node, before: string): Origin[] {
    if (REQUEST.test(node.text)) return this.leaf('input', node, before);
    const isImported = dottedName(node) !== undefined;
    const bindings = isImported ? this.repository.definitionsOf(node) : reaching(node);
    if (bindings.length === 0) return this.leaf('other', node, before);
    return bindings.flatMap((binding) => this.binding(binding, before));
  }

  private binding(binding: Node, before: string): Origin[] {
    const parameter = parameterOf(binding);
    if (parameter) return this.parameter(parameter, before);
    const value = assignedTo(binding);
    if (value) return this.follow(value, before);
    if (binding.is('module') || binding.role === 'name')
      return [{ kind: 'other', node: binding, before }];
    const giver = binding.above(
      'assignment',
      'augmented_assignment',
      'for_statement',
      'for_in_clause',
      'as_pattern',
      'block',
    );
    if (giver?.is('as_pattern')) return this.follow(giver.children[0], before);
    if (!giver || giver.is('block')) return this.leaf('unknown', binding, before);
    return this.follow(
      giver.field('right'),
      giver.is('augmented_assignment') ? before + HOLE : before,
    );
  }

  private parameter(parameter: Node, before: string): Origin[] {
    const [node, fn] = [parameterName(parameter), functionOf(parameter)];
    const unknown = this.leaf('unknown', node, before);
    if (!fn) return unknown;
    if (/^(self|cls)$/.test(node.text) || /\bDepends\(/.test(parameter.text))
      return this.leaf('other', node, before);
    const passedBy = (call: Node | undefined): Origin[] => {
      const given = call && argumentsFor(call, parameter);
      return given ? this.each(given, before) : unknown;
    };
    if (this.entered.has(fn)) return passedBy(this.entered.get(fn));

    const isSource = this.inputs.some((one) => parameter.holds(one));
    const isEntry = isSource || isHandler(fn);
    // Any `get` in the repository might name a handler's method, and none does.
    const uses = this.repository
      .referencesTo(fn)
      .filter((use) => !isEntry || this.repository.definitionsOf(use).length > 0);
    const calls = uses.filter(({ role }) => role === 'function');
    const passed = calls.flatMap(({ parent }) => passedBy(parent));
    const isOnlyCalled = calls.length > 0 && calls.length === uses.length;
    if (isOnlyCalled && !isSource && !isRouted(fn)) return passed;
    if (!isEntry) return [...passed, ...unknown];
    const fallback = parameter.field('value');
    return [
      ...passed,
      { kind: isSource ? 'input' : kindGiven(parameter, fn), node, before, isTraced: isSource },
      // FastAPI's `Query(default)` and its kin.
      ...this.follow(fallback?.is('call') ? defaultIn(fallback) : fallback, before),
    ];
  }

  private member(node: Node, before: string): Origin[] {
    const object = node.field('object') ?? node.field('value');
    const isOwnField = object?.text === 'self';
    const scope =
      node.above(isOwnField ? 'class_definition' : 'function_definition') ?? rootOf(node);
    const written = scope
      .all('assignment', 'augmented_assignment')
      .filter((one) => one.field('left')?.text === node.text)
      .map((one) => one.field('right'));
    const writes = this.each(written, before);
    if (SERVER_SIDE.test(node.text)) return [...writes, ...this.leaf('other', node, before)];
    if (REQUEST.test(node.text) || FORM_DATA.test(node.field('attribute')?.text ?? '')) {
      return [...writes, ...this.leaf('input', node, before)];
    }
    const defined = this.repository.definitionsOf(node).flatMap((one) => this.binding(one, before));
    if (defined.length > 0 || (isOwnField && writes.length > 0)) return [...writes, ...defined];
    return [...writes, ...this.field(object, node, before)];
  }

  /** A field of input is input. A field of the program's own object is named for itself. */
  private field(object: Node | undefined, field: Node, before: string): Origin[] {
    const found = this.follow(object, before);
    const known = found.filter(({ kind }) => kind !== 'other');
    return known.length > 0 && known.length === found.length
      ? known
      : [...known, ...this.leaf('other', field, before)];
  }

  private call(node: Node, before: string): Origin[] {
    const result = resultOf(node);
    const functions = result.is === 'foreign' ? [] : this.repository.functionsOf(node);
    if (functions.length > 0) return functions.flatMap((fn) => this.returned(fn, node, before));
    switch (result.is) {
      case 'plain':
        return this.leaf('plain', node, before);
      case 'foreign':
        return this.leaf('other', node, before);
      case 'request':
        return this.leaf('input', node, before);
      case 'path':
        return this.path(result.segments, before);
      case 'field':
        return this.field(result.kept, node, before);
      case 'kept':
        return [...this.follow(result.kept, before), ...this.follow(result.added, before + HOLE)];
      case 'unknown': {
        const given = this.each([receiverOf(node), ...argumentsOf(node)], before);
        const carried = given.filter((one) => isInput(one) || one.kind === 'unknown');
        return carried.length > 0 ? rewritten(carried, node) : this.leaf('other', node, before);
      }
    }
  }

  private returned(fn: Node, call: Node, before: string): Origin[] {
    if (fn.all('yield').length > 0) return this.leaf('unknown', call, before);
    const [outer, waiting] = [this.entered.get(fn), [...this.open].filter((one) => fn.holds(one))];
    // An argument may call the same function again. MOST_STEPS ends a recursion.
    waiting.forEach((one) => this.open.delete(one));
    this.entered.set(fn, call);
    const found = this.each(resultsOf(fn), before);
    if (outer) this.entered.set(fn, outer);
    else this.entered.delete(fn);
    waiting.forEach((one) => this.open.add(one));
    return found;
  }
}

function defaultIn(call: Node): Node | undefined {
  return argumentsOf(call).find((one) => one.is('string') || one.field('name')?.text === 'default');
}

function rewritten(origins: readonly Origin[], node: Node): Origin[] {
  return origins.map((one) => (isInput(one) ? { ...one, kind: 'rewritten', node } : one));
}
