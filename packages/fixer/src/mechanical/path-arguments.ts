import type { ts } from 'ts-morph';
import { merged } from '../merged.js';
import { isRepeatable, lastWord, type Site } from './site.js';
import { holesOf, type Part } from './text-parts.js';

const TAKES_PATHS =
  /^(cat|tac|head|tail|less|more|ls|du|stat|file|wc|sort|diff|cmp|strings|xxd|base64|(md5|sha\d+)sum|cp|mv|rm|ln|touch|chmod|chown|tar|(un)?zip|g(un)?zip|7z|convert|magick|identify|ffmpeg|ffprobe|exiftool|pandoc|pdfto\w+)$/;
const NAMES_PATH = /^(file|filename|path|filepath|dir|directory|folder)$/;

export interface PathArguments {
  /** Each is a path from the folder that it must not leave. */
  tails: Part[][];
  /** Input still chooses a path, with no folder to keep it in. */
  isOpen: boolean;
}

/** With no shell, an argument can still name a file that it should not. */
export function pathArguments(
  site: Site,
  program: string,
  words: readonly (readonly Part[])[],
): PathArguments {
  const isInput = (part: Part): boolean =>
    typeof part !== 'string' && site.originsOf(part).some(({ kind }) => kind === 'input');
  const tails: Part[][] = [];
  let isOpen = false;
  for (const parts of words) {
    const first = parts.findIndex(isInput);
    const fixed = parts.filter((part) => typeof part === 'string').join('');
    if (first < 0 || fixed.includes('://')) continue;
    const tail = belowFolder(parts, first);
    if (tail && mayRefuse(site, tail)) tails.push(tail);
    else {
      isOpen ||=
        TAKES_PATHS.test(program) ||
        /\/|\.[a-z]\w{1,3}$/.test(fixed) ||
        holesOf(parts).some((hole) => isPath(site, hole));
    }
  }
  return { tails, isOpen };
}

/** What follows the last slash before the input. */
function belowFolder(parts: readonly Part[], input: number): Part[] | undefined {
  const at = parts
    .slice(0, input)
    .findLastIndex((part) => typeof part === 'string' && part.includes('/'));
  const folder = parts[at];
  if (typeof folder !== 'string') return undefined;
  const rest = [folder.slice(folder.lastIndexOf('/') + 1), ...parts.slice(at + 1)];
  return merged(rest.filter((part) => part !== ''));
}

/** Not when the code itself goes up on purpose. */
function mayRefuse(site: Site, tail: readonly Part[]): boolean {
  return tail.every((part) =>
    typeof part === 'string'
      ? !part.includes('..')
      : isRepeatable(site, part) && !site.originsOf(part).some(({ text }) => text?.includes('..')),
  );
}

function isPath(site: Site, hole: ts.Node): boolean {
  return (
    NAMES_PATH.test(lastWord(hole)) ||
    /^(path\.)?(join|resolve)\(/.test(site.source.valueOf(hole).getText()) ||
    site.originsOf(hole).some(({ text }) => text?.endsWith('/'))
  );
}

export function leavesFolder(name: string): string {
  return `function ${name}(path«: string»)«: boolean» {
  return path.split(/[\\\\/]/).includes('..');
}`;
}
