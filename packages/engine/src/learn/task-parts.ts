import { BY_EXPOSURE, LineMap, type EntryPoint, type Gap } from '@bug-hunter/contracts/internal';
import { clipCode, compareEntryPoints, groupBy } from '@bug-hunter/contracts/internal';
import { maskEntryPoints } from '@bug-hunter/contracts/internal';
import { knownNames } from './learned-file.js';
import type { Lesson } from './lesson.js';

const LINE_WIDTH = 160;
const PATHS_A_LINE = 12;

interface Place {
  file: string;
  line: number;
}

/** Each list is in the order of its worth. All text is masked, and from files in scope. */
export class TaskParts {
  readonly entryPoints: EntryPoint[];
  private readonly texts: Map<string, LineMap> = new Map();

  constructor(private readonly lesson: Lesson) {
    const isShown = ({ file }: Place): boolean => lesson.sources.inScope.has(file);
    this.entryPoints = maskEntryPoints(lesson.before.entryPoints, lesson.secrets.mask)
      .sort(compareEntryPoints)
      .map(({ chain, check, ...one }) => ({
        ...one,
        chain: chain.filter(isShown),
        check: check && isShown(check) ? check : undefined,
      }));
  }

  /** Routes with the same access and the same check share a line. */
  routes(): string[] {
    // What a policy is about comes first, so that a cut costs the least.
    return BY_EXPOSURE.flatMap((access) => {
      const some = this.entryPoints.filter((one) => one.access === access);
      const groups = groupBy(some, ({ kind, check }) =>
        [access, kind, check && kind !== 'tool' && `(${clipCode(check.code, 60)})`]
          .filter(Boolean)
          .join(' '),
      );
      return [...groups].flatMap(([heading, group]) => {
        const paths = [...groupBy(group, ({ path }) => path)].map(([path, same]) => {
          const methods = [...new Set(same.flatMap(({ method }) => method ?? []))].join('|');
          return `${methods} ${clipCode(path, LINE_WIDTH)}`.trim();
        });
        return Array.from({ length: Math.ceil(paths.length / PATHS_A_LINE) }, (_, at) => {
          const row = paths.slice(at * PATHS_A_LINE, (at + 1) * PATHS_A_LINE);
          return `${heading}: ${row.join(', ')}`;
        });
      });
    });
  }

  /** The names in the chains, then the checks with their code, the undecided ones first. */
  middleware(): string[] {
    const uses = this.entryPoints.flatMap(({ chain }) => [
      ...new Map(chain.map((stage) => [stage.name, stage])).values(),
    ]);
    const names = [...groupBy(uses, ({ name }) => name).values()]
      .sort((a, b) => b.length - a.length)
      .slice(0, 25)
      .flatMap(([first, ...others]) =>
        first
          ? `${clipCode(first.name, 60)} on ${others.length + 1} (${first.file}:${first.line})`
          : [],
      );
    const checked = groupBy(this.entryPoints, ({ access, check }) =>
      // What was not found is the same at each route of a file.
      check ? [access, check.file, access === 'unknown' ? check.note : check.line].join() : '',
    );
    const isOpen = ([first]: EntryPoint[]): number => Number(first?.access === 'unknown');
    const checks = [...checked.values()]
      .sort((a, b) => isOpen(b) - isOpen(a) || b.length - a.length)
      .flatMap(([first, ...others]) => {
        if (!first?.check) return [];
        const { access, check } = first;
        const head = `${access} on ${others.length + 1}: ${clipCode(check.note, LINE_WIDTH)}`;
        return `${head}\n${this.code(check, 2, access === 'unknown' ? 6 : 2)}`;
      });
    return [...(names.length > 0 ? [names.join('\n')] : []), ...checks];
  }

  /** After the first `inFull`, a gap has only its proposal and one line of code. */
  gaps(inFull: number): string[] {
    return this.lesson.before.blindGaps.flatMap((gap, at) => this.gap(gap, at < inFull));
  }

  known(): string[] {
    const { config } = this.lesson;
    return this.shown(knownNames(config, config.learned));
  }

  private gap({ reason, detail, cause, file, line = 1 }: Gap, isFull: boolean): string[] {
    const [said] = this.shown([detail]);
    if (cause === undefined || said === undefined) return [];
    const [first = { file, line }, ...others] = cause.places;
    const second = others.find((one) => one.file !== first.file || one.line > first.line + 2);
    const rows = this.shown(cause.rows.slice(0, 3).map((row) => `proposed ${JSON.stringify(row)}`));
    if (!isFull) return [`${rows[0] ?? said}\n${this.code(first, 0, 0)}`];
    const lines = [
      `${reason}, ${cause.count} places, ${cause.entryPoints} entry points: ${said}`,
      ...rows,
      this.code(first, 2, 2),
      ...(second ? [this.code(second, 0, 0)] : []),
    ];
    return [lines.join('\n')];
  }

  private shown(texts: readonly string[]): string[] {
    const { secrets, namesHiddenFile } = this.lesson;
    return texts
      .filter((text) => !namesHiddenFile(text))
      .map((text) => clipCode(secrets.mask(text), 400));
  }

  private code({ file, line }: Place, above: number, below: number): string {
    const { sources, secrets } = this.lesson;
    if (!sources.inScope.has(file)) return '';
    const text = this.texts.get(file) ?? new LineMap(secrets.shown(file) ?? '');
    this.texts.set(file, text);
    const lines = [`${file}:${line}`];
    for (let at = Math.max(1, line - above); at <= Math.min(text.count, line + below); at++) {
      const code = text.line(at).trim();
      if (code !== '') lines.push(`${at === line ? '>' : ' '} ${clipCode(code, LINE_WIDTH)}`);
    }
    return lines.join('\n');
  }
}
