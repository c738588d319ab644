import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { LIBRARY_MODELS } from '@bug-hunter/analyzer/internal';
import { Command, Option } from 'commander';
import { check, type Verdict } from './check.js';
import { childIn, installed } from './child.js';
import { claimsOf, gapsOf } from './claims.js';
import { LANGUAGES } from './languages.js';

const command: Command = new Command('npm run sanitizers --')
  .description('Feeds attacks to the real function behind each sanitizer and guard row.')
  .addOption(
    new Option('--language <name>', 'only this one').choices(LANGUAGES.map(({ name }) => name)),
  )
  .option('--only <text>', 'only the rows whose route holds this text')
  .option('--list', 'also print what holds, and what is not run')
  .option(
    '--cache <folder>',
    'where the libraries are installed',
    join(homedir(), '.cache', 'bug-hunter-evals', 'sanitizers'),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const options = command.opts<{ language?: string; only?: string; list?: true; cache: string }>();

const chosen = LANGUAGES.filter(({ name }) => name === (options.language ?? name))
  .map((language) => {
    const all = claimsOf(LIBRARY_MODELS[language.name] ?? [], language.probes);
    const claims = [...all, ...(language.claims ?? [])].filter(({ row }) =>
      row.includes(options.only ?? ''),
    );
    return { language, claims, gaps: gapsOf(all, language.probes) };
  })
  .filter(({ claims }) => claims.length > 0);
if (chosen.length === 0)
  command.error(`error: No sanitizer or guard has "${options.only}" in its route.`);

for (const { language, claims, gaps } of chosen) {
  const verdicts = check(claims, childIn(installed(language, resolve(options.cache)), language));
  const counts = new Map<Verdict['is'], number>([
    ['holds', 0],
    ['wrong', 0],
  ]);
  for (const { route, is, notes } of verdicts) {
    counts.set(is, (counts.get(is) ?? 0) + 1);
    if (is === 'wrong' || options.list) console.log([`${is}: ${route}`, ...notes].join('\n    '));
  }
  for (const gap of gaps) console.log(gap);
  const totals = [...counts].map(([is, count]) => `${is} ${count}`).join(', ');
  console.log(`${language.name}: ${totals}, gaps ${gaps.length}`);
  if (counts.get('wrong') || gaps.length > 0) process.exitCode = 1;
}
