import { sha256 } from '@bug-hunter/contracts/internal';
import type { ReviewChunk } from '../ledger.js';
import type { Lead, Part, Setting } from './setting.js';
import { around, isWithin, joined, referenceTo, wholeFile } from './slices.js';

const LEADS_PER_PART = 12;

export interface NamedPart extends Part {
  /** Starts the subject of its tasks. */
  name: string;
  /** `file`: the chunk's files, or a slice of an oversized one. `leads`: only the code around them. */
  by: 'file' | 'route' | 'leads';
}

function numbered(parts: readonly Part[], by: NamedPart['by']): NamedPart[] {
  return parts.map((part, at) => ({ ...part, by, name: parts.length > 1 ? `part-${at + 1}` : '' }));
}

/** Another build may plan otherwise, and an answer must not pass for that to other code. */
function namedByCode(part: Part, by: NamedPart['by']): NamedPart {
  return { ...part, by, name: `at-${sha256(part.slices.map(referenceTo).join()).slice(0, 10)}` };
}

function aroundLeads({ library }: Setting, leads: readonly Lead[]): Part[] {
  const placed = leads.filter(({ places }) => places.length > 0);
  return Array.from({ length: Math.ceil(placed.length / LEADS_PER_PART) }, (_, at) => {
    const some = placed.slice(at * LEADS_PER_PART, (at + 1) * LEADS_PER_PART);
    const slices = some.flatMap(({ places }) =>
      places.map((place, step) => around(library, place, step === 0 ? 60 : 12)),
    );
    return { slices: joined(library, slices), leads: some };
  });
}

function byFile(setting: Setting, { id, files }: ReviewChunk): Part[] {
  const [cut, leads] = [setting.slices(id), setting.leads(id)];
  if (cut.length === 0) return [{ slices: files.map((f) => wholeFile(setting.library, f)), leads }];
  return cut.map((slice) => ({
    slices: [slice],
    leads: leads.filter(
      ({ places: [at] }) => at?.file !== slice.file || isWithin([slice], { ...at, end: at.start }),
    ),
  }));
}

/** The Hunter's tasks for a chunk. */
export function partsOf(setting: Setting, chunk: ReviewChunk): NamedPart[] {
  const leads = setting.leads(chunk.id);
  if (setting.depth === 'findings') return numbered(aroundLeads(setting, leads), 'leads');
  const routes = setting.parts?.(chunk.id);
  if (routes === undefined) return numbered(byFile(setting, chunk), 'file');
  return [
    ...routes.map((part) => namedByCode(part, 'route')),
    ...aroundLeads(setting, leads).map((part) => namedByCode(part, 'leads')),
  ];
}
