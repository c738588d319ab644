import { NONE, Op } from '@bug-hunter/code-index/internal';
import { withoutVersion } from '../models/api-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { BlindSpot } from './causes.js';
import type { SelectorsOfValues } from './selectors-of-values.js';

/** The packages of Go whose only job is to serve. */
const SERVERS = new RegExp(
  `^(?:${[
    'github.com/(?:gin-gonic/gin|labstack/echo|gofiber/fiber|go-chi/chi|gorilla/(?:mux|pat|rpc))',
    'github.com/(?:julienschmidt/httprouter|dimfeld/httptreemux|uptrace/bunrouter|fasthttp/router)',
    'github.com/(?:astaxie/beego|beego/beego/server/web|flamego/flamego|go-martini/martini)',
    'github.com/(?:kataras/iris|revel/revel|gobuffalo/buffalo|gogf/gf/net/ghttp|ije/rex|gocraft/web)',
    'github.com/(?:cloudwego/hertz/pkg/app/server|zeromicro/go-zero/rest|emicklei/go-restful)',
    'github.com/(?:go-kratos/kratos/transport/http|danielgtaylor/huma|go-fuego/fuego|bmizerany/pat)',
    'github.com/(?:ant0ine/go-json-rest/rest|savsgio/atreugo|alexedwards/flow|zenazn/goji)',
    'gopkg.in/macaron|goji.io|goa.design/goa/http|gofr.dev/pkg/gofr|goyave.dev/goyave|encore.dev',
  ]
    .join('|')
    .replaceAll('.', '\\.')})$`,
);
const ADDS_ROUTE = /^(?:get|post|put|patch|delete|any|all|handle(?:r|func)?|bindhandler|route)$/i;
const PATH = /^(?:[A-Z]+ )?\//;

const packageOf = (selector: string): string =>
  withoutVersion(/^\[([^\]]+)/.exec(selector)?.[1] ?? '');

/** The calls that hand a library a function under a path, which no entry point has come of. */
function unmappedCalls(r: Resolution, selectors: SelectorsOfValues): BlindSpot[] {
  const { program, constants, heap, entrances, calls } = r;
  const mapped = new Set(entrances.all.map(({ site }) => site));
  return program.nodes(Op.Call).flatMap((node): BlindSpot[] => {
    if (!ADDS_ROUTE.test(program.spelling(node)) || mapped.has(node) || calls.targets.has(node))
      return [];
    const handlers = heap.functionsAt(program.arguments(node).at(-1) ?? NONE);
    const isRouted = PATH.test(constants.template(program.argument(node, 0)));
    if (!isRouted || handlers.length === 0 || handlers.some((fn) => entrances.runs(fn))) return [];
    const selector = selectors.of(program.operand(node, 0));
    if (typeof selector !== 'string' || !selector.startsWith('[')) return [];
    const subject = packageOf(selector);
    const rows = [{ type: 'mark' as const, route: `${selector}(last)`, mark: 'handler' }];
    const detail = `${subject} is given handlers, but no entry point was found for them.`;
    return [{ node, cause: { reason: 'no-entry-points', subject, detail, rows } }];
  });
}

/** Where a program whose types are declared serves requests in a way that the map does not show. */
export function unmappedServers(r: Resolution, selectors: SelectorsOfValues): BlindSpot[] {
  const { program, entrances, api, pointsTo } = r;
  const spots = unmappedCalls(r, selectors);
  const named = new Set(spots.map(({ cause }) => cause.subject));
  const hasRoutes = entrances.all.some(({ kind }) => kind === 'http');
  const add = (node: number, subject: string, what: string): void => {
    const detail = `${subject} ${what}, but no entry point was found.`;
    if (!named.has(subject))
      spots.push({ node, cause: { reason: 'no-entry-points', subject, detail, rows: [] } });
  };
  for (const node of program.nodes(Op.Import)) {
    const name = withoutVersion(program.text(node));
    const isModelled = !pointsTo.has(node, api.opaque.token);
    if (SERVERS.test(name) && program.importTarget(node) === NONE && !(isModelled && hasRoutes))
      add(node, name, 'is imported');
  }
  if (entrances.all.length > 0 || spots.length > 0) return spots;
  for (const node of program.nodes(Op.Call))
    if (/^ListenAndServe(?:TLS)?$/.test(program.spelling(node))) add(node, 'A server', 'listens');
  return spots;
}
