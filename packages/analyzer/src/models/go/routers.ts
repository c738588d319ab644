import { alias, rows } from '../rows.js';

const CHI = '[github.com/go-chi/chi]';
const MUX = '[github.com/gorilla/mux]';
const GIN = '[github.com/gin-gonic/gin]';
const ECHO = '[github.com/labstack/echo]';
const MACARON = '[gopkg.in/macaron|github.com/flamego/flamego]';

/** The values on which the map's frameworks add routes. */
export const routers = rows(
  alias('HttpServer', '[net/http].Server()'),
  alias('ServeMux', '[net/http].{NewServeMux,ServeMux}()'),
  alias(
    'RouteBundle',
    '[github.com/go-pkgz/routegroup].{New,Mount,Bundle}()',
    '#RouteBundle.{Group,Mount,With}()',
  ),
  alias('ChiRouter', `${CHI}.{NewRouter,NewMux,Router,Mux}()`, '#ChiRouter.{With,Group,Route}()'),
  alias(
    'MuxRouter',
    `${MUX}.{NewRouter,Router}()`,
    '#MuxRouter.{StrictSlash,SkipClean,UseEncodedPath}()',
    '#MuxRoute.Subrouter()',
  ),
  alias(
    'MuxRoute',
    `${MUX}.Route()`,
    '#{MuxRouter,MuxRoute}.{NewRoute,Name,Handle,HandleFunc,Handler,HandlerFunc,Headers,Host,MatcherFunc,Methods,Path,PathPrefix,Queries,Schemes}()',
  ),
  alias('HttpRouter', '[github.com/julienschmidt/httprouter].{New,Router}()'),
  alias(
    'GinRouter',
    `${GIN}.{New,Default,Engine,RouterGroup,IRouter,IRoutes}()`,
    '#GinRouter.{Group,Use,GET,POST,PUT,PATCH,DELETE}()',
  ),
  alias('EchoServer', `${ECHO}.{New,Echo}()`),
  alias('EchoGroup', `${ECHO}.Group()`, '#{EchoServer,EchoGroup}.{Group,Host}()'),
  alias(
    'FiberRouter',
    '[github.com/gofiber/fiber].{New,App,Router,Group}()',
    '#FiberRouter.{Group,Route,RouteChain,Use,Name}()',
  ),
  alias('MacaronRouter', `${MACARON}.{New,Classic,NewWithLogger,Macaron,Flame,Router}()`),
  alias('MacaronCombo', '#MacaronRouter.Combo()'),
);
