import { NONE } from '@bug-hunter/code-index/internal';
import type { EntryPoint, Hypothesis } from '@bug-hunter/contracts';
import { bySize, type Claim, type Gap } from '@bug-hunter/contracts/internal';
import { blindGaps } from './evidence/blind-gaps.js';
import { describeEntrance } from './evidence/entry-points.js';
import { outlineOf, type Outline } from './evidence/outline.js';
import { Reach } from './reach/reach.js';
import { missingMembers, type RowMistake } from './row-mistakes.js';
import type { RuleContext } from './rule-context.js';
import { matchedPatterns } from './rules/access/policy.js';
import { dangerousCalls } from './rules/dangerous-calls.js';

export interface Analysis {
  claims: Claim[];
  /** By `bugId`: a claim told from each of its `sources`, in their order. Empty for too many. */
  bySource: ReadonlyMap<string, readonly Claim[]>;
  hypotheses: Hypothesis[];
  gaps: Gap[];
  /** Where input is lost, one for each cause. Unlike `gaps`, they leave no file limited. */
  blindGaps: Gap[];
  /** Those whose handler is in scope, in the order in which the application adds them. */
  entryPoints: EntryPoint[];
  /** One for each language, when they were asked for. */
  outlines: Outline[];
  /** The members that the rows of `models` seek in the repository's code, and that it lacks. */
  rowMistakes: RowMistake[];
  /** The patterns of the access policy that match an entry point. */
  matchedPatterns: string[];
  /** By path: the text to quote from, for each file that gives a library a secret. */
  concealed: ReadonlyMap<string, string>;
}

/** What the rules have found in one language, with its entry points and what their input reaches. */
export function analysisOf(cx: RuleContext): Analysis {
  const { r, locator, options, findings } = cx;
  const { packages = [], models = [] } = options;
  const sinks = dangerousCalls(r);
  const known = {
    parses: cx.parses,
    exchanges: cx.writes,
    operations: cx.stores.operations,
    packages,
  };
  const reach = new Reach(r, known, sinks);
  if (reach.spread.unfinished)
    findings.cutShort(reach.spread.unfinished.node, 'Input spreads too far to list all its gaps.');
  const listed = r.entrances.all
    .filter(({ handler, site }) => cx.inScope(locator.file(handler === NONE ? site : handler)))
    .map((entrance) => ({ entrance, reached: reach.of(entrance, findings.proven.get(entrance)) }));
  // A mock has the methods of an interface, and so seems to be called.
  const isInMock = (node: number): boolean => r.language.isTyped && cx.liveness.servesTests(node);
  const described = listed.map(({ entrance, reached }) => ({
    entrance,
    entryPoint: describeEntrance(r, locator, entrance, reached, cx.siblings.of(entrance)),
  }));
  return {
    ...findings.all(),
    blindGaps: blindGaps(
      reach.blindSpots.filter(({ node }) => cx.inScope(locator.file(node)) && !isInMock(node)),
      listed.map(({ reached }) => reached.blindSpots),
      { locator, language: options.language },
    ),
    entryPoints: described.map(({ entryPoint }) => entryPoint),
    outlines: options.outline ? [outlineOf(r, locator, described, sinks)] : [],
    concealed: locator.concealed,
    rowMistakes: missingMembers(r, models),
    matchedPatterns: matchedPatterns(cx),
  };
}

/** The analyses of different languages, as one. */
export function joinAnalyses(parts: readonly Analysis[]): Analysis {
  return {
    claims: parts.flatMap(({ claims }) => claims),
    hypotheses: parts.flatMap(({ hypotheses }) => hypotheses),
    gaps: parts.flatMap(({ gaps }) => gaps),
    blindGaps: parts.flatMap(({ blindGaps }) => blindGaps).sort(bySize),
    entryPoints: parts.flatMap(({ entryPoints }) => entryPoints),
    outlines: parts.flatMap(({ outlines }) => outlines),
    rowMistakes: parts.flatMap(({ rowMistakes }) => rowMistakes),
    matchedPatterns: parts.flatMap((part) => part.matchedPatterns),
    bySource: new Map(parts.flatMap(({ bySource }) => [...bySource])),
    concealed: new Map(parts.flatMap(({ concealed }) => [...concealed])),
  };
}
