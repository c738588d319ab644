import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, flatten, isNull, textOf, type Call, type Value } from '../../evaluate/values.js';
import { each, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach, chainOf, wrappers, type Attached } from '../http-handlers.js';
import type { Router } from '../router.js';

/** Reads `GET example.com/files/{name...}`. A pattern that ends in a slash takes all below it. */
export function readPattern(pattern: Value | undefined): Pick<Attached, 'methods' | 'path'> {
  const [, method = 'ALL', whole = ''] = /^(?:([A-Z]+)[ \t]+)?(.*)/s.exec(textOf(pattern)) ?? [];
  const path = whole
    .replace(/^[\w.-]+(?=\/)/, '')
    .replace(/\/$/, '/*')
    .replace('{$}', '')
    .replace(/\.\.\.\}$/, '*}');
  return { methods: [method], path };
}

/** The standard library's servers and `ServeMux`, and the libraries that only group or chain on them. */
export function netHttp(app: Application): Framework {
  const { m } = app;
  const root = (): Router => Object.assign(app.router('ServeMux'), { isRoot: true });
  const shared = memoized(() => {
    const [router, holder] = app.nested('ServeMux');
    asHandler(app, holder);
    return { router: Object.assign(router, { isRoot: true }), holder };
  });
  const handle: Method = (router, { values: [pattern, value], site }) =>
    void attach(app, router, { ...readPattern(pattern), value, site });
  const serve = (value: Value | undefined, site: number): undefined => {
    if (!isNull(value)) attach(app, root(), { methods: ['ALL'], path: '/*', value, site });
  };
  const below = (router: Router, path: string, { values, site }: Call, from: number): Value => {
    const [inner, holder] = app.nested('RouteBundle');
    asHandler(app, holder);
    router.mount(path, inner, wrappers(app, values.slice(from), site));
    return holder;
  };
  const chain = (middleware: readonly Value[]): Value => {
    const made = m.make('object');
    const apply = chainOf(app, middleware);
    return made
      .set('Then', apply)
      .set('ThenFunc', apply)
      .set('all', m.list(middleware))
      .define('Append', ({ values }) => chain([...middleware, ...values]))
      .define('Extend', ({ values: [other = NULL] }) =>
        chain([...middleware, ...flatten(m.member(other, 'all'))]),
      );
  };
  const isOf = ({ callee }: Call, name: string): boolean => callee.library?.package === name;
  return {
    packages: /^(?:net\/http(?:\/fcgi)?|github\.com\/justinas\/alice)$/,
    seeds: /^(?:Handle(?:Func)?|(?:ListenAnd)?Serve(?:TLS)?)$/,
    isSeed: (site) => !m.r.calls.targets.has(site),
    routers: {
      ServeMux: { new: (_, { self }) => asHandler(app, self), Handle: handle, HandleFunc: handle },
      RouteBundle: {
        new(router, { self, values: [mux, path] }) {
          asHandler(app, self);
          router.prefix = textOf(path ?? NULL);
          app.routerOf(mux)?.mount('', router);
        },
        Handle: handle,
        HandleFunc: handle,
        Use: (router, { values, site }) => void router.hooks.push(...wrappers(app, values, site)),
        With: (router, call) => below(router, '', call, 0),
        Group: (router, call) => below(router, '', call, 0),
        Mount: (router, call) => below(router, textOf(call.values[0]), call, 1),
        Route: (_, { self = NULL, values: [configure = NULL] }) => m.apply(configure, [self]),
      },
    },
    calls: {
      ...each('Handle HandleFunc', () => (call) => handle(shared().router, call) ?? NULL),
      ...each('ListenAndServe Serve ServeTLS', () => ({ self, values, site }) => {
        return self ? undefined : serve(values[1], site);
      }),
      ListenAndServeTLS: ({ self, values, site }) => (self ? undefined : serve(values[3], site)),
      New: (call) => (isOf(call, 'github.com/justinas/alice') ? chain(call.values) : undefined),
    },
    member: ({ library }, name) =>
      name === 'DefaultServeMux' && library?.package === 'net/http' ? shared().holder : undefined,
    stored(base, name, value) {
      const isServer = (): boolean =>
        [base, ...base.parents].some((one) => m.libraries.isA(one, 'HttpServer'));
      if (name === 'Handler' && isServer()) serve(value, m.frame?.node ?? 0);
    },
  };
}
