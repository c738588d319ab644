import { readJsonFile, compareText, sha256 } from '@bug-hunter/contracts/internal';
import type { TokenCounter } from '@bug-hunter/sources';
import { z } from 'zod';
import type { Trees } from '../harness/trees.js';
import { manifestFile, withId, type Labels, type StudyCase } from './cases.js';
import { filesIn, givesAnswers, scopeAbove, sourceTokens } from './source.js';

const SEED = 1;
const SMALL_APPLICATIONS = 3;
const FIXES_OF_EACH_SORT = 4;
const LEAST_TOKENS = 25_000;
const LANGUAGES = ['JavaScript', 'TypeScript', 'Python'];

type Drawn = Omit<StudyCase, 'name'>;

function shuffled<C extends { id: string }>(cases: readonly C[], seed: number): C[] {
  const key = ({ id }: C): string => sha256(`${seed}:${id}`);
  return cases.toSorted((a, b) => compareText(key(a), key(b)));
}

async function drawSmall(labels: Labels, trees: Trees, counter: TokenCounter): Promise<Drawn[]> {
  const drawn: Drawn[] = [];
  for (const { id, repo, commit } of shuffled(labels.python, SEED).slice(0, SMALL_APPLICATIONS)) {
    const { folder } = await trees.get(repo, commit);
    const files = [...filesIn(folder)].filter((file) => !givesAnswers(file));
    const tokens = sourceTokens(folder, files, counter);
    drawn.push({ set: 'python', id, scope: '.', sourceTokens: tokens });
  }
  return drawn;
}

async function drawFixes(labels: Labels, trees: Trees, counter: TokenCounter): Promise<Drawn[]> {
  const kindsSchema = z.array(z.object({ id: z.string(), kind: z.string() }));
  const kinds = readJsonFile(manifestFile('apps-dev'), kindsSchema);
  const wanted = { authorization: FIXES_OF_EACH_SORT, other: FIXES_OF_EACH_SORT };
  const taken = new Set<string>();
  const drawn: Drawn[] = [];
  for (const item of shuffled(labels['apps-dev'], SEED)) {
    const { id, repo, commit, language, locations } = item;
    const sort = item.class === 'authorization' ? 'authorization' : 'other';
    if (withId(kinds, id).kind !== 'application' || !LANGUAGES.includes(language)) continue;
    if (wanted[sort] === 0 || taken.has(repo)) continue;
    const { folder } = await trees.get(repo, commit);
    const scope = locations[0] && scopeAbove(folder, locations[0].file, counter);
    if (!scope || scope.sourceTokens < LEAST_TOKENS) continue;
    wanted[sort]--;
    taken.add(repo);
    drawn.push({ set: 'apps-dev', id, ...scope });
  }
  // The sort that fills up last would otherwise have the last names.
  return shuffled(drawn, SEED + 1);
}

/** The rule is in evals/README.md. It uses no result of a scan. */
export async function draw(
  labels: Labels,
  trees: Trees,
  counter: TokenCounter,
): Promise<StudyCase[]> {
  const drawn = [
    ...(await drawSmall(labels, trees, counter)),
    ...(await drawFixes(labels, trees, counter)),
  ];
  return drawn.map((item, at) => ({ name: `case-${String(at + 1).padStart(2, '0')}`, ...item }));
}
