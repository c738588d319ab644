import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';

const [MOST_ROWS, MOST_CHARACTERS] = [6, 400];
const CHECKS_PER_STORE = 2;
const COMMON = 0.75;

/** Words the entry points for a model. Nothing is told of a file that it must not see. */
export class Table {
  /** The stages that most routes have. The brief names them once. */
  readonly common: readonly string[];
  private readonly ties: ReadonlyMap<string, { store: string; code: string; file: string }[]>;

  constructor(
    private readonly all: readonly EntryPoint[],
    private readonly isVisible: (place: { file: string }) => boolean,
  ) {
    const stages = all.flatMap((one) => [...new Set(this.stagesOf(one))]);
    this.common = [...groupBy(stages, (name) => name)].flatMap(([name, { length }]) =>
      length > all.length * COMMON && length > 2 ? name : [],
    );
    const ties = all.flatMap(({ records = [] }) =>
      records.flatMap(({ store, tie }) => (tie && isVisible(tie) ? { store, ...tie } : [])),
    );
    this.ties = groupBy(ties, ({ store }) => store);
  }

  /** The entry points of one handler. Those that differ only in their method share a row. */
  rows(some: readonly EntryPoint[]): string {
    const rows = [...groupBy(some, (one) => this.rowOf(one))].map(([row, same]) =>
      `${same.map(({ method, kind }) => method ?? kind).join('|')} ${row}`.slice(
        0,
        MOST_CHARACTERS,
      ),
    );
    const more = rows.splice(MOST_ROWS).length;
    const { name = '', file = '', line = 1 } = some[0]?.handler ?? {};
    const handler = `${name} ${file.split('/').slice(-2).join('/')}:${line}`.trim();
    return `${rows.join('\n  ')}${more > 0 ? ` and ${more} more` : ''} → ${handler}`;
  }

  /** How routes that are not `shown` tie to the caller the records that these let any input pick. */
  siblings(some: readonly EntryPoint[], shown: ReadonlySet<string>): string[] {
    const picked = some.flatMap(({ records = [] }) =>
      records.flatMap(({ store, input, tie }) => (input !== undefined && !tie ? store : [])),
    );
    return [...new Set(picked)].flatMap((store) => {
      const others = this.ties.get(store)?.filter(({ file }) => !shown.has(file)) ?? [];
      return mostFrequent(others.map(({ code, file }) => `${store}: \`${code}\` in ${file}`))
        .slice(0, CHECKS_PER_STORE)
        .map(([text]) => text);
    });
  }

  /** The roles and permissions that routes ask for, each with its count. */
  rights(): [string, number][] {
    return mostFrequent(this.all.flatMap((one) => this.rightsOf(one)));
  }

  private rowOf(one: EntryPoint): string {
    const stages = this.stagesOf(one);
    const own = stages.filter((name) => !this.common.includes(name));
    const lacked = one.kind === 'http' ? this.common.filter((name) => !stages.includes(name)) : [];
    const rights = this.rightsOf(one).filter((name) => !own.includes(name));
    return [
      `${one.path} (${one.access})`,
      own.length > 0 && `after ${own.join(', ')}`,
      lacked.length > 0 &&
        `without ${lacked.length > 3 ? 'the usual middleware' : lacked.join(', ')}`,
      rights.length > 0 && `asks ${rights.join(', ')}`,
    ]
      .filter(Boolean)
      .join('; ');
  }

  private stagesOf({ chain }: EntryPoint): string[] {
    return chain.filter(this.isVisible).map(({ name }) => name);
  }

  private rightsOf({ rights = [] }: EntryPoint): string[] {
    return rights.filter(this.isVisible).map(({ name }) => name);
  }
}

export function mostFrequent(texts: readonly string[]): [string, number][] {
  return [...groupBy(texts, (text) => text)]
    .map(([text, { length }]): [string, number] => [text, length])
    .sort((a, b) => b[1] - a[1]);
}
