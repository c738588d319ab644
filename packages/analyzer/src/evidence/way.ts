import { NONE } from '@bug-hunter/code-index/internal';
import type { Knowledge } from '../checks/knowledge.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';
import { replacementAt, type Replacement } from '../taint/replacement.js';
import type { Search } from '../taint/search.js';
import { unwind, type Flow } from '../taint/tracer.js';

/** One thing that happens to input between its source and its sink. */
export type Passage =
  | { is: 'check'; knowledge: Knowledge }
  | { is: 'replace'; replacement: Replacement }
  /** Texts are put around it, in which a `HOLE` stands for what is unknown. */
  | { is: 'wrap'; before: string; after: string }
  /** With `other`, what the text becomes is not known. */
  | { is: 'decode' | 'other' };

/** What the input of a flow goes through, in order. */
export function wayOf(r: Resolution, search: Search, { witness }: Flow): Passage[] {
  return unwind(witness).flatMap((fact) => [
    ...search.checksAt(fact).map((knowledge): Passage => ({ is: 'check', knowledge })),
    ...changeAt(r, fact),
  ]);
}

function changeAt(r: Resolution, { node, move, site = NONE }: Fact): Passage[] {
  const { program, constants, edges } = r;
  if (move === 'concat') {
    const texts = program.operands(site).map((part) => constants.template(part));
    const at = program.operands(site).indexOf(node);
    return [
      { is: 'wrap', before: texts.slice(0, at).join(''), after: texts.slice(at + 1).join('') },
    ];
  }
  const edge = move === 'library' && edges.into.get(site).find(({ from }) => from === node);
  const effect = edge ? edge.flow?.effect : undefined;
  // The query of a URL is decoded once more than the URL, as it is when it is sent.
  if (effect === undefined || /url|query/.test(effect)) return [];
  if (effect === 'decode') return [{ is: 'decode' }];
  if (/^(?:normalize|(?:join|append|resolve)-path)$/.test(effect)) {
    const isLast = (program.arguments(site).at(-1) ?? node) === node;
    return [{ is: 'wrap', before: `${HOLE}/`, after: isLast ? '' : `/${HOLE}` }];
  }
  const replacement = effect.startsWith('replace') && replacementAt(r, site, effect !== 'replace');
  return [replacement ? { is: 'replace', replacement } : { is: 'other' }];
}
