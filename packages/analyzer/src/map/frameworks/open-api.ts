import { posix } from 'node:path';
import { Op } from '@bug-hunter/code-index/internal';
import { valueNamed } from '../../evaluate/modules.js';
import { isThing, option, stringOf, type Call, type Value } from '../../evaluate/values.js';
import { coreOf, nearest, type Application, type Framework } from '../framework.js';
import { declaredCheck } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { readOpenApi } from './open-api-documents.js';

const WIRING =
  /^(?:connexion|openapi-backend|express-openapi-validator|swagger-tools|oas3-tools|oas-tools|@oas-tools\/core|swagger-express-mw|fastify-openapi-glue)$/;
const HANDLER_TYPES: Readonly<Record<string, string>> = {
  connexion: 'OperationHandler',
  'openapi-backend': 'OperationHandler',
  'fastify-openapi-glue': 'FastifyHandler',
};

/** The middleware for every path that an application adds before that of a library. */
function usedBefore({ parts }: Router, library: string): Link[] {
  const all = parts.flatMap((part) =>
    part.is === 'use' && part.scope.pattern === '' ? part.links : [],
  );
  const at = all.findIndex(({ value }) => isThing(value) && value.library?.package === library);
  return at < 0 ? all.map((link) => ({ ...link, isDoubtful: true })) : all.slice(0, at);
}

/** Routes that a library wires up from an OpenAPI document, by the id of each operation. */
export function openApi(app: Application): Framework {
  const { m } = app;
  const { program } = m;
  const added: Call[] = [];

  function handlerOf(holder: string | undefined, id: string, near: number): Value | undefined {
    if (m.r.language.hasPythonObjects) return valueNamed(m, holder ? `${holder}.${id}` : id, near);
    const named = program
      .nodes(Op.Define, Op.Store)
      .filter((node) => program.text(node) === id)
      .filter(
        (node) =>
          holder === undefined ||
          `/${program.moduleOf(node).path}`
            .replace(/(?:\/index)?\.\w+$/, '')
            .endsWith(`/${holder}`),
      );
    const values = nearest(app, near, named, (node) => node).map((node) =>
      m.identities.valueOf(program.operand(node, 1), m.load(node)),
    );
    return values.find((value) => coreOf(value));
  }

  function finish(): void {
    const users = program
      .nodes(Op.Import)
      .filter((node) => WIRING.test(program.text(node).replace(/\..*/, '')));
    if (users.length === 0) return;
    for (const { file, prefix, operations } of readOpenApi(app.files)) {
      const site =
        users.find((node) =>
          file.startsWith(posix.dirname(program.moduleOf(node).path).replace(/^\.$/, '')),
        ) ??
        users[0] ??
        0;
      const library = program.text(site).replace(/\..*/, '');
      const call = added.find(({ values }) =>
        file.endsWith(posix.basename(stringOf(values[0]) ?? '/\0')),
      );
      const router = Object.assign(app.router('OpenApi'), { isRoot: true });
      const [server, other] = app.routers.filter(
        (one) => one.isRoot && !one.isMounted && one.type === 'ExpressRouter',
      );
      // What it uses after the library's own middleware is not known to run first.
      if (server && !other) router.hooks.push(...usedBefore(server, library));
      router.prefix = stringOf(call && option(call, 'base_path')) ?? prefix;
      for (const { method, path, id, holder, guard } of operations) {
        const value = id === undefined ? undefined : handlerOf(holder, id, site);
        if (!value || !coreOf(value)) continue;
        // These leave it to the application to act on what a security scheme has found.
        const isEnforced = !/^(?:openapi-backend|swagger-tools|oas3-tools)$/.test(library);
        const style = m.r.language.hasPythonObjects ? Styles.declared : Styles.hook;
        router.add({
          methods: [method],
          path,
          chain: guard
            ? [declaredCheck(isEnforced ? guard.level : 'unknown', guard.name, site)]
            : [],
          handler: { value, style, site },
          handlerType: HANDLER_TYPES[library] ?? 'ExpressHandler',
        });
      }
    }
  }

  return {
    packages: /^connexion$/,
    seeds: /^add_api$/,
    calls: { add_api: (call) => void added.push(call) },
    finish,
  };
}
