import type { Check } from '../checks/knowledge.js';
import type { Need } from '../evidence/needs.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { SAFE, type State } from '../taint/state.js';
import { flowRule, type Found } from './flow-rule.js';
import { checksEntries, mayLeaveFolder } from './shared/extraction.js';
import { flaskExample } from './shared/flask-example.js';
import { goExample } from './shared/go-example.js';
import { isOfInstaller, isOfOperator, isSignedIn } from './shared/operators.js';
import { isOfSelfUpdate } from './shared/self-updates.js';
import { layouts } from './views/view-options.js';

const VECTORS = {
  leading: {
    payload: '../../../../etc/passwd',
    samples: ['../../a', '../....//a'],
    live: /^\/?\.\.\//,
    needs: './',
  },
  inner: {
    payload: 'a/../../../../etc/passwd',
    samples: ['a/../../b', 'a/....//....//b'],
    live: /(?:^|\/)\.\.\//,
    needs: './',
  },
  absolute: { payload: '/etc/passwd', samples: ['/a/b'], live: /^\//, needs: '/' },
};
const DOTS = ['leading', 'inner'] as const;

const FACTS = {
  rooted: '`..` works even if the path starts at `/`. It does not once such a path is normalised.',
  unchecked: "No check has seen that the path starts like a folder's name that may go on.",
  anywhere: 'Nor was such a check of a normalised path, which leaves only the folders beside it.',
  served: 'The sink refuses a request whose own path has a `..`, whatever file it is given.',
  needsFolder: "The sink's rule for whole values is another, so only a path below a folder counts.",
  joined: 'The path is made by joining a list, so only the first element can make it absolute.',
  anyFile: 'The input may name any file: the code adds no last segment, nor the start of a name.',
  folded: 'The path is normalised further on, so the folder before a `..` need not exist.',
  database: 'The sink opens a database, and may be given the settings of another engine as well.',
  parent: 'The text may be `..` itself: no check of it has said otherwise.',
};

type PathState = State<keyof typeof VECTORS | keyof typeof FACTS>;

/** These make an empty folder, or tell the names in one. */
const OF_FOLDERS =
  /^(?:mkdir[ps]?|makedirs|ensureDir|(?:read|open|list|scan|iter)dir)(?:Sync|Async)?$/;
const FIXED_NAME = /\/[^/\0]*\w\.\w+$/;

const NORMALISERS = ['normalize', 'join-path', 'resolve-path'];

/** Normalising moves every `..` to the front, or folds it into an absolute path. */
function normalised(state: PathState): PathState {
  state = state.with('folded').without(!state.has('unchecked') && 'anywhere');
  if (state.has('absolute')) return state.with(...DOTS, 'rooted');
  return state.has('leading') ? state.with(...DOTS).without('rooted') : SAFE;
}

function prefixed(state: PathState, before: string): PathState {
  if (before === '') return state;
  if (before === '/' && state.has('absolute')) return state;
  if (!state.hasAny(...DOTS) || (before.startsWith('/') && !state.has('rooted'))) return SAFE;
  return state.keepOnly('inner').with('leading', 'rooted').without('needsFolder');
}

function between(state: PathState, before: string, after: string): PathState {
  if (state.has('database') && (/[=@]|\0:|(?<!file):\/\//.test(before) || after.startsWith(':')))
    return SAFE;
  // Only Windows takes `report_/../..` without a folder of that name.
  const isGlued = /[_-]$/.test(before) && !state.has('folded');
  return prefixed(isGlued || FIXED_NAME.test(after) ? state.without('anyFile') : state, before);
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
function startingWith(state: PathState, start: string, via: readonly string[]): PathState {
  if (!start.includes(HOLE) && !/\w\/|\/\w/.test(start)) return state;
  const isNormalised = via.some((step) => NORMALISERS.includes(step));
  if (!start.endsWith('/')) return state.without('unchecked', isNormalised && 'anywhere');
  return isNormalised ? SAFE : state.without('leading', 'absolute');
}

/** Whether a test of a path, as seen from a folder, shows that it does not start with `..`. */
function rulesOutClimbing(check: Check): boolean {
  if (check.is === 'unprefixed' || check.is === 'without') return /^[.\0]/.test(check.text);
  // Unless it is the first segment, `..` is only the parent folder itself.
  if (check.is === 'different') return check.via.length > 1;
  if (check.is === 'safe') return check.kinds?.includes('path') ?? false;
  return check.is !== 'string' && check.is !== 'short';
}

/** After a check that some text is not `..`. A whole path that passes it may still be `../a`. */
function withoutParent(state: PathState, via: readonly string[]): PathState {
  if (via[0] === 'element') return state.without(...DOTS);
  if (via[0] !== 'part') return via.length === 0 ? state.without('parent') : state;
  return state.without('leading', via.some((step) => NORMALISERS.includes(step)) && 'inner');
}

/** Whether the input is a path from the root on, which no check has tried to confine. */
function isAnyPath({ state, checks }: Found): boolean {
  return state.has('absolute') && !checks.some(namesFolder);
}

/** A program that lists any folder for those who are signed in is a file manager. */
function ofFileManager(r: Resolution, all: readonly Found[]): (string | undefined)[] {
  const isOpen = (one: Found): boolean => isAnyPath(one) && isSignedIn(r, one.lead);
  const lists = (one: Found): boolean =>
    isOpen(one) && r.program.spelling(one.sink.site) === 'ReadDir';
  if (!all.some(lists)) return [];
  return all.map((one) =>
    isOpen(one)
      ? 'The program lists any folder for a caller who is signed in. Should they be kept in one?'
      : undefined,
  );
}

function questionOn(r: Resolution, found: Found): string | undefined {
  const { sink, lead } = found;
  if (isAnyPath(found) ? isOfOperator(r, lead) : isOfInstaller(r, lead))
    return 'Only those who run the server choose this path. Should they be kept in one folder?';
  if (checksEntries(r, sink)) return 'Are entries and links that lead out of the folder left out?';
  const isEntry = r.language.isTyped && lead.told?.story.source.input.startsWith('archive');
  return isEntry && isOfSelfUpdate(r, sink)
    ? "Can the archive be any other than a release of the program's own makers?"
    : undefined;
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
    go: {
      help: 'Open the file through os.Root, or refuse a name for which filepath.IsLocal is false.',
      example: goExample(
        ['os', 'path/filepath'],
        'os.Remove(filepath.Join("/srv/files", r.FormValue("name")))',
        'os.Remove(filepath.Join("/srv/files", filepath.Base(r.FormValue("name"))))',
      ),
    },
  },
  reaches: 'reaches a file path',
  sinkNote: 'this names the file, and `..` leaves the folder',
  varietyPayloads: { archive: 'a tar archive with an entry named ../../tmp/owned' },
  isExposed: mayLeaveFolder,
  wording: (state) =>
    state.has('anywhere')
      ? undefined
      : {
          reaches:
            "reaches a file path, past a check that lacks the separator after the folder's name",
          payload: '../FOLDER-old/secret, where FOLDER is the name of the allowed folder',
          severity: 'Medium',
        },
  weigh: (r, { sink, state, checks, lead }) => ({
    failedAt: state.has('anywhere') ? undefined : checks.findLast(namesFolder)?.against,
    question: questionOn(r, { sink, state, checks, lead }),
    severity:
      state.has('anyFile') && !OF_FOLDERS.test(r.program.spelling(sink.site))
        ? undefined
        : 'Medium',
  }),
  weighTogether: ofFileManager,
  fit: fitPath,
  moreSinks: layouts,
  policy: {
    kind: 'path',
    vectors: VECTORS,
    facts: FACTS,
    trustsTypes: true,
    initial: (variety) => [
      ...([...DOTS, 'absolute', 'rooted', 'unchecked', 'anywhere', 'anyFile', 'parent'] as const),
      variety === 'archive' && 'text',
      variety === 'database' && 'database',
      variety === 'served' && 'served',
      variety === 'below' && 'needsFolder',
    ],
    concat: (state, before, after) => between(state.with('parent'), before, after),
    segment: (state) => (state.hasAny('parent', 'decoded') ? state : state.without(...DOTS)),
    listed: (state, first) =>
      state.has('joined') ? prefixed(state.without('joined'), `${first}/`) : state,
    effect(state, effect, before, last = '') {
      state = state.with('parent');
      if (effect.endsWith('-path') && FIXED_NAME.test(`/${last}`)) state = state.without('anyFile');
      if (effect === 'join') return before === '/' ? state.with('joined') : state;
      if (effect === 'parse-url') return state.has('decoded') ? state : state.without(...DOTS);
      if (effect === 'part' || effect === 'query') return state.with('rooted');
      if (/^(?:resolve|append)-path$/.test(effect) && before !== '')
        state = state.without('needsFolder');
      if (!NORMALISERS.includes(effect)) return state;
      // Below a relative folder, a check for `..` after joining does see the escape.
      const isRelative = before !== '' && !before.startsWith(HOLE) && !before.startsWith('/');
      const inner = normalised(isRelative ? state.without('absolute') : state);
      return effect === 'resolve-path' && !before.startsWith('/') ? inner : prefixed(inner, before);
    },
    check(state, check) {
      const { via } = check;
      if (via.includes('call'))
        return check.is === 'prefixed' || check.is === 'equal' ? state.inDoubt() : state;
      // What is decoded later may climb with `%2e%2e%2f`.
      const isOfPlace =
        check.is === 'prefixed' || check.is === 'different' || via.includes('relative-path');
      if (isOfPlace && state.has('decoded') && !via.includes('decode')) return state;
      if (via.includes('relative-path')) return rulesOutClimbing(check) ? SAFE : state;
      if (check.is === 'equal' && via.length > 0 && via.every((step) => NORMALISERS.includes(step)))
        return SAFE;
      // A path whose parent is the folder has only one more segment.
      if (check.is === 'equal' && via[0] === '.parent' && !state.has('decoded'))
        return via.slice(1).every((step) => /^normalize$|-path$/.test(step)) ? SAFE : state;
      // `path[folder.length] === '/'` is the other half of a check with no separator.
      if ('text' in check && check.text === '/' && /^(?:equal|prefixed)$/.test(check.is)) {
        if (via[0] === 'element' || (via[0] === 'part' && check.is === 'prefixed'))
          return state.inDoubt();
      }
      if (check.is === 'prefixed') return startingWith(state, check.text, via);
      if (check.is === 'equal' && /^(?:part|common-)/.test(via[0] ?? ''))
        return startingWith(state, via[0] === 'common-path' ? `${check.text}/` : check.text, via);
      const isOfSegments = check.is === 'without' && via[0] === '.parts' && !state.has('decoded');
      if (isOfSegments && check.text === '..') return state.without(...DOTS);
      if (check.is === 'different' && check.text === '..') return withoutParent(state, via);
      if (check.is === 'different' && check.text === '/' && via[0] === 'part') {
        return state.without('absolute');
      }
      return undefined;
    },
    fromRemote(state, { row, fields }) {
      // A function that takes a path or an open file is given the upload itself.
      if (row.channel === 'file' && !state.has('text') && !fields.includes('filename')) return SAFE;
      if (state.has('served') && /^(?:url|params)$/.test(row.channel) && !state.has('decoded'))
        state = state.without(...DOTS);
      return state.has('needsFolder') || (row.channel === 'url' && !state.has('rooted'))
        ? SAFE
        : state;
    },
  },
});
