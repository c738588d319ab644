import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../../program/multi-map.js';
import type { Resolution } from '../../resolve/resolution.js';
import { replacementAt, type Replacement } from '../../taint/replacement.js';

/** Replacements that are applied to one text, one after another. */
export interface ReplaceChain {
  links: (Replacement & { site: number })[];
  /** Its result is fed back in, as in a loop that repeats until nothing changes. */
  repeats: boolean;
  /** Some link's pattern or replacement is not written out. */
  isPartial: boolean;
  /** It is given the last part of a path, which has no slash. */
  takesBaseName: boolean;
}

/** Every chain of `replace` calls in the program. */
export function replaceChains(r: Resolution): ReplaceChain[] {
  const { program } = r;
  const sites: number[] = [];
  for (const node of program.nodes(Op.Call)) {
    const isReplace = /^replace(All)?$/.test(program.spelling(node));
    if (isReplace && program.arity(node) === 4 && !r.isOutranked(node)) sites.push(node);
  }
  const known = new Set(sites);
  const next = new MultiMap<number, number>();
  const inputs = (site: number): number[] => {
    const receiver = program.operand(site, 1);
    return receiver === NONE ? [] : program.candidates(receiver);
  };
  const previous = new Map<number, number>();
  for (const site of sites) {
    const earlier = inputs(site).filter((input) => known.has(input) && input < site);
    if (earlier.length > 0) previous.set(site, Math.max(...earlier));
    for (const input of earlier) next.add(input, site);
  }
  return sites
    .filter((site) => !next.has(site))
    .map((last) => {
      const chain = [last];
      for (let at = previous.get(last); at !== undefined; at = previous.get(at)) chain.unshift(at);
      const links = chain.flatMap((site) => {
        const replacement = replacementAt(r, site, program.spelling(site) === 'replaceAll');
        return replacement ? [{ ...replacement, site }] : [];
      });
      const repeats = chain.some((site) =>
        inputs(site).some((at) => at >= site && chain.includes(at)),
      );
      const given = inputs(chain[0] ?? NONE);
      const takesBaseName = given.length > 0 && given.every((value) => isBaseName(r, value));
      return { links, repeats, isPartial: links.length < chain.length, takesBaseName };
    });
}

/** `basename(path)` and `path.split('/').pop()`. */
function isBaseName({ program }: Resolution, value: number): boolean {
  if (!program.isCall(value)) return false;
  if (program.spelling(value) !== 'pop') return program.spelling(value) === 'basename';
  const parts = program.origin(program.operand(value, 1));
  const separator = program.text(program.origin(program.argument(parts, 0)));
  return program.spelling(parts) === 'split' && /^\/$|^\/.*\/.*\/\w*$/.test(separator);
}
