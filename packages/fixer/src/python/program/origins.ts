import { calleeOf, dottedName } from './imports.js';
import { withoutBreaks } from './literals.js';
import type { Repository } from './repository.js';
import { assignedTo, parameterOf, reaching, rootOf } from './scopes.js';
import {
  argumentsOf,
  bare,
  calledName,
  choicesOf,
  classOf,
  decoratorsOf,
  hasStars,
  keyword,
  operands,
  parameterName,
  positionals,
  receiverOf,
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
}

export const HOLE = '\0';

const MOST_STEPS = 3000;
const REQUEST = /^(self\.|flask\.|quart\.)?(request|req)\b(?!\.(user|app|state|session|auth)\b)/;
const FORM_DATA = /^(cleaned_data|validated_data)$/;
const ROUTE = /^@.*\b(route|get|post|put|patch|delete|api_route|api_view|websocket|expose)\(/;
const NUMBER =
  /^(int|float|bool|len|round|abs|decimal\.Decimal|uuid\.\w+|time\.time|secrets\.token_\w+)$/;
const NUMBER_TYPE = /^(Optional\[|Annotated\[)?(int|float|bool|(uuid\.)?UUID)\b(?! *\| *[^N ])/;
/** These give their first argument, a piece of it, or what it holds. */
const KEEPS =
  /^(str|list|dict|sorted|json\.loads|urllib\.parse\.unquote(_plus)?|base64\.\w*b64decode|os\.fspath|os\.path\.(normpath|normcase|abspath|realpath|dirname|splitext|split))$/;
const KEEPS_RECEIVER =
  /^([lr]?strip|lower|upper|title|casefold|capitalize|decode|r?split|splitlines|remove(pre|suf)fix|get|getlist|pop|items|keys|values|copy|dict|model_dump|read|resolve|absolute|as_posix)$/;
const JOINS = /^(os\.path\.join|posixpath\.join|pathlib\.(Pure)?(Posix)?Path)$/;
/** Input picks a record, and is not what the record holds. */
const LOOKS_UP =
  /\.(objects|query|session)\b|\b(get_object_or_404|fetch(one|all)|find_one|execute)$/;

/** Whether a framework calls the function with what a request holds. */
export function isHandler(fn: Node): boolean {
  const names = fn.field('parameters')?.children.map((one) => parameterName(one).text) ?? [];
  return (
    names.slice(0, 2).includes('request') ||
    decoratorsOf(fn).some((one) => ROUTE.test(one.text)) ||
    (classOf(fn) !== undefined &&
      /^(get|post|put|patch|delete)$/.test(fn.field('name')?.text ?? ''))
  );
}

/** What a call gives to a parameter: an argument, or the default. Undefined if that is not certain. */
export function argumentFor(call: Node, parameter: Node): Node | undefined {
  const fn = parameter.parent?.parent;
  if (!fn || hasStars(call) || parameter.text.startsWith('*')) return undefined;
  const isBound = classOf(fn) && !decoratorsOf(fn).some((one) => one.text === '@staticmethod');
  const position = (parameter.parent?.children.indexOf(parameter) ?? 0) - (isBound ? 1 : 0);
  const earlier = parameter.parent?.children.filter((one) => one.start < parameter.start) ?? [];
  const isPositional = !earlier.some((one) => /^[*/]/.test(one.text));
  return (
    keyword(call, parameterName(parameter).text) ??
    (isPositional ? positionals(call)[position] : undefined) ??
    parameter.field('value')
  );
}

/** Follows values back, through every caller. `trace` is where the finding says that its input goes. */
export class Origins {
  private steps = 0;
  private readonly open = new Set<Node>();
  /** The calls whose results are being followed, by their functions. */
  private readonly entered = new Map<Node, Node>();

  constructor(
    private readonly repository: Repository,
    private readonly trace: readonly Node[],
  ) {}

  of(node: Node): Origin[] {
    this.steps = 0;
    return this.follow(node, '');
  }

  private follow(node: Node | undefined, before: string): Origin[] {
    if (!node || this.open.has(node)) return [];
    if (++this.steps > MOST_STEPS) return [{ kind: 'unknown', node, before }];
    this.open.add(node);
    const found = this.expression(bare(node), before);
    this.open.delete(node);
    return found;
  }

  private each(nodes: readonly (Node | undefined)[], before: string): Origin[] {
    return nodes.flatMap((one) => this.follow(one, before));
  }

  /** What comes from outside the repository is input only if the trace starts in it, or reads it back. */
  private outside(node: Node, before: string): Origin[] {
    const isTraced = this.trace.some((step) => node.holds(step) && !step.is('identifier'));
    return [{ kind: isTraced || node === this.trace[0] ? 'input' : 'other', node, before }];
  }

  private expression(node: Node, before: string): Origin[] {
    const parts = partsOf(node);
    if (parts) {
      let lead = before;
      return (parts.length > 0 ? withoutBreaks(parts) : ['']).flatMap((part): Origin[] => {
        const start = lead;
        lead += typeof part === 'string' ? part : HOLE;
        if (typeof part === 'string') return [{ kind: 'text', node, text: part, before: start }];
        if (/^:.*[df]$/.test(part.format)) return [{ kind: 'plain', node, before: start }];
        const found = this.follow(part.node, start);
        return part.format === '' ? found : rewritten(found, node);
      });
    }
    const choices = choicesOf(node);
    if (choices) return this.each(choices, before);
    const below = operands(node, '/');
    if (below) return this.joined(below, before);
    switch (node.type) {
      case 'integer':
      case 'float':
      case 'true':
      case 'false':
      case 'none':
      case 'unary_operator':
      case 'comparison_operator':
      case 'not_operator':
        return [{ kind: 'plain', node, before }];
      case 'binary_operator':
        return rewritten(this.each([node.field('left'), node.field('right')], before), node);
      case 'await':
      case 'list':
      case 'tuple':
      case 'set':
      case 'expression_list':
      case 'dictionary':
        return this.each(node.children, before);
      case 'pair':
      case 'keyword_argument':
      case 'named_expression':
        return this.follow(node.field('value'), before);
      case 'list_comprehension':
      case 'generator_expression':
        return this.follow(node.field('body'), before);
      case 'identifier':
        return this.name(node, before);
      case 'attribute':
      case 'subscript':
        return this.member(node, before);
      case 'call':
        return this.call(node, before);
      default:
        return [{ kind: 'unknown', node, before }];
    }
  }

  private joined(pieces: readonly Node[], before: string): Origin[] {
    return pieces.flatMap((one, at) => this.follow(one, at === 0 ? before : `${before}${HOLE}/`));
  }

  private name(node: Node, before: string): Origin[] {
    if (REQUEST.test(node.text)) return [{ kind: 'input', node, before }];
    const isForeign = dottedName(node) !== undefined;
    const bindings = isForeign ? this.repository.definitionsOf(node) : reaching(node);
    if (bindings.length === 0) return this.outside(node, before);
    return bindings.flatMap((binding) => this.binding(binding, before));
  }

  private binding(binding: Node, before: string): Origin[] {
    const parameter = parameterOf(binding);
    if (parameter) return this.parameter(parameter, before);
    const value = assignedTo(binding);
    if (value) return this.follow(value, before);
    if (binding.is('module') || binding.role === 'name') return this.outside(binding, before);
    const giver = binding.above(
      'assignment',
      'augmented_assignment',
      'for_statement',
      'for_in_clause',
      'as_pattern',
      'block',
    );
    if (giver?.is('as_pattern')) return this.follow(giver.children[0], before);
    if (!giver || giver.is('block')) return [{ kind: 'unknown', node: binding, before }];
    return this.follow(
      giver.field('right'),
      giver.is('augmented_assignment') ? before + HOLE : before,
    );
  }

  private parameter(parameter: Node, before: string): Origin[] {
    const node = parameterName(parameter);
    const fn = parameter.parent?.parent;
    const one = (kind: Origin['kind']): Origin[] => [{ kind, node, before }];
    if (!fn?.is('function_definition')) return one('unknown');
    if (/^(self|cls)$/.test(node.text) || /\bDepends\(/.test(parameter.text)) return one('other');
    const given = (call: Node): Origin[] => {
      const argument = argumentFor(call, parameter);
      return argument ? this.follow(argument, before) : one('unknown');
    };
    const entry = this.entered.get(fn);
    if (entry) return given(entry);
    const isSource = this.trace[0] !== undefined && parameter.holds(this.trace[0]);
    const isEntry = isSource || isHandler(fn);
    const uses = this.repository.referencesTo(fn);
    // Every `get` in the repository might name a handler's method, and none does.
    const calls = uses.filter(
      (use) =>
        use.role === 'function' && !(isEntry && this.repository.definitionsOf(use).length === 0),
    );
    const passed = calls.flatMap(({ parent }) => (parent ? given(parent) : []));
    if (
      calls.length > 0 &&
      calls.length === uses.length &&
      !isSource &&
      decoratorsOf(fn).every((it) => !ROUTE.test(it.text))
    )
      return passed;
    if (!isEntry) return [...passed, ...one('unknown')];
    const isNumber =
      NUMBER_TYPE.test(parameter.field('type')?.text ?? '') ||
      decoratorsOf(fn).some(({ text }) => text.includes(`<int:${node.text}>`));
    // A decorator may hand the handler the user who has logged in.
    const kind = isSource
      ? 'input'
      : isNumber
        ? 'plain'
        : /^(current_)?user$/.test(node.text) && !isInRoute(fn, node.text)
          ? 'other'
          : 'input';
    return [
      ...passed,
      ...one(kind),
      ...(parameter.field('value')?.is('call')
        ? []
        : this.follow(parameter.field('value'), before)),
    ];
  }

  private member(node: Node, before: string): Origin[] {
    const object = node.field('object') ?? node.field('value');
    if (!object) return [{ kind: 'unknown', node, before }];
    const isOwnField = object.text === 'self';
    const scope =
      (isOwnField ? node.above('class_definition') : node.above('function_definition')) ??
      rootOf(node);
    const written = scope
      .all('assignment', 'augmented_assignment')
      .filter((one) => one.field('left')?.text === node.text)
      .map((one) => one.field('right'));
    const writes = this.each(written, before);
    if (/^(self\.|flask\.)?(request|req)\./.test(node.text) && !REQUEST.test(node.text)) {
      return [...writes, ...this.outside(node, before)];
    }
    if (REQUEST.test(node.text) || FORM_DATA.test(node.field('attribute')?.text ?? '')) {
      return [...writes, { kind: 'input', node, before }];
    }
    const defined = this.repository.definitionsOf(node).flatMap((one) => this.binding(one, before));
    if (defined.length > 0 || (isOwnField && writes.length > 0)) return [...writes, ...defined];
    return [...writes, ...this.pieceOf(object, node, before)];
  }

  /** A field of input is input. A field of anything else that is not fixed is as foreign as that. */
  private pieceOf(object: Node, piece: Node, before: string): Origin[] {
    const found = this.follow(object, before);
    const known = found.filter(({ kind }) => kind !== 'other');
    return known.length === found.length && found.length > 0
      ? known
      : [...known, ...this.outside(piece, before)];
  }

  private call(node: Node, before: string): Origin[] {
    const [callee, name, receiver] = [calleeOf(node), calledName(node), receiverOf(node)];
    const [first, second] = positionals(node);
    if (NUMBER.test(callee) || name === 'hexdigest' || keyword(node, 'type')?.text === 'int') {
      return [{ kind: 'plain', node, before }];
    }
    if (KEEPS.test(callee)) return this.follow(first, before);
    if (JOINS.test(callee)) return this.joined(positionals(node), before);
    if (LOOKS_UP.test(node.field('function')?.text.replace(/\brequest\.query/, '') ?? '')) {
      return this.outside(node, before);
    }
    const functions = this.repository.functionsOf(node);
    if (functions.length > 0) return functions.flatMap((fn) => this.result(fn, node, before));
    const takesDefault = /^(get|pop|getenv|get_(query_|body_)?argument)$/.test(name);
    const fallback = takesDefault ? this.follow(second ?? keyword(node, 'default'), before) : [];
    if (REQUEST.test(node.text) && (!receiver?.is('call', 'subscript') || takesDefault)) {
      return [{ kind: 'input', node, before }, ...fallback];
    }
    if (/^self\.get_(query_|body_)?arguments?\(/.test(node.text) && receiver?.text === 'self') {
      return [{ kind: 'input', node, before }, ...fallback];
    }
    if (receiver && KEEPS_RECEIVER.test(name))
      return [...this.pieceOf(receiver, node, before), ...fallback];
    if (name === 'joinpath' && receiver)
      return this.joined([receiver, ...positionals(node)], before);
    // What `replace` and `join` put in stands somewhere in the middle.
    const [kept, added] =
      callee === 're.sub'
        ? [positionals(node)[2], second]
        : name === 'replace'
          ? [receiver, second]
          : name === 'join'
            ? [first, receiver]
            : [];
    if (kept && added) return [...this.follow(kept, before), ...this.follow(added, before + HOLE)];
    const given = this.each([receiver, ...argumentsOf(node)], before);
    const carried = rewritten(
      given.filter(({ kind }) => /^(input|rewritten|unknown)$/.test(kind)),
      node,
    );
    return carried.length > 0 ? carried : [...this.outside(node, before), ...fallback];
  }

  private result(fn: Node, call: Node, before: string): Origin[] {
    if (this.entered.has(fn)) return [];
    if (fn.all('yield').length > 0) return [{ kind: 'unknown', node: call, before }];
    const results = fn
      .all('return_statement')
      .filter((one) => one.above('function_definition') === fn);
    this.entered.set(fn, call);
    const found = this.each(
      results.map(({ children }) => children[0]),
      before,
    );
    this.entered.delete(fn);
    return found;
  }
}

function isInRoute(fn: Node, name: string): boolean {
  return decoratorsOf(fn).some(({ text }) => new RegExp(`[<{:]${name}[>}:]`).test(text));
}

function rewritten(origins: readonly Origin[], node: Node): Origin[] {
  return origins.map((one) => (one.kind === 'input' ? { ...one, kind: 'rewritten', node } : one));
}

export function isInput({ kind }: Origin): boolean {
  return kind === 'input' || kind === 'rewritten';
}
