import { NULL, flatten, textOf } from '../../evaluate/values.js';
import type { LinkedModule } from '../../program/program.js';
import { bracketed, type FileProject } from './file-project.js';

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
  const layouts = project.files(/^(?:src\/)?app\/((?:.*\/)?)layout$/);
  for (const [module, [path = '']] of project.files(/^(?:src\/)?app\/((?:.*\/)?)page$/)) {
    // A slot and an intercepting route draw a part of some other page.
    if (/(?:^|\/)(?:[@_]|\(\.)/.test(path)) continue;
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
    project.add(module, 'getServerSideProps', {
      path: bracketed(path),
      methods: ['GET'],
      handlerType: undefined,
    });
}
