import type { Finding } from '@bug-hunter/contracts';
import type { Edit } from '../edits.js';
import { decline } from '../mechanical/site.js';
import { calleeOf } from './program/imports.js';
import { fixedText } from './program/literals.js';
import { isInput, type Origin } from './program/origins.js';
import type { Repository } from './program/repository.js';
import { valueOf } from './program/scopes.js';
import { bare, calledName, callTaking, positionals, type Node } from './program/syntax.js';
import type { Writer } from './writing/writer.js';

export { decline, insert, type Repair } from '../mechanical/site.js';

/** A finding in its parsed file. */
export interface Site {
  finding: Finding;
  /** What the finding's location spans. */
  node: Node;
  /** What the steps of its trace span, from the source on. */
  trace: readonly Node[];
  repository: Repository;
  /** It collects the imports and helpers that the fix needs. */
  writer: Writer;
  originsOf(node: Node): Origin[];
}

const ESCAPES = /escape|quote|saniti[sz]e|mogrify|literal|dumps|repr/i;
const QUIET =
  /^(str|int|os\.(fspath|getcwd|getenv|environ\.get|path\.\w+)|pathlib\.\w*Path|tempfile\.gettempdir)$/;

export function replace(node: Node, text: string): Edit {
  return { start: node.start, end: node.end, text };
}

/** The call of which the finding's value is an argument. */
export function sinkCall({ node }: Site): Node {
  return callTaking(node) ?? decline('the value is not the argument of a call');
}

/** An expression, as a reason names it. It ends before any string: no mask knows half a secret. */
export function quoted(node: Node): string {
  const text = node.text.replace(/\s+/g, ' ');
  const start = /^[^'"`]{0,40}/.exec(text)?.[0];
  return `\`${start}${start === text ? '' : '…'}\``;
}

/** The last word of what a value is called: `name` for `job.file_name` and for `args['fileName']`. */
export function lastWords(node: Node): string[] {
  return [bare(node), valueOf(node)].map((value) => {
    const key = value.is('call') ? positionals(value)[0] : value.field('subscript');
    const name = fixedText(key) ?? (value.field('attribute') ?? value).text;
    return /^\w+$/.test(name)
      ? (name
          .split(/_|(?<=[a-z])(?=[A-Z])/)
          .at(-1)
          ?.toLowerCase() ?? '')
      : '';
  });
}

/** Whether running an expression once more changes nothing. */
export function isRepeatable(node: Node): boolean {
  return node
    .all('call', 'await', 'yield', 'named_expression')
    .every(
      (one) =>
        QUIET.test(calleeOf(one)) ||
        /^(get|strip|lower|upper|resolve|absolute)$/.test(calledName(one)),
    );
}

/** The origins of a value. It declines one that cannot be followed. */
export function knownOrigins(site: Site, node: Node): Origin[] {
  const origins = site.originsOf(node);
  const isKnown = origins.every(({ kind }) => kind !== 'unknown');
  return isKnown ? origins : decline(`it is not certain what ${quoted(node)} holds`);
}

export function holdsInput(site: Site, node: Node): boolean {
  return knownOrigins(site, node).some(isInput);
}

/** Declines a value that may be escaped already, or to which the program adds `syntax` on purpose. */
export function assertRaw(site: Site, node: Node, syntax: RegExp): void {
  for (const { kind, text, node: origin } of knownOrigins(site, node)) {
    if (kind === 'rewritten' || (kind === 'other' && ESCAPES.test(calledName(origin)))) {
      decline(`${quoted(node)} passes through ${quoted(origin)}, which may escape it`);
    }
    if (text !== undefined && syntax.test(text)) {
      decline(`${quoted(node)} may hold syntax or escapes of its own`);
    }
  }
}
