import { groupBy } from '@bug-hunter/contracts/internal';
import { NULL, isThing, stringOf, type Call, type Value } from '../../evaluate/values.js';
import { isWithin } from '../../resolve/conventions.js';
import { VERBS, each, type Application, type Framework } from '../framework.js';
import { Styles, type Style } from '../router.js';
import { FileProject, bracketed, type Match } from './file-project.js';
import { nextjs } from './nextjs.js';
import { remix } from './remix.js';

const handlerType = 'RequestEventHandler';
const ONE_OBJECT: Style = { passes: 'next', takes: ['context'] };

/** What `event.route.id` is, with its groups. */
const idOf = (folder: string): string => `/${folder.replace(/\/$/, '')}`;

function svelteKit(project: FileProject): void {
  const { router } = project;
  for (const [module] of project.files(/^src\/hooks\.server$/))
    router.hooks.push(...project.links(module, 'handle', ONE_OBJECT));
  for (const [module, [path = '']] of project.files(/(?:^|\/)routes\/((?:.*\/)?)\+server$/))
    project.addVerbs(module, bracketed(path), handlerType, idOf(path));
  const layouts = project.files(/(?:^|\/)routes\/((?:.*\/)?)\+layout\.server$/);
  for (const [module, [folder = '']] of project.files(
    /(?:^|\/)routes\/((?:.*\/)?)\+page\.server$/,
  )) {
    const path = bracketed(folder).replace(/\/$/, '');
    project.add(module, 'load', {
      path,
      methods: ['GET'],
      handlerType,
      endpoint: idOf(folder),
      chain: project.above(layouts, folder, 'load'),
    });
    // An action runs before any `load`.
    const actions = project.exported(module, 'actions');
    for (const [name, value] of (isThing(actions) && actions.fields) || []) {
      const handler = { value, style: Styles.hook, site: module.base };
      router.add({
        methods: ['POST'],
        path: name === 'default' ? path : `${path}?/${name}`,
        endpoint: idOf(folder),
        handler,
        handlerType,
      });
    }
  }
}

function astro(project: FileProject): void {
  if (!project.uses(/^astro$/)) return;
  for (const [module] of project.files(/^src\/middleware(?:\/index)?$/))
    project.router.hooks.push(...project.links(module, 'onRequest', Styles.pair));
  for (const [module, [path = '']] of project.files(/^src\/pages\/(.*?)(?:\/?index)?$/))
    project.addVerbs(module, bracketed(path), handlerType);
}

function nuxt(project: FileProject): void {
  const isOwn = ([{ path }]: Match): boolean =>
    project.uses(/^(?:nuxt|nitro|nitropack|h3)$/) ||
    /eventHandler/i.test(project.app.files.read(path));
  for (const [module] of project.files(/(?:^|\/)server\/middleware\/.*$/).filter(isOwn))
    project.router.hooks.push(...project.links(module, 'default'));
  const routes =
    /(?:^|\/)server\/(?:routes\/|(?=api\/))(.*?)(?:\/?index)?(?:\.(get|post|put|patch|delete|head|options))?$/;
  for (const [module, [path = '', verb]] of project.files(routes).filter(isOwn))
    project.add(module, 'default', {
      path: bracketed(path),
      handlerType: 'H3Handler',
      ...(verb && { methods: [verb.toUpperCase()] }),
    });
}

/** The functions of Cloudflare Pages, Netlify and Vercel. */
function platforms(project: FileProject): void {
  const above = project.files(/^functions\/((?:.*\/)?)_middleware$/);
  for (const [module, [path = '']] of project.files(
    /^functions\/(?!.*_middleware$)(.*?)(?:\/?index)?$/,
  )) {
    const chain = project
      .above(above, path, 'onRequest')
      .map((link) => ({ ...link, style: ONE_OBJECT }));
    for (const verb of ['', ...VERBS]) {
      const name = `onRequest${verb.replace(/^./, (first) => first.toUpperCase())}`;
      project.add(module, name, {
        path: bracketed(path),
        methods: [verb.toUpperCase() || 'ALL'],
        handlerType,
        chain,
      });
    }
  }
  for (const [module, [name = '']] of project.files(
    /^netlify\/functions\/([^/]+)(?:\/index|\/\1)?$/,
  )) {
    const path =
      stringOf(project.app.m.member(project.exported(module, 'config') ?? NULL, 'path')) ??
      `/.netlify/functions/${name}`;
    project.add(module, 'handler', { path, methods: ['ALL'], handlerType: 'LambdaHandler' });
    project.add(module, 'default', { path, handlerType: 'FetchHandler' });
  }
  for (const [module, [path = '']] of project.uses(/^(?:vercel|@vercel\/node)$/)
    ? project.files(/^(api\/(?!_|.*\/_).*?)(?:\/index)?$/)
    : []) {
    project.add(module, 'default', { path: bracketed(path), handlerType: 'NextApiHandler' });
    project.addVerbs(module, bracketed(path), 'FetchHandler');
  }
}

/** The frameworks whose routes are the names of files. */
export function fileRoutes(app: Application): Framework {
  const { m } = app;
  const asGiven = ({ values }: Call): Value | undefined => values[0];
  const withHooks = ({ values: [given] }: Call): Value | undefined =>
    given?.is === 'object'
      ? m.list([m.member(given, 'onRequest'), m.member(given, 'handler')])
      : given;
  return {
    packages: /^(?:@sveltejs\/kit|astro:middleware|astro|h3|#imports|react|@react-router\/dev|)$/,
    calls: {
      // Its result is spread into the list of routes.
      prefix: (call) =>
        call.callee.library && m.list([m.libraries.result(call, call.callee.library, 0)]),
      ...each('defineMiddleware cache', () => asGiven),
      ...each('defineEventHandler eventHandler', () => withHooks),
    },
    finish() {
      const innermostFirst = [
        ...app.packages.toSorted((a, b) => b.dir.length - a.dir.length),
        { dir: '', dependencies: [] },
      ];
      const modules = m.program.modules.filter(({ path }) =>
        /\b(?:app|api|pages|routes|server|functions|middleware|proxy)\b/.test(path),
      );
      for (const [info, own] of groupBy(modules, ({ path }) =>
        innermostFirst.find(({ dir }) => isWithin(path, dir)),
      )) {
        const project = info && new FileProject(app, info, own);
        if (project)
          for (const add of [nextjs, svelteKit, remix, astro, nuxt, platforms]) add(project);
      }
    },
  };
}
