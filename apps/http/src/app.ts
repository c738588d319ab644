import { OpenAPIHono } from '@hono/zod-openapi';
import type { App, Context, Env } from './context.js';
import { confineReplies, requireToken } from './guards.js';
import { invalidPart } from './invalid-input.js';
import { observe } from './observe.js';
import { problemOf, problemResponse, refusal } from './problem.js';
import { addBenchmark } from './routes/benchmark.js';
import { addEntryPoints } from './routes/entry-points.js';
import { addEvents } from './routes/events.js';
import { addFindings } from './routes/findings.js';
import { addHealth, addOperations } from './routes/operations.js';
import { addReport } from './routes/report.js';
import { addScans } from './routes/scans.js';

export function createApp(context: Context): App {
  const app = new OpenAPIHono<Env>({
    defaultHook(result): void {
      if (!result.success) throw invalidPart(result.target, result.error);
    },
  });
  app.use(observe(context), confineReplies);
  addHealth(app);
  // Hono runs handlers in this order, so whatever is added below is behind the token.
  app.use(requireToken(context.token));
  const results = [addReport, addFindings, addEntryPoints];
  for (const add of [addScans, addEvents, ...results, addBenchmark, addOperations]) {
    add(app, context);
  }
  refuseOtherRequests(app);

  app.onError((error, c): Response => {
    const request = c.get('requestId');
    // Reading the body of a client that has left throws, and is no fault of ours.
    const left = c.req.raw.signal.aborted;
    const problem = problemOf(left ? refusal('invalid-request', 'Broken off.') : error, request);
    c.set('problemCode', problem.code);
    if (problem.code === 'internal-error') {
      context.log({ level: 'error', event: 'crash', request, stack: error.stack });
    }
    return problemResponse(problem);
  });
  return app;
}

function refuseOtherRequests(app: App): void {
  const allowed = new Map<string, Set<string>>();
  for (const { path, method } of app.routes.filter(({ method }) => method !== 'ALL')) {
    const methods = method === 'GET' ? [method, 'HEAD'] : [method];
    allowed.set(path, new Set([...(allowed.get(path) ?? []), ...methods]));
  }
  for (const [path, methods] of allowed) {
    const list = [...methods].join(', ');
    app.all(path, (c): never => {
      c.res.headers.set('Allow', list);
      throw refusal('method-not-allowed', `This route takes only ${list}.`);
    });
  }
  app.all('*', (): never => {
    throw refusal('route-not-found', 'There is no such route.', 'GET /openapi.json lists them.');
  });
}
