import { native, type Call, type Thing } from '../../evaluate/values.js';
import { VERBS, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';
import { FILE_ROUTER } from './file-project.js';

/** `next-connect` gives one file of Next.js middleware, and a handler for each method. */
export function nextConnect(app: Application): Framework {
  const { m } = app;

  function create(from?: Router): Thing {
    const holder = m.make('object');
    const router = app.router(FILE_ROUTER, holder);
    router.parts.push(...(from?.parts ?? []));
    const linksOf = ({ values, site }: Call): ReturnType<typeof links> =>
      values.flatMap((value) => {
        const inner = app.routerOf(value);
        return inner
          ? inner.parts.flatMap((part) => (part.is === 'use' ? part.links : []))
          : links(app, [value], Styles.express, site);
      });
    const method = (name: string, run: (call: Call) => void): Thing =>
      holder.set(
        name,
        native((call) => (run(call), holder), name),
      );
    method('use', (call) => router.use({ pattern: '', isPrefix: true }, linksOf(call)));
    method('handler', () => undefined);
    for (const verb of [...VERBS, 'all'])
      method(verb, (call) => {
        const chain = linksOf(call);
        const handler = chain.pop();
        const methods = [verb.toUpperCase()];
        if (handler)
          router.add({
            kind: 'http',
            methods,
            path: '',
            chain,
            handler,
            handlerType: 'NextApiHandler',
          });
      });
    return holder.set(
      'clone',
      native(() => create(router)),
    );
  }

  return {
    packages: /^next-connect$/,
    calls: { '': () => create(), createRouter: () => create() },
  };
}
