import fc from 'fast-check';
import type { Project } from './examine.js';

const PIECES = [
  ...String.raw`( ) [ ] { } < > </ /> , ; : . ... ?. ? = => := == * ** % @ # \ / /* */ // ' " """ f" | ! ~
    {{ }} {% %} {# (?: (?P<a> (?<= [^ {9999999} \1 \u{ %s %(a)s {0} 0 -1 1e999 __proto__ constructor
    prototype toString this self super arguments async await yield class def function lambda return
    break continue try catch except finally if else elif for while in of with as match case switch
    import from export default require global nonlocal del delete new const let enum namespace
    func type struct interface map chan go defer goto select range fallthrough package var nil iota _ & <-
    <script> </script> bug-hunter-ignore`.split(/\s+/),
  ...['`', '${', '\n', '\r', '\n    ', '\t', '\0', '\u2028', '\ufeff', '\ud800', '😀', 'İ'],
];
const TOKEN = /\w+|\s+|[^]/gu;

interface Edit {
  kind: (typeof KINDS)[number];
  at: number;
  from: number;
  length: number;
  piece: string;
}

// Most edits keep the syntax whole, as the patterns do not look at a repaired tree.
const KINDS = [
  ...(['rename', 'rename', 'rename', 'copy-line', 'copy-line', 'drop-line'] as const),
  ...(['drop', 'insert', 'replace', 'splice', 'repeat', 'cut'] as const),
];

function applyEdit(text: string, { kind, length, piece, ...edit }: Edit): string {
  const parts = [...(text.match(kind.endsWith('line') ? /[^\n]*\n?/g : TOKEN) ?? [''])];
  const places = [...parts.keys()].filter((at) => kind !== 'rename' || /\w/.test(parts[at] ?? ''));
  const [at = 0, from = 0] = [edit.at, edit.from].map((roll) => places[roll % places.length]);
  const run = (start: number, count: number): string => parts.slice(start, start + count).join('');
  const [removed, added] = {
    rename: [1, run(from, 1)] as const,
    'copy-line': [0, run(from, 1)] as const,
    'drop-line': [1, ''] as const,
    drop: [length, ''] as const,
    insert: [0, piece] as const,
    replace: [1, piece] as const,
    splice: [length, run(from, length)] as const,
    repeat: [0, run(at, length).repeat(40).slice(0, 4000)] as const,
    cut: [parts.length, ''] as const,
  }[kind];
  return parts.toSpliced(at, removed, added).join('');
}

/** Seed projects with a few edits in each file. The same seed gives the same mutants. */
export function* mutants(
  seeds: readonly Project[],
  seed: number,
  count: number,
): Generator<Project> {
  const roll = fc.nat(1 << 30);
  const edit = fc.record({
    kind: fc.constantFrom(...KINDS),
    at: roll,
    from: roll,
    length: fc.integer({ min: 1, max: 8 }),
    piece: fc.constantFrom(...PIECES),
  });
  const plan = fc.tuple(roll, fc.array(edit, { minLength: 1, maxLength: 6 }));
  for (const [pick, edits] of fc.sample(plan, { seed, numRuns: count, unbiased: true })) {
    const files = Object.entries(seeds[pick % seeds.length] ?? {});
    yield Object.fromEntries(files.map(([path, text]) => [path, edits.reduce(applyEdit, text)]));
  }
}
