import { alias, record, rows, sink, source } from '../rows.js';

const METHODS = 'get,post,put,patch,delete,options,head,all';
const HOOKS = 'derive,resolve,onRequest,onBeforeHandle,onAfterHandle,onTransform,onError';

export const elysia = rows(
  alias(
    'Elysia',
    '[elysia]()',
    '[elysia].Elysia()',
    `#Elysia.{${METHODS},${HOOKS},use,group,guard,state,decorate,model,macro,route,ws,as}()`,
    '#Elysia.{group,guard,use}(last)<0>',
  ),
  alias('ElysiaHandler', `#Elysia.{${METHODS}}(1)`, '#Elysia.route(2)', `#Elysia.{${HOOKS}}(last)`),
  alias('ElysiaContext', '#ElysiaHandler<0>', '[elysia].Context()'),
  alias('FetchRequest', '#ElysiaContext.request'),
  record('query', '#ElysiaContext.query'),
  record('params', '#ElysiaContext.params'),
  record('body', '#ElysiaContext.body'),
  record('header', '#ElysiaContext.headers'),
  source('cookie', '#ElysiaContext.cookie.*.value'),
  sink('redirect', '#ElysiaContext.redirect(0)'),
  sink('redirect', '#ElysiaContext.set.redirect='),
  sink('redirect', '[elysia].redirect(0)'),
  sink('path', '[elysia].file(0)'),
);
