import { access, rows } from '../rows.js';

const ECHO = '[github.com/labstack/echo/middleware]';
const FIBER = 'github.com/gofiber/fiber/middleware';
const JWTAUTH = '[github.com/go-chi/jwtauth]';
const GIN_JWT = '[github.com/appleboy/gin-jwt]';

const checks = rows(
  access(
    'user',
    '[github.com/gin-gonic/gin].{BasicAuth,BasicAuthForRealm}',
    '[github.com/go-chi/chi/middleware].BasicAuth',
    `${ECHO}.{BasicAuth,BasicAuthWithConfig,KeyAuth,KeyAuthWithConfig,JWT,JWTWithConfig}`,
    '[github.com/labstack/echo-jwt].{JWT,WithConfig}',
    `[${FIBER}/basicauth|${FIBER}/keyauth|github.com/gofiber/contrib/jwt|github.com/gofiber/jwt].New`,
    `${JWTAUTH}.Authenticator`,
    `${GIN_JWT}.{New,GinJWTMiddleware}().MiddlewareFunc`,
    '[github.com/auth0/go-jwt-middleware].{New,JWTMiddleware}().CheckJWT',
  ),
  access(
    'role',
    '[github.com/labstack/echo-contrib/casbin].{Middleware,MiddlewareWithConfig}',
    '[github.com/casbin/casbin].{NewEnforcer,Enforcer,NewSyncedEnforcer,SyncedEnforcer,NewCachedEnforcer,CachedEnforcer}().Enforce',
  ),
  // These only read a token.
  access('open', `${JWTAUTH}.{Verifier,Verify}`),
);

const callers = access(
  'caller',
  `${JWTAUTH}.{FromContext,VerifyRequest}`,
  `${GIN_JWT}.ExtractClaims`,
  '[github.com/golang-jwt/jwt/request].{ParseFromRequest,ParseFromRequestWithClaims}',
  '[github.com/lestrrat-go/jwx/jwt].ParseRequest',
  '[github.com/grpc-ecosystem/go-grpc-middleware/auth|github.com/grpc-ecosystem/go-grpc-middleware/interceptors/auth].AuthFromMD',
);

const sessions = access(
  'credentials',
  '[github.com/gin-contrib/sessions].{Default,DefaultMany}()',
  '[github.com/gorilla/sessions].{NewCookieStore,CookieStore,NewFilesystemStore,FilesystemStore,Store}().Get()',
  '[github.com/labstack/echo-contrib/session].Get()',
  '[github.com/alexedwards/scs].{New,SessionManager}()',
  `[${FIBER}/session].{New,Store}().Get()`,
  `[${FIBER}/session].FromContext()`,
  '[github.com/go-macaron/session].Store()',
  '[google.golang.org/grpc/metadata].FromIncomingContext()',
);

/** The libraries that tell who calls, or turn callers away. */
export const accessChecks = rows(checks, callers, sessions);
