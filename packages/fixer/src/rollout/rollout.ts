import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, groupBy, type Finding } from '@bug-hunter/contracts/internal';
import type { WorkingCopy } from '../copy/working-copy.js';
import { applyEdits, collide, withoutBom, type Edit } from '../edits.js';
import type { FixOutcome } from '../fix-report.js';
import type { Program } from '../program/program.js';
import type { Checks, FixRunOptions, Rescan } from './api.js';
import { checkFault, rescanFault, type Fault } from './judge.js';
import { askWriter, readText } from './written-fix.js';

export type Decision = Pick<FixOutcome, 'status' | 'detail' | 'by' | 'stage'>;

interface Candidate {
  /** The finding's id in the user's scan. */
  id: string;
  /** As the round's scan has it. */
  finding: Finding;
  file: string;
  edits: Edit[];
  by: NonNullable<FixOutcome['by']>;
  summary: string;
}

/** The copy with some fixes in it, which have passed. */
interface State {
  texts: ReadonlyMap<string, string>;
  scan: Rescan;
  /** The findings that are left, by their ids in the user's scan. */
  open: ReadonlyMap<string, Finding>;
  fixedIds: ReadonlySet<string>;
}

/**
 * Tries fixes in rounds. Those of one round are written against the same text and checked together.
 * A fix that collides with another waits for the next round, whose scan gives its new position.
 */
export class Rollout {
  readonly decisions = new Map<string, Decision>();
  private state: State;
  private program: Program | undefined;

  constructor(
    private readonly copy: WorkingCopy,
    private readonly options: Omit<FixRunOptions, 'verification'>,
    private readonly checks: { before: Checks; run(): Promise<Checks> } | undefined,
    scan: Rescan,
    /** The only files that a fix may change. */
    private readonly editable: ReadonlySet<string>,
  ) {
    const { kept } = options.compare(options.report.findings, scan.findings);
    const open = new Map(kept.map(({ before, after }) => [before.bugId, after]));
    this.state = { texts: new Map(), scan, open, fixedIds: new Set() };
  }

  get result(): Pick<State, 'texts' | 'fixedIds'> {
    return this.state;
  }

  /** The canary is the first findings that get a fix. It resolves to false when one of them fails. */
  async run(ids: readonly string[], canarySize: number): Promise<boolean> {
    for (const id of ids.filter((one) => !this.state.open.has(one))) {
      const detail = 'A scan of the temporary copy does not find it, so no fix could be checked.';
      this.decisions.set(id, { status: 'declined', detail });
    }
    const waiting = (): string[] => ids.filter((id) => !this.decisions.has(id));
    while (waiting().length > 0) {
      const room = canarySize - this.state.fixedIds.size;
      const stage = room > 0 ? 'canary' : 'rollout';
      const candidates = await this.propose(waiting(), room > 0 ? room : Infinity, stage);
      await this.settle(this.state, [], candidates, stage);
      if (stage === 'canary' && this.undoneCount() > 0) return false;
    }
    return true;
  }

  private undoneCount(): number {
    return [...this.decisions.values()].filter(({ status }) => status === 'undone').length;
  }

  private async propose(
    ids: readonly string[],
    most: number,
    stage: Decision['stage'],
  ): Promise<Candidate[]> {
    const { fixByRule, Program } = await import('../mechanical/index.js');
    const { copy, options, state } = this;
    const { writer } = options;
    const paths = options.snapshot.entries
      .map(({ path }) => path)
      .filter((path) => copy.holds(path));
    const read = (path: string): string | undefined =>
      copy.holds(path) ? decode(readFileSync(join(copy.root, path))).text : undefined;
    const program = new Program({ paths, read, resolve: options.resolveImport }, this.program);
    this.program = program;
    const { fixPython, Repository } = await import('../python/index.js');
    const { readPython, resolveImport: resolve } = options;
    const python = readPython && new Repository({ paths, read, resolve }, readPython);
    const candidates: Candidate[] = [];
    copy.reset(state.texts);
    for (const id of ids) {
      if (stage === 'canary' && this.undoneCount() > 0) break;
      const finding = state.open.get(id);
      // A guard at one place of a cause can hide the next from a rescan, and still not protect it.
      const isAlike = (one: Candidate): boolean => one.finding.cause === finding?.cause;
      const isJoined = finding?.cause !== undefined && candidates.some(isAlike);
      if (candidates.length >= most && !isJoined) continue;
      if (finding === undefined) {
        this.decisions.set(id, {
          status: 'fixed',
          detail: 'The rescan no longer finds it, after another fix.',
          stage,
        });
        continue;
      }
      const ruled =
        python && finding.file.endsWith('.py')
          ? await fixPython(finding, python)
          : fixByRule(finding, program);
      const file = ('edits' in ruled && ruled.file) || finding.file;
      if (!this.editable.has(file)) {
        const detail = `Its fix belongs in ${file}, which is outside the scanned paths.`;
        this.decisions.set(id, { status: 'declined', detail });
        continue;
      }
      const whole = copy.holds(file) ? readText(copy.root, file) : undefined;
      const text = whole && withoutBom(whole);
      // The parser would drop a second BOM, and every edit would be off by one.
      if (text === undefined || text !== withoutBom(text)) {
        const detail = `${file} is a link, or is not UTF-8 throughout, so an edit could damage it.`;
        this.decisions.set(id, { status: 'declined', detail });
        continue;
      }
      const taken = candidates.filter((one) => one.file === file).flatMap(({ edits }) => edits);
      if ('edits' in ruled) {
        if (!collide(taken, ruled.edits))
          candidates.push({ id, finding, by: 'rule', ...ruled, file });
      } else if (writer === undefined) {
        this.decisions.set(id, { status: 'declined', detail: ruled.declined });
      } else if (taken.length === 0) {
        const by = writer.kind;
        const written = await askWriter(writer, copy, { finding, text }, options);
        copy.reset(state.texts);
        if ('status' in written) this.decisions.set(id, { ...written, by, stage });
        else {
          // It reaches past both ends, so that it collides with an insertion there too.
          const edits = [{ start: -1, end: text.length + 1, text: written.text }];
          candidates.push({ id, finding, file, edits, by, summary: written.summary });
        }
      }
    }
    return candidates;
  }

  /** Keeps those of `trying` that pass together with `passed`, halving a group that fails. */
  private async settle(
    base: State,
    passed: readonly Candidate[],
    trying: readonly Candidate[],
    stage: Decision['stage'],
  ): Promise<readonly Candidate[]> {
    if (trying.length === 0) return passed;
    const all = [...passed, ...trying];
    const result = await this.attempt(base, all);
    if ('scan' in result) {
      this.state = result;
      for (const { id, by, summary } of trying) {
        this.decisions.set(id, { status: 'fixed', detail: summary, by, stage });
      }
      return all;
    }
    if (trying.length === 1) {
      const { detail, isPartial } = result;
      for (const { id, by } of trying) {
        // A rule that falls short for one finding says nothing about its fixes for the others.
        const declined = `The mechanical fix is not enough. ${detail}`;
        this.decisions.set(
          id,
          isPartial && by === 'rule'
            ? { status: 'declined', detail: declined }
            : { status: 'undone', detail, by, stage },
        );
      }
      return passed;
    }
    const half = Math.ceil(trying.length / 2);
    const first = await this.settle(base, passed, trying.slice(0, half), stage);
    return this.settle(base, first, trying.slice(half), stage);
  }

  /** The state with these fixes, or why it fails. */
  private async attempt(base: State, candidates: readonly Candidate[]): Promise<State | Fault> {
    const { dropUnusedBindings } = await import('../mechanical/index.js');
    const { copy, options, checks } = this;
    copy.reset(base.texts);
    const texts = new Map(base.texts);
    const sides = new Map<string, Record<'earlier' | 'later', string>>();
    for (const [path, own] of groupBy(candidates, ({ file }) => file)) {
      const whole = readText(copy.root, path) ?? '';
      const before = withoutBom(whole);
      const edited = applyEdits(
        before,
        own.flatMap(({ edits }) => edits),
      );
      const after = own[0]?.by === 'rule' ? dropUnusedBindings(path, before, edited) : edited;
      sides.set(path, { earlier: before, later: after });
      texts.set(path, whole.slice(0, whole.length - before.length) + after);
    }
    copy.reset(texts);

    const scan = await options.rescan(copy.root, copy.scratch);
    const comparison = options.compare(
      base.scan.findings,
      scan.findings,
      (side, path) => sides.get(path)?.[side],
    );
    const targets = candidates.map(({ finding }) => finding);
    const fault = rescanFault(base.scan, scan, comparison, targets);
    if (fault !== undefined) return fault;

    const fixedIds = new Set([...base.fixedIds, ...candidates.map(({ id }) => id)]);
    if (checks) {
      const failure = checkFault(checks.before, await checks.run(), fixedIds);
      const rewritten = copy.changes().find((path) => texts.has(path));
      copy.reset(texts);
      if (failure !== undefined) return { detail: failure };
      if (rewritten)
        return { detail: `A check rewrote ${rewritten}, so what passed is not this fix.` };
    }
    const moved = new Map(comparison.kept.map(({ before, after }) => [before.bugId, after]));
    const open = [...base.open].flatMap(([id, { bugId }]): [string, Finding][] => {
      const finding = moved.get(bugId);
      return finding ? [[id, finding]] : [];
    });
    return { texts, scan, open: new Map(open), fixedIds };
  }
}
