import type { Check } from '../checks/knowledge.js';
import type { Need } from '../evidence/needs.js';
import { HOLE } from '../resolve/constants.js';
import { Bit, withVectors } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { checksEntries, mayLeaveFolder } from './shared/extraction.js';
import { flaskExample } from './shared/flask-example.js';
import { layouts } from './views/view-options.js';

const LEADING = 0b001;
const INNER = 0b010;
const ABSOLUTE = 0b100;
const DOTS = LEADING | INNER;
/** `..` works even if the path starts at `/`. It does not once such a path is normalised. */
const ROOTED = Bit.Own;
/** No check has seen that the path starts like a folder's name, without seeing that the name ends there. */
const UNCHECKED = Bit.Own << 1;
/** Nor was such a check of a normalised path, which leaves only the folders beside that one. */
const ANYWHERE = Bit.Own << 2;
/** The sink's rule for whole values is another, so only a path below a folder counts here. */
const NEEDS_FOLDER = Bit.Own << 3;
/** The path is made by joining a list, so only the first element can make it absolute. */
const JOINED = Bit.Own << 4;
/** The input may name any file: the code adds no last segment, nor the start of a name. */
const ANY_FILE = Bit.Own << 5;
/** The path is normalised further on, so the folder before a `..` need not exist. */
const FOLDED = Bit.Own << 6;
/** The text may be `..` itself: no check of it has said otherwise. */
const PARENT = Bit.Own << 7;

/** These make an empty folder, or tell the names in one. */
const OF_FOLDERS =
  /^(?:mkdir[ps]?|makedirs|ensureDir|(?:read|open|list|scan|iter)dir)(?:Sync|Async)?$/;
const FIXED_NAME = /\/[^/\0]*\w\.\w+$/;

const NORMALISERS = ['normalize', 'join-path', 'resolve-path'];

/** Normalising moves every `..` to the front, or folds it into an absolute path. */
function normalised(state: number): number {
  state = (state & UNCHECKED ? state : state & ~ANYWHERE) | FOLDED;
  if (state & ABSOLUTE) return state | DOTS | ROOTED;
  return state & LEADING ? (state | DOTS) & ~ROOTED : 0;
}

function prefixed(state: number, before: string): number {
  if (before === '') return state;
  if (before === '/' && state & ABSOLUTE) return state;
  if (!(state & DOTS) || (before.startsWith('/') && !(state & ROOTED))) return 0;
  return (withVectors(state, state & INNER ? DOTS : LEADING) & ~NEEDS_FOLDER) | ROOTED;
}

function between(state: number, before: string, after: string): number {
  // Only Windows takes `report_/../..` without a folder of that name.
  const isGlued = /[_-]$/.test(before) && !(state & FOLDED);
  return prefixed(isGlued || FIXED_NAME.test(after) ? state & ~ANY_FILE : state, before);
}

function namesFolder(check: Check): boolean {
  return check.is === 'prefixed' || (check.is === 'equal' && check.via.length > 0);
}

/** The path with what a check misses in it. */
function fitPath(path: string, { at, text }: Need): string | undefined {
  if (at === 'whole' || at === 'nowhere') return undefined;
  if (at === 'end') return path.replace('etc/passwd', 'tmp/secret') + text;
  return `${text.replace(/\/?$/, '/')}${path.replace(/^(?:a?\/(?:\.\.\/)*)/, '../../../../')}`;
}

/** After a check that the path, as `via` made it, starts with `start`. */
function startingWith(state: number, start: string, via: readonly string[]): number {
  if (!start.includes(HOLE) && !/\w\/|\/\w/.test(start)) return state;
  const isNormalised = via.some((step) => NORMALISERS.includes(step));
  if (!start.endsWith('/')) return state & ~(UNCHECKED | (isNormalised ? ANYWHERE : 0));
  return isNormalised ? 0 : state & ~(LEADING | ABSOLUTE);
}

/** Whether a test of a path, as seen from a folder, shows that it does not start with `..`. */
function rulesOutClimbing(check: Check): boolean {
  if (check.is === 'unprefixed' || check.is === 'without') return /^[.\0]/.test(check.text);
  // Unless it is the first segment, `..` is only the parent folder itself.
  if (check.is === 'different') return check.via.length > 1;
  return check.is !== 'safe' && check.is !== 'string' && check.is !== 'short';
}

/** After a check that some text is not `..`. A whole path that passes it may still be `../a`. */
function withoutParent(state: number, via: readonly string[]): number {
  if (via[0] === 'element') return state & ~DOTS;
  if (via[0] !== 'part') return via.length === 0 ? state & ~PARENT : state;
  return state & ~(via.some((step) => NORMALISERS.includes(step)) ? DOTS : LEADING);
}

export const pathTraversal = flowRule({
  id: 'path-traversal',
  isFixedAtInput: true,
  title: 'Path traversal',
  description:
    'Input becomes part of a file path. With `..` or an absolute path it names files outside the ' +
    'intended folder. Joining or normalising a path does not confine it.',
  help: 'Resolve the path, then check that it starts with the folder and a separator; or keep only its basename.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-22',
  stride: 'InfoDisclosure',
  limits:
    "Symbolic links are not considered. A check that lacks only the separator after the folder's name is Medium.",
  example: {
    buggy: `import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const show = (req, res) => res.json(readFileSync(join('docs', req.query.name)));`,
    fixed: `import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export const show = (req, res) => res.json(readFileSync(join('docs', basename(req.query.name))));`,
  },
  alsoFor: {
    python: {
      help: "Use safe_join or secure_filename, or resolve the path and check it with is_relative_to. Extract a tar archive with filter='data'.",
      example: flaskExample(
        'import os',
        "open(os.path.join('docs', request.args['name'])).read()",
        "open(os.path.join('docs', os.path.basename(request.args['name']))).read()",
      ),
    },
  },
  reaches: 'reaches a file path',
  sinkNote: 'this names the file, and `..` leaves the folder',
  payloads: ['../../../../etc/passwd', 'a/../../../../etc/passwd', '/etc/passwd'],
  varietyPayloads: { archive: 'a tar archive with an entry named ../../tmp/owned' },
  isExposed: mayLeaveFolder,
  wording: (state) =>
    state & ANYWHERE
      ? undefined
      : {
          reaches:
            "reaches a file path, past a check that lacks the separator after the folder's name",
          payload: '../FOLDER-old/secret, where FOLDER is the name of the allowed folder',
          severity: 'Medium',
        },
  weigh: (r, { sink, state, checks }) => ({
    failedAt: state & ANYWHERE ? undefined : checks.findLast(namesFolder)?.against,
    question: checksEntries(r, sink)
      ? 'Are entries and links that lead out of the folder left out?'
      : undefined,
    severity:
      state & ANY_FILE && !OF_FOLDERS.test(r.program.spelling(sink.site)) ? undefined : 'Medium',
  }),
  fit: fitPath,
  moreSinks: layouts,
  policy: {
    kind: 'path',
    vectors: [
      { samples: ['../../a', '../....//a'], live: /^\/?\.\.\//, needs: './' },
      { samples: ['a/../../b', 'a/....//....//b'], live: /(?:^|\/)\.\.\//, needs: './' },
      { samples: ['/a/b'], live: /^\//, needs: '/' },
    ],
    trustsTypes: true,
    initial: (variety) =>
      DOTS |
      ABSOLUTE |
      ROOTED |
      UNCHECKED |
      ANYWHERE |
      ANY_FILE |
      PARENT |
      (variety === 'archive' ? Bit.Text : 0) |
      (variety === 'below' ? NEEDS_FOLDER : 0),
    concat: (state, before, after) => between(state | PARENT, before, after),
    segment: (state) => (state & (PARENT | Bit.Decoded) ? state : state & ~DOTS),
    listed: (state, first) => (state & JOINED ? prefixed(state & ~JOINED, `${first}/`) : state),
    effect(state, effect, before, last = '') {
      state |= PARENT;
      if (effect.endsWith('-path') && FIXED_NAME.test(`/${last}`)) state &= ~ANY_FILE;
      if (effect === 'join') return before === '/' ? state | JOINED : state;
      if (effect === 'parse-url') return state & Bit.Decoded ? state : state & ~DOTS;
      if (effect === 'part' || effect === 'query') return state | ROOTED;
      if (/^(?:resolve|append)-path$/.test(effect) && before !== '') state &= ~NEEDS_FOLDER;
      if (!NORMALISERS.includes(effect)) return state;
      // Below a relative folder, a check for `..` after joining does see the escape.
      const isRelative = before !== '' && !before.startsWith(HOLE) && !before.startsWith('/');
      const inner = normalised(isRelative ? state & ~ABSOLUTE : state);
      return effect === 'resolve-path' && !before.startsWith('/') ? inner : prefixed(inner, before);
    },
    check(state, check) {
      const { via } = check;
      if (via.includes('call'))
        return check.is === 'prefixed' || check.is === 'equal' ? state & ~Bit.Unvetted : state;
      // What is decoded later may climb with `%2e%2e%2f`.
      const isOfPlace =
        check.is === 'prefixed' || check.is === 'different' || via.includes('relative-path');
      if (isOfPlace && state & Bit.Decoded && !via.includes('decode')) return state;
      if (via.includes('relative-path')) return rulesOutClimbing(check) ? 0 : state;
      if (check.is === 'equal' && via.length > 0 && via.every((step) => NORMALISERS.includes(step)))
        return 0;
      // A path whose parent is the folder has only one more segment.
      if (check.is === 'equal' && via[0] === '.parent' && !(state & Bit.Decoded))
        return via.slice(1).every((step) => /^normalize$|-path$/.test(step)) ? 0 : state;
      // `path[folder.length] === '/'` is the other half of a check with no separator.
      if ('text' in check && check.text === '/' && /^(?:equal|prefixed)$/.test(check.is)) {
        if (via[0] === 'element' || (via[0] === 'part' && check.is === 'prefixed'))
          return state & ~Bit.Unvetted;
      }
      if (check.is === 'prefixed') return startingWith(state, check.text, via);
      if (check.is === 'equal' && /^(?:part|common-)/.test(via[0] ?? ''))
        return startingWith(state, via[0] === 'common-path' ? `${check.text}/` : check.text, via);
      const isOfSegments = check.is === 'without' && via[0] === '.parts' && !(state & Bit.Decoded);
      if (isOfSegments && check.text === '..') return state & ~DOTS;
      if (check.is === 'different' && check.text === '..') return withoutParent(state, via);
      if (check.is === 'different' && check.text === '/' && via[0] === 'part') {
        return state & ~ABSOLUTE;
      }
      return undefined;
    },
    fromRemote(state, { row, fields }) {
      // A function that takes a path or an open file is given the upload itself.
      if (row.channel === 'file' && !(state & Bit.Text) && !fields.includes('filename')) return 0;
      return state & NEEDS_FOLDER || (row.channel === 'url' && !(state & ROOTED)) ? 0 : state;
    },
  },
});
