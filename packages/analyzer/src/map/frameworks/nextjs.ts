import { NONE } from '@bug-hunter/code-index/internal';
import { NULL, flatten, textOf } from '../../evaluate/values.js';
import type { LinkedModule } from '../../program/program.js';
import { Styles } from '../router.js';
import { bracketed, type FileProject, type Match } from './file-project.js';

/** A slot and an intercepting route draw a part of some other page. */
const PART = /(?:^|\/)(?:@|\(\.)/;
const PRIVATE = /(?:^|\/)_/;
/** Matchers often leave out the URLs that end so. */
const LIKE_A_FILE = '1.png';

function addMiddleware(project: FileProject, module: LinkedModule): void {
  const { m } = project.app;
  const found = ['middleware', 'proxy', 'default']
    .flatMap((name) => project.links(module, name))
    .slice(0, 1);
  const matcher = m.member(project.exported(module, 'config') ?? NULL, 'matcher');
  // One regular expression, so that the middleware is in the chain once.
  const sources = flatten(matcher).map((one) =>
    textOf(one.is === 'object' ? m.member(one, 'source') : one)
      .replace(/\/:\w+\*/g, '(?:/.*)?')
      .replace(/:\w+\+/g, '.+')
      .replace(/(?<!\?):\w+\b(?!\()/g, '[^/]+')
      .replace(/(?<!\?):\w+/g, ''),
  );
  const pattern = sources.length > 0 ? `^(?:${sources.join('|')})/?$` : '';
  project.router.use({ pattern, isPrefix: false, isRegex: true }, found);
}

/** The URLs that a server action can be posted to. */
function addActionPages(project: FileProject): void {
  const files = (names: string): Match[] =>
    project
      .files(new RegExp(`^(?:src/)?app/((?:.*/)?)(?:${names})$`))
      .filter(([, [folder = '']]) => !PRIVATE.test(folder));
  const frames = files('layout|template|loading|error|not-found|forbidden|unauthorized');
  const parts = files('page|default|layout').filter(([, [folder = '']]) => PART.test(folder));
  const above = (all: readonly Match[], folder: string): LinkedModule[] =>
    all
      .filter(([, [at = '']]) => folder.startsWith(at.replace(/(?:@|[^]*\(\.).*/, '')))
      .map(([module]) => module);
  const add = (path: string, own: LinkedModule[], beside: LinkedModule[]): void =>
    project.router.add({
      methods: ['POST'],
      path,
      handler: { value: NULL, style: Styles.hook, site: NONE },
      page: { dir: project.info.dir, own, beside },
    });
  const whole = frames.filter(([, [folder = '']]) => !PART.test(folder));
  for (const [module, [folder = '']] of files('page')) {
    if (folder.includes('(.')) continue;
    const [path, own] = [bracketed(folder), [module, ...above(whole, folder)]];
    add(path, own, above(parts, folder));
    const dotted = path.replace(/\{[^/]*\}\/?$/, LIKE_A_FILE);
    if (dotted !== path) add(dotted, [], own);
  }
  // The page for a URL that nothing answers is drawn in the root's layout.
  const root = above(whole, '');
  if (root.length > 0) for (const path of [LIKE_A_FILE, 'api/1']) add(path, [], root);
}

export function nextjs(project: FileProject): void {
  const isNext = project.uses(/^next$/);
  for (const [module] of isNext ? project.files(/^(?:src\/)?(?:middleware|proxy)$/) : [])
    addMiddleware(project, module);
  for (const [module, [path = '']] of project.files(/(?:^|\/)app\/((?:.*\/)?)route$/))
    if (!/(?:^|\/)(?:_|routes\/)/.test(path))
      project.addVerbs(module, bracketed(path), 'NextHandler');
  for (const [module, [path = '']] of project.uses(/^astro$/)
    ? []
    : project.files(/(?:^|\/)pages\/(api(?:\/.*?)?)(?:\/index)?$/))
    project.add(module, 'default', { path: bracketed(path), handlerType: 'NextApiHandler' });
  if (!isNext) return;
  addActionPages(project);
  const layouts = project.files(/^(?:src\/)?app\/((?:.*\/)?)layout$/);
  for (const [module, [path = '']] of project.files(/^(?:src\/)?app\/((?:.*\/)?)page$/)) {
    if (PART.test(path) || PRIVATE.test(path)) continue;
    const chain = project.above(layouts, path, 'default');
    project.add(module, 'default', {
      path: bracketed(path),
      methods: ['GET'],
      handlerType: 'NextPage',
      chain,
    });
  }
  for (const [module, [path = '']] of project.files(
    /^(?:src\/)?pages\/(?!api\/|_)(.*?)(?:\/?index)?$/,
  ))
    project.add(module, 'getServerSideProps', { path: bracketed(path), methods: ['GET'] });
}
