import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, isThing, textOf, type Call, type Value } from '../../evaluate/values.js';
import type { Application, Framework } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { declaredOperations, takeParts } from '../operations.js';
import { Styles } from '../router.js';
import { handlerRouter, servicesOf } from '../services.js';
import { readOpenApi } from './open-api-documents.js';

/** Servers of ogen, whose routes and security schemes are read off the document. */
export function ogen(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const documents = memoized(() => readOpenApi(app.files));

  /** The arguments of the options of one name. */
  const optionsNamed = (values: readonly Value[], name: string): Value[] =>
    values.flatMap((one) =>
      isThing(one) && one.label === name ? (one.items ?? one.library?.call?.values ?? []) : [],
    );

  function serve({ values, site }: Call): Value | undefined {
    const types = (): number[] => r.types.typesOf(program.argument(site, 0));
    const operations = servicesOf(app, values[0], types).flatMap((service) =>
      declaredOperations(app, service, documents()),
    );
    if (operations.length === 0) return undefined;
    const [router, holder] = handlerRouter(app, 'OgenServer');
    router.prefix = textOf(optionsNamed(values, 'WithPathPrefix')[0] ?? NULL);
    const middleware = links(app, optionsNamed(values, 'WithMiddleware'), Styles.pair, site);
    for (const { method, path, guard, value, parameters } of operations) {
      takeParts(app, parameters, 'OperationBody');
      const chain = [
        ...(guard ? [declaredCheck(guard.level, guard.name, site)] : []),
        ...middleware,
      ];
      router.add({
        methods: [method],
        path,
        chain,
        handler: { value, style: Styles.served, site },
      });
    }
    m.later = [NULL];
    return holder;
  }

  return {
    packages: /^(?:github\.com\/ogen-go\/ogen\/|net\/http$)/,
    generated(call) {
      const { label, is, node } = call.callee;
      if (!/^(?:NewServer|WithPathPrefix|WithMiddleware)$/.test(label)) return undefined;
      const isOwn = is === 'function';
      if (isOwn && !/\boas_\w+_gen\.go$/.test(program.moduleOf(Math.max(node, 0)).path))
        return undefined;
      if (label === 'NewServer') return serve(call);
      return isOwn
        ? Object.assign(m.make('object', label), { items: [...call.values] })
        : undefined;
    },
  };
}
