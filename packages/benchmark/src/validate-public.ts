import { digestOf, parseJson, type Document } from './document.js';
import { digestProblem, parseLabels, parseManifest, type Label } from './suite.js';
import { normalPath, wordsOf } from './vocabulary.js';

export interface Validation {
  ok: boolean;
  errors: string[];
  manifestSha256: string;
  /** Without labels, neither the digest nor leaks were checked. */
  labelsChecked: boolean;
}

const LABEL_KEY: RegExp =
  /^(expected|labels?|labelids?|findings|bugids?|keywords|keywordgroups|runtimetrigger|claim|evidence|lines?|(other)?locations|cwes?|vulnerable)$/;

interface Entry {
  field: string;
  key: string;
  value: unknown;
  /** The index of the case that holds it. */
  owner?: number;
}

/** Every value at any depth. An array's items take the array's key. */
function entriesOf(root: unknown): Entry[] {
  const entries: Entry[] = [{ field: '', key: '', value: root }];
  for (const { field, key, value, owner } of entries) {
    if (typeof value !== 'object' || value === null) continue;
    for (const [name, child] of Object.entries(value)) {
      const place = Array.isArray(value)
        ? { field: `${field}[${name}]`, key, owner: field === 'cases' ? Number(name) : owner }
        : { field: field ? `${field}.${name}` : name, key: name, owner };
      entries.push({ ...place, value: child });
    }
  }
  return entries;
}

function leaksIn(text: string, key: string, label: Label): string[] {
  const paths = [label, ...label.otherLocations].map(({ file }) => normalPath(file));
  const plain = text.replaceAll('\\', '/');
  if (key === 'sourceFiles') {
    const marked = (path: string): boolean =>
      [':', '#', ' '].some((mark) => normalPath(text).startsWith(path + mark));
    return paths.filter(marked).map((path) => `a place in "${path}"`);
  }
  if (['language', 'framework', 'matcher', 'anchor', 'unlabelled'].includes(key)) return [];
  // A case's category is public, even where it holds a keyword.
  const words = wordsOf(text).replaceAll(wordsOf(label.category), ' | ');
  return [
    ...paths.filter((path) => plain.includes(path)).map((path) => `the path "${path}"`),
    ...[...label.keywordGroups.flat(), ...label.cwes]
      .filter((keyword) => words.includes(wordsOf(keyword)))
      .map((keyword) => `the keyword "${keyword}"`),
  ];
}

/** Whether a manifest is safe to show to the tool under test. */
export function validatePublic(document: Document, labelsDocument?: Document): Validation {
  const manifest = parseManifest(document);
  const entries = entriesOf(parseJson(document));
  const errors = entries
    .filter(
      ({ field, key }) => field.endsWith(key) && LABEL_KEY.test(wordsOf(key).replaceAll(' ', '')),
    )
    .map(({ field }) => `${document.file}: ${field}: this key belongs in the private labels`);
  if (labelsDocument) {
    const labels = parseLabels(labelsDocument, manifest);
    const problem = digestProblem(document, labels);
    if (problem) errors.push(`${labelsDocument.file}: publicManifestSha256: ${problem}`);
    for (const { field, key, value, owner } of entries) {
      if (typeof value !== 'string') continue;
      const leaks = labels.cases
        .filter(({ id }) => owner === undefined || id === manifest.cases[owner]?.id)
        .flatMap(({ findings }) => findings.flatMap((label) => leaksIn(value, key, label)));
      for (const leak of new Set(leaks)) errors.push(`${document.file}: ${field}: leaks ${leak}`);
    }
  }
  const labelsChecked = labelsDocument !== undefined;
  return { ok: errors.length === 0, errors, manifestSha256: digestOf(document), labelsChecked };
}
