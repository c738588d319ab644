import type { ModelsCheck } from '@bug-hunter/engine';

type Checked = ModelsCheck['rows'][number];

const MOST_PLACES = 10;

function subjectOf({ row }: Checked): string {
  if ('route' in row) return row.route;
  if (row.type === 'signature')
    return row.parameters.map(({ names }) => names.join('|')).join(', ');
  return row.type === 'exports' ? row.files : row.text;
}

function outcomeOf({ status, matches, hint }: Checked): string[] {
  if (status === 'mistyped') return ['mistyped'];
  if (status === 'matches-nothing') return ['matches nothing', ...(hint ? [hint] : [])];
  const rest = matches.length - MOST_PLACES;
  return [
    ...matches.slice(0, MOST_PLACES).map(({ file, line, code }) => `${file}:${line}  ${code}`),
    ...(rest > 0 ? [`and ${rest} more, which --format json lists`] : []),
  ];
}

export function placeOfRow({ config, learned }: Checked): string {
  if (config === undefined) return `learned models[${learned}]`;
  return `models[${config.at}]${config.file === 'bug-hunter.config.json' ? '' : ` of ${config.file}`}`;
}

/** The lines of `models check`. */
export function describeRows({ rows }: ModelsCheck): string[] {
  if (rows.length === 0) return ['The config has no rows under "models".'];
  const count = (status: Checked['status']): number =>
    rows.filter((one) => one.status === status).length;
  return [
    ...rows.flatMap((checked) => [
      `${placeOfRow(checked)}  ${checked.row.type} ${subjectOf(checked)}`,
      ...outcomeOf(checked).map((line) => `  ${line}`),
      '',
    ]),
    [
      `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`,
      `${count('matches')} matching`,
      `${count('matches-nothing')} matching nothing`,
      `${count('mistyped')} mistyped`,
    ].join(' · '),
  ];
}
