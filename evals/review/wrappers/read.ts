import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { z } from 'zod';
import { MAX_BUFFER, type CaseFolder, type Reply } from './case-folder.js';
import { submissionSchema } from './submission.js';

const MOST_CHARACTERS = 30_000;
const LONGEST_LINE = 2000;
const LONGEST_MATCH = 300;
const USAGE =
  'Usage: read ls [-R] [PATH] | cat FILE... | lines FILE FROM TO | grep [-i] [-l] REGEX [PATH...] | submit';

/** The path from the tree's root. The other arm's artifacts are no part of the tree. */
function inTree(tree: string, path: string): string {
  const full = resolve(tree, path);
  const inner = existsSync(full) ? relative(realpathSync(tree), realpathSync(full)) : '..';
  if (/^(\.\.|\.git|\.bug-hunter)(\/|$)/.test(inner)) throw new Error(`${path}: not in the tree`);
  return inner || '.';
}

function git(tree: string, args: readonly string[]): string[] {
  const settings = ['--literal-pathspecs', '-c', 'core.quotePath=false'];
  const options = { cwd: tree, encoding: 'utf8', maxBuffer: MAX_BUFFER } as const;
  const { status, stdout, stderr } = spawnSync('git', [...settings, ...args], options);
  if (status !== 0 && status !== 1) throw new Error(stderr.trim());
  return stdout.split('\n').filter(Boolean);
}

function clip(line: string, length: number): string {
  return line.length > length ? `${line.slice(0, length)}…` : line;
}

function list(tree: string, args: readonly string[]): string[] {
  const folder = inTree(tree, args.find((arg) => arg !== '-R') ?? '.');
  const files = git(tree, ['ls-files', '--', folder]).map((file) => relative(folder, file) || file);
  if (args.includes('-R')) return files;
  return [...new Set(files.map((file) => file.replace(/\/.*/, '/')))];
}

function numbered(tree: string, file: string): string[] {
  const text = readFileSync(resolve(tree, inTree(tree, file)), 'utf8');
  if (text.includes('\0')) return ['(not text)'];
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  return lines.map((line, index) => `${index + 1}\t${clip(line, LONGEST_LINE)}`);
}

function concatenate(tree: string, files: readonly string[]): string[] {
  return files.flatMap((file) => [
    ...(files.length > 1 ? [`==> ${file}`] : []),
    ...numbered(tree, file),
  ]);
}

function grep(tree: string, args: readonly string[]): string[] {
  const first = args.findIndex((arg) => !/^-[iln]+$/.test(arg));
  const [pattern, ...paths] = first < 0 ? [] : args.slice(first);
  if (pattern === undefined) throw new Error(USAGE);
  const flags = ['--no-color', '-nIP', ...args.slice(0, first)];
  const places = paths.map((path) => inTree(tree, path));
  const matches = git(tree, ['grep', ...flags, '-e', pattern, '--', ...places]);
  return matches.length > 0 ? matches.map((line) => clip(line, LONGEST_MATCH)) : ['No match.'];
}

function submit(folder: CaseFolder): string[] {
  const parsed = submissionSchema.safeParse(JSON.parse(readFileSync(0, 'utf8')));
  if (!parsed.success) throw new Error(`Rejected:\n${z.prettifyError(parsed.error)}`);
  const { findings } = parsed.data;
  for (const place of findings.flatMap((finding) => [finding, ...finding.related])) {
    place.file = inTree(folder.tree, place.file);
  }
  mkdirSync(folder.of('baseline'), { recursive: true });
  writeFileSync(folder.findingsFile, JSON.stringify({ findings }));
  return ['The review is over.'];
}

function answer(folder: CaseFolder, [command, ...args]: readonly string[]): string[] {
  const { tree } = folder;
  const [file, from, to] = [args[0], Number(args[1]), Number(args[2])];
  if (command === 'ls') return list(tree, args);
  if (command === 'grep') return grep(tree, args);
  if (command === 'submit') return submit(folder);
  if (command === 'cat' && file !== undefined) return concatenate(tree, args);
  if (command === 'lines' && file !== undefined && from >= 1 && to >= from) {
    return numbered(tree, file).slice(from - 1, to);
  }
  throw new Error(USAGE);
}

function cut(lines: readonly string[]): string {
  const text = `${lines.join('\n')}\n`;
  if (text.length <= MOST_CHARACTERS) return text;
  // The note has to fit too, or the agent's own shell would cut it off.
  const kept = text.slice(0, text.lastIndexOf('\n', MOST_CHARACTERS - 100) + 1);
  const left = text.slice(kept.length).split('\n').length - 1;
  return `${kept}[Cut at 30,000 characters: ${left} more lines. Ask for the rest.]\n`;
}

/** The baseline's only view of the tree. */
export function read(folder: CaseFolder, args: readonly string[]): Reply {
  const role = 'baseline';
  try {
    return { role, text: cut(answer(folder, args)), exitCode: 0, over: args[0] === 'submit' };
  } catch (error) {
    return { role, text: cut([(error as Error).message]), exitCode: 2 };
  }
}
