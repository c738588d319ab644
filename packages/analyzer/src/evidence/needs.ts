import { isOfHost, type Check, type Knowledge } from '../checks/knowledge.js';
import { exampleOf } from '../regex/examples.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

/** Stands in a trigger for a text that a check looks for, and that is not written out. */
export const STAND_IN = 'ALLOWED';
const KEEPS_END = /^(?:normalize|(?:join|append|resolve)-path)$/;

/** What a check misses in an input. With `whole`, this other input passes it, and with `nowhere` it refuses a part. */
export interface Need {
  at: 'start' | 'inside' | 'end' | 'whole' | 'nowhere';
  text: string;
  /** The check is of the host, with the input as a URL. */
  isOfHost?: boolean;
}

const REFUSED: Need[] = [{ at: 'nowhere', text: '' }];

/** Nothing if a text passes the checks, as far as they can be tried. Else what might help, if anything. */
export function needsOf(r: Resolution, knowledge: Knowledge, text: string): Need[] | undefined {
  if ('place' in knowledge) return ofCheck(r, knowledge.check, text);
  const parts = 'all' in knowledge ? knowledge.all : knowledge.any;
  const needs = parts.map((part) => needsOf(r, part, text));
  if ('all' in knowledge) return needs.find((one) => one !== undefined);
  return needs.includes(undefined) ? undefined : needs.flatMap((one) => one ?? []);
}

function has(text: string, { at, text: part }: Need): boolean {
  const [whole, sought] = [text.toLowerCase(), part.toLowerCase()];
  if (at === 'start') return whole.startsWith(sought) || whole.startsWith(HOLE);
  return at === 'end' ? whole.endsWith(sought) || whole.endsWith(HOLE) : whole.includes(sought);
}

function ofCheck(r: Resolution, check: Check, input: string): Need[] | undefined {
  const { via, of } = check;
  if (via.includes('join-url')) return undefined;
  const ofHost = isOfHost(check) && !via.includes('.origin');
  const text = ofHost ? (/^(?:\w+:)?\/\/(?:[^/]*@)?([^/:?#]*)/.exec(input)?.[1] ?? input) : input;
  const oneOf = (at: Need['at'], parts: readonly string[]): Need[] | undefined => {
    const needs = parts.map((part) => ({
      at,
      text: part.replaceAll(HOLE, STAND_IN),
      isOfHost: ofHost,
    }));
    return needs.length === 0 || needs.some((need) => has(text, need)) ? undefined : needs;
  };
  const choices =
    check.is === 'equal' && check.text !== '' && !check.text.includes(HOLE)
      ? [check.text]
      : check.is === 'listed' && check.container !== undefined
        ? r.constants.members(check.container)
        : [];
  if (/^\.(?:protocol|scheme)$/.test(via[0] ?? '') || /\.(?:protocol|scheme)$/.test(of ?? ''))
    return oneOf(
      'start',
      choices.map((scheme) => scheme.replace(/:?$/, '://')),
    );
  if (of === '.extension' || of === '.last(".")')
    return oneOf(
      'end',
      choices.map((end) => end.replace(/^\.?/, '.')),
    );
  if (of !== undefined) return undefined;
  if (check.is === 'suffixed' && (ofHost || via.every((step) => KEEPS_END.test(step))))
    return oneOf('end', [check.text]);
  if (!isOfHost(check) && via.length > 0) return undefined;
  switch (check.is) {
    case 'prefixed':
      return oneOf('start', [check.text]);
    case 'containing':
      return oneOf('inside', [check.text]);
    case 'without':
    case 'unprefixed': {
      const isFound =
        check.is === 'without' ? text.includes(check.text) : text.startsWith(check.text);
      return isFound && check.text !== '' && !check.text.includes(HOLE) ? REFUSED : undefined;
    }
    case 'unmatched':
      return !text.includes(HOLE) && r.patterns.test(check.pattern, text) ? REFUSED : undefined;
    case 'matched': {
      if (text.includes(HOLE) || r.patterns.test(check.pattern, text) !== false) return undefined;
      const {
        head = '',
        tail = '',
        whole = '',
        isAtStart,
        isAtEnd,
      } = exampleOf(r.patterns, check.pattern) ?? {};
      const needs =
        isAtStart || isAtEnd
          ? [
              oneOf(isAtStart ? 'start' : 'inside', [head || whole]),
              oneOf(isAtEnd ? 'end' : 'inside', [whole.slice(head.length) || tail]),
            ].reverse()
          : [oneOf('inside', [whole])];
      const other: Need[] = check.foreign
        ? [{ at: 'whole', text: check.foreign, isOfHost: ofHost }]
        : [];
      return [...other, ...needs.flatMap((one) => one ?? [])];
    }
    default:
      return undefined;
  }
}
