import { isUtf8 } from 'node:buffer';
import type { RememberedFinding } from '@bug-hunter/changes';
import { LineMap, decode, type Finding, type Snapshot } from '@bug-hunter/contracts';
import { asBuffer } from '@bug-hunter/contracts/internal';
import { identifyClaims } from '@bug-hunter/core-state/internal';
import { ANALYZER } from '../hunters.js';
import type { Sources } from './read-sources.js';

const BEYOND_ASCII = /[\u0080-\uffff]+/g;

/**
 * A migration. Release 0.1.0 read a file that is not UTF-8 as Latin-1, and its baselines hold
 * digests and names of that text. This gives such entries those of the findings that they accept.
 */
export function migrateLatin1(
  entries: readonly RememberedFinding[],
  findings: readonly Finding[],
  snapshot: Snapshot,
  { all }: Sources,
): RememberedFinding[] {
  const texts = new Map<string, string | undefined>();
  const asLatin1 = (path: string): string | undefined => {
    if (!texts.has(path)) {
      const read = all.get(path)?.result.text.includes('\ufffd') ? snapshot.read(path) : undefined;
      const wasLatin1 = read?.ok && !isUtf8(read.bytes) && !decode(read.bytes).bom;
      texts.set(path, wasLatin1 ? asBuffer(read.bytes).toString('latin1') : undefined);
    }
    return texts.get(path);
  };
  const heirs = new Map<string, Finding>();
  for (const finding of findings) {
    const { file, trace = [] } = finding;
    if (![file, ...trace.map(({ location }) => location.file)].some(asLatin1)) continue;
    const earlier = asLatin1(file);
    const text = all.get(file)?.result.text ?? '';
    const anchor = earlier === undefined ? finding.anchor : anchorIn(earlier, text, finding);
    heirs.set(placeOf({ ...finding, anchor }), finding);
  }
  return entries.map((entry) => {
    const heir = heirs.get(placeOf(entry));
    if (heir === undefined) return entry;
    const sources = entry.sources?.map((source) => {
      const same = heir.sources?.find(({ input }) => ascii(input) === ascii(source.input));
      return { ...source, input: same?.input ?? source.input };
    });
    return { ...entry, anchor: heir.anchor, symbol: heir.symbol, sources };
  });
}

function ascii(text: string): string {
  return text.replace(BEYOND_ASCII, '?');
}

function placeOf({ file, symbol = '', anchor }: Finding | RememberedFinding): string {
  return JSON.stringify([file, ascii(symbol), anchor]);
}

/** Both readings have the same lines and the same ASCII, so a column is found by counting that. */
function anchorIn(earlier: string, text: string, finding: Finding): string | undefined {
  const [before, now] = [new LineMap(earlier), new LineMap(text)];
  const moved = (line: number, column: number): number => {
    const lengths = [...before.line(line).matchAll(BEYOND_ASCII)].map(([run]) => run.length);
    const start = now.line(line).slice(0, column - 1);
    return start.replace(BEYOND_ASCII, () => '?'.repeat(lengths.shift() ?? 0)).length + 1;
  };
  const { location: at } = finding;
  const columns = {
    startColumn: moved(at.startLine, at.startColumn),
    endColumn: moved(at.endLine, at.endColumn),
  };
  const claim = { ...finding, location: { ...at, ...columns } };
  return identifyClaims([claim], ANALYZER, () => earlier)[0]?.anchor;
}
