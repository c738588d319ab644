import type { RawEntry } from './file-names.js';
import type { Git } from './git.js';

export interface GitEntry extends RawEntry {
  id: string;
  /** A sparse checkout keeps it out of the working tree. */
  sparse: boolean;
  conflicted: boolean;
}

function kindOf(mode: string): RawEntry['kind'] {
  return mode === '160000' ? 'submodule' : mode === '120000' ? 'symlink' : 'file';
}

function records(output: string): { fields: string[]; raw: string }[] {
  return output
    .split('\0')
    .map((record) => {
      const tab = record.indexOf('\t');
      return { fields: record.slice(0, tab).split(' '), raw: record.slice(tab + 1) };
    })
    .filter(({ raw }) => !/(^|\/)(|\.|\.\.|\.git)(\/|$)/i.test(raw));
}

/** A conflicted path is listed once. */
export async function listIndex(git: Git): Promise<GitEntry[]> {
  const { stdout } = await git.output(['ls-files', '-z', '--stage', '-t']);
  const byPath = new Map<string, GitEntry>();
  for (const { fields, raw } of records(stdout)) {
    const [tag, mode = '', id = '', stage] = fields;
    byPath.set(raw, {
      raw,
      kind: kindOf(mode),
      id,
      sparse: tag === 'S',
      conflicted: stage !== '0',
    });
  }
  return [...byPath.values()];
}

export async function listTree(git: Git, tree: string): Promise<GitEntry[]> {
  const { stdout } = await git.output(['ls-tree', '-r', '-z', '--full-tree', tree]);
  return records(stdout).map(({ fields: [mode = '', , id = ''], raw }) => {
    return { raw, kind: kindOf(mode), id, sparse: false, conflicted: false };
  });
}
