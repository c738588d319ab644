import { posix } from 'node:path';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import type { SnapshotFiles } from '../resolve/snapshot-files.js';

/** A folder that Python is started in, or that is built into a distribution. */
export interface PythonProject {
  folder: string;
  /** The names that its folder and its manifests give it, as `importName` spells them. */
  names: ReadonlySet<string>;
  /** The folders that may hold its packages, besides its own. */
  sourceFolders: readonly string[];
  /** The libraries that it seems to depend on, as `importName` spells them. */
  libraries: ReadonlySet<string>;
}

const MARKER =
  /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|manage\.py|Pipfile|requirements[\w.-]{0,40}\.(?:txt|in))$/;
// setup.py is a program, so all of these files are read as loose text.
const OWN_NAME = /\bname[ \t]{0,8}=[ \t]{0,8}["']?([\w.-]{1,100})/;
/** Only these hold requirements: elsewhere a quoted word may be one of its own packages. */
const REQUIREMENT_LIST =
  /(?:dependencies|requires?)["']?[ \t]{0,8}[=:]\s{0,8}\[(?:[^[\]]|\[[^[\]]{0,100}\]){0,8000}|^\[[\w.-]{0,60}(?:dependencies|packages)\](?:\r?\n(?!\[).{0,300}){0,300}|^install_requires[ \t]{0,8}=(?:\r?\n[ \t].{0,300}){0,300}/gm;
const REQUIREMENT =
  /(?:^[ \t]{0,16}|["'])([A-Za-z][\w.-]{0,100})(?=[ \t]{0,8}(?:[<>=!~[;@(#"']|$))/gm;
const SOURCE_FOLDER =
  /(?:\b(?:where|from|pythonpath|python-source)|""|''|^[ \t]{1,8})[ \t]{0,8}[=:][ [\t]{0,8}["']?([\w./-]{1,100})|\bfind_\w{0,10}packages\(["']([\w./-]{1,100})/gm;

/** A distribution's name and its module's, spelt alike: `PyYAML` and `yaml`, `python-jose` and `jose`. */
export function importName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[-.]/g, '_')
    .replace(/^py(?:thon)?_?(?=.)|_(?:py|python|binary)$/g, '');
}

/** The projects by folder. The root is always one. */
export function findProjects(files: SnapshotFiles): Map<string, PythonProject> {
  const markers = groupBy(
    [...files.paths].filter((path) => MARKER.test(path)),
    (path) => posix.dirname(path),
  );
  const folders = [...new Set(['.', ...markers.keys()])].sort(compareText);
  return new Map(
    folders.map((folder) => [folder, readProject(files, folder, markers.get(folder) ?? [])]),
  );
}

function readProject(
  files: SnapshotFiles,
  folder: string,
  markers: readonly string[],
): PythonProject {
  const textsOf = (name: RegExp): string[] =>
    markers.filter((path) => name.test(path)).map((path) => files.text(path) ?? '');
  const manifests = textsOf(/(?:\.toml|\.cfg|setup\.py|Pipfile)$/);
  const declared = manifests.flatMap((text) => OWN_NAME.exec(text)?.[1] ?? []).map(importName);
  const lists = [
    ...textsOf(/\.(?:txt|in)$/),
    ...manifests.flatMap((text) => text.match(REQUIREMENT_LIST) ?? []),
  ];
  const inner = ['src', ...captured(manifests, SOURCE_FOLDER)].map((name) =>
    posix.join(folder, name, '.'),
  );
  return {
    folder,
    names: new Set([importName(posix.basename(folder)), ...declared]),
    sourceFolders: [...new Set(inner)].filter((path) => path !== folder && files.folders.has(path)),
    libraries: new Set(
      captured(lists, REQUIREMENT)
        .map(importName)
        .filter((name) => !declared.includes(name)),
    ),
  };
}

function captured(texts: readonly string[], pattern: RegExp): string[] {
  return texts.flatMap((text) =>
    [...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? ''),
  );
}
