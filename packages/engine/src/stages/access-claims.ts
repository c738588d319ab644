import { Confidence, WEAKENED_ACCESS as RULE } from '@bug-hunter/analyzer/internal';
import { evidenceText, requestBy, titleOfRef } from '@bug-hunter/analyzer/internal';
import type { WeakenedRoute } from '@bug-hunter/changes/internal';
import { LineMap, MOST_ENTRY_POINTS } from '@bug-hunter/contracts/internal';
import type { Claim, EntryPoint, Hypothesis, Mask } from '@bug-hunter/contracts/internal';
import type { TraceStep } from '@bug-hunter/contracts/internal';
import type { Sources } from './read-sources.js';

const MOST_COLUMNS = 240;

type Loss = WeakenedRoute['losses'][number];
type Place = Pick<EntryPoint['handler'], 'file' | 'line'>;
/** The routes that one edit has weakened, the least guarded first. */
export type Weakening = readonly [WeakenedRoute, ...WeakenedRoute[]];

const referenceTo = ({ file, line }: Place): string => `${file}:${line}`;

export function placeOfWeakening({ edit, now }: WeakenedRoute): Place {
  return edit ?? now.handler;
}

export function cweOf({ now }: WeakenedRoute, { of }: Loss): string {
  if (of === 'tie') return 'CWE-639';
  return now.access === 'public' ? 'CWE-306' : 'CWE-862';
}

function triggerOf({ was, now, losses: [loss] }: WeakenedRoute): string {
  const isOpen = now.access === 'public' || (loss.of === 'check' && was.access !== 'role');
  const lacks = loss.of === 'right' ? loss.had?.code : undefined;
  const request = requestBy(isOpen ? 'public' : lacks ? { lacks } : 'user', now);
  return loss.of === 'tie' ? `${request} for another user's record` : request;
}

const OUTCOMES = {
  public: 'Anyone may call it now.',
  user: 'Any signed-in user may call it now.',
  unknown: 'Who may call it now could not be decided.',
  role: 'It still needs some right.',
} as const;

/** Words weakened routes as claims and hypotheses about the later tree. */
export class AccessClaims {
  private readonly texts: Map<string, LineMap> = new Map();

  /** `maskEarlier` knows the secrets that the change takes out of the code. */
  constructor(
    private readonly sources: Pick<Sources, 'all'>,
    private readonly maskEarlier: Mask,
  ) {}

  hypothesisOf(routes: Weakening): Hypothesis {
    const question = routes[0].isDoubtful
      ? 'Is it more open than it was? The map of one side is incomplete.'
      : 'Do its remaining checks refuse every caller whom this one refused?';
    const told = this.tell(routes, this.stepAtEdit(routes[0]));
    return { ...told, id: `${RULE.id}:${told.file}:${told.lines}`, question, priority: 75 };
  }

  claimOf(routes: Weakening): Claim {
    const [first] = routes;
    const { now, edit, losses } = first;
    const [loss] = losses;
    const anchor = this.stepAtEdit(first);
    const told = this.tell(routes, anchor);
    const language = this.sources.all.get(now.handler.file)?.result.parsed.ir?.language ?? '';
    const isSure = routes.some((one) => one.losses[0].of !== 'check');
    return {
      ...told,
      bugId: `${RULE.id}:${told.file}:${told.lines}`,
      severity: isSure ? RULE.severity : 'Medium',
      category: RULE.category,
      stride: RULE.stride,
      cwe: cweOf(first, loss),
      location: anchor.location,
      evidence: evidenceText(told.trace, anchor),
      runtimeTrigger: this.maskEarlier(triggerOf(first)),
      entryPoints: routes
        .slice(0, MOST_ENTRY_POINTS)
        .map(({ now: { kind, method, path, access } }) => ({
          ...{ kind, ...(method && { method }), path, access },
        })),
      // A route that still needs some role is not lowered for it: the lost right is the bug.
      ...(now.access !== 'role' && { reach: now.access }),
      basis: isSure ? 'shown' : 'structural',
      cause: `${RULE.id}:${edit ? referenceTo(edit) : `lost ${referenceTo(loss.had ?? now.handler)}`}`,
      confidenceScore: new Confidence().score(RULE.id, isSure ? 'shown' : 'structural'),
      suggestedFix: RULE.alsoFor?.[language]?.help ?? RULE.help,
    };
  }

  private tell(
    [first, ...others]: Weakening,
    anchor: TraceStep,
  ): Pick<Claim, 'ruleId' | 'file' | 'lines' | 'claim' | 'crossReferences'> & {
    trace: TraceStep[];
  } {
    const { now, losses } = first;
    const [{ of, detail, use }] = losses;
    const { file, startLine: line } = anchor.location;
    const lead = (place: Place | undefined, note: string): TraceStep[] =>
      place && referenceTo(place) !== referenceTo({ file, line })
        ? [this.step('step', place, note)]
        : [];
    const more = others.length === 1 ? '1 more route' : `${others.length} more routes`;
    const sentences = [
      `${titleOfRef(now)} ${this.maskEarlier(detail)}.`,
      ...(of === 'access' || of === 'check' ? [OUTCOMES[now.access]] : []),
      ...(others.length > 0 ? [`The same change weakens ${more}.`] : []),
    ];
    const handlers = [first, ...others].slice(0, MOST_ENTRY_POINTS).map((one) => one.now.handler);
    return {
      ...{ ruleId: RULE.id, file, lines: `${line}`, claim: sentences.join(' ') },
      crossReferences: [...new Set([{ file, line }, ...handlers].map(referenceTo))],
      trace: [
        ...lead(now.handler, `${titleOfRef(now)} is handled here`),
        ...lead(use, 'nothing keeps this to the records of the caller'),
        anchor,
      ],
    };
  }

  private stepAtEdit(route: WeakenedRoute): TraceStep {
    const [{ had: check }] = route.losses;
    // A declared check stands at the call that adds its route, and only its right has its name.
    const right = route.losses.find(({ of }) => of === 'right')?.had;
    const had = check && right && referenceTo(right) === referenceTo(check) ? right : check;
    const note = had
      ? `the base checked \`${this.maskEarlier(had.code)}\` at ${referenceTo(had)}`
      : `in the base its access was ${route.was.access}`;
    return this.step('sink', placeOfWeakening(route), note);
  }

  /** The ledger masks its code, when it checks it against the file. */
  private step(role: TraceStep['role'], { file, line }: Place, note: string): TraceStep {
    const text = this.texts.get(file) ?? new LineMap(this.sources.all.get(file)?.result.text ?? '');
    this.texts.set(file, text);
    const whole = text.line(line);
    const code = whole.slice(0, MOST_COLUMNS);
    const [startColumn, endColumn] = [
      Math.max(code.search(/\S/), 0) + 1,
      code.trimEnd().length + 1,
    ];
    const location = { file, startLine: line, startColumn, endLine: line, endColumn };
    return { role, location, code, ...(code !== whole && { codeColumn: 1 }), note };
  }
}
