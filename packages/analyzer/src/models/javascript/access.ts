import { access, rows } from '../rows.js';

const PASSPORT = '[passport|koa-passport|@fastify/passport]';
/** The strategies that look for a key in each request. The others sign a caller in. */
const KEYED = 'jwt|bearer|basic|digest|headerapikey|api-key|apikey|token|cookie';
const SIGN_IN =
  'local|session|anonymous|google|github|facebook|twitter|oauth2|oidc|openidconnect|saml|ldapauth|discord|apple';
const CLERK = '[@clerk/express|@clerk/nextjs/server]';

const guards = rows(
  access(
    'user',
    `${PASSPORT}.authenticate?(0=${KEYED})`,
    `[@nestjs/passport].AuthGuard?(0=${KEYED})`,
    '[@nestjs/passport].AuthGuard?(!0)',
  ),
  access(
    'open',
    `${PASSPORT}.authenticate?(0=${SIGN_IN})`,
    `[@nestjs/passport].AuthGuard?(0=${SIGN_IN})`,
  ),
  access('open', `${PASSPORT}.{initialize,session}`, `${CLERK}.clerkMiddleware`),
  ['[express-jwt]', '[express-jwt].expressjwt'].flatMap((selector) => [
    ...access('user', `${selector}?(!0.credentialsRequired=false)`),
    ...access('open', `${selector}?(0.credentialsRequired=false)`),
  ]),
  access(
    'user',
    '[koa-jwt]?(!0.passthrough)',
    '[express-openid-connect].auth?(!0.authRequired=false)',
  ),
  access(
    'open',
    '[koa-jwt]?(0.passthrough)',
    '[express-openid-connect|express-oauth2-jwt-bearer].auth?(0.authRequired=false)',
    '[hono/jwk].jwk?(0.allow_anon)',
    '[keycloak-connect]().middleware',
  ),
  access(
    'user',
    '[express-basic-auth]()',
    '[connect-ensure-login].{ensureLoggedIn,ensureAuthenticated}()',
    '[express-openid-connect].requiresAuth()',
    '[express-oauth2-jwt-bearer].auth?(!0.authRequired=false)',
    '#Fastify.{basicAuth,verifyBearerAuth}',
    '[type-graphql].Authorized?(!0)',
    '[hono/jwt].jwt()',
    '[hono/jwk].jwk?(!0.allow_anon)',
    '[hono/bearer-auth].bearerAuth()',
    '[hono/basic-auth].basicAuth()',
    '[keycloak-connect]().protect?(!0)()',
    '[@clerk/express].requireAuth()',
    '[@clerk/nextjs/server].auth.protect',
    // Of nuxt-auth-utils, which Nuxt makes a global.
    'requireUserSession',
    '[@auth0/nextjs-auth0|@auth0/nextjs-auth0/edge].withApiAuthRequired',
    '[@auth0/nextjs-auth0|@auth0/nextjs-auth0/edge].initAuth0().withApiAuthRequired',
    '[@auth0/nextjs-auth0/server].Auth0Client().withApiAuthRequired',
    '[remix-auth].Authenticator().isAuthenticated?(1.failureRedirect)',
    '[next-auth/middleware]',
    '[next-auth/middleware].withAuth',
  ),
  access(
    'role',
    '[express-jwt-permissions]().check()',
    '[express-openid-connect|express-oauth2-jwt-bearer].{claimEquals,claimIncludes,claimCheck}()',
    '[express-oauth2-jwt-bearer].{requiredScopes,scopeIncludesAny}()',
    '[keycloak-connect]().protect?(0)()',
    '[type-graphql].Authorized?(0)',
  ),
);

const callers = rows(
  access(
    'caller',
    '[next-auth|next-auth/next].getServerSession',
    '[next-auth/jwt].getToken',
    '[next-auth]().auth',
    `${CLERK}.{auth,getAuth,currentUser}`,
    '[better-auth].betterAuth().api.getSession',
    '[basic-auth]',
    '[remix-auth].Authenticator().isAuthenticated?(!1.failureRedirect)',
  ),
  access('credentials', '[next/headers].{cookies,headers}', '[hono/cookie].getCookie'),
  access('credentials', '[h3].{getCookie,getHeader,getRequestHeader,getHeaders,parseCookies}'),
  access(
    'request',
    '[$app/server].getRequestEvent',
    '#{IoSocket,WsSocket}',
    '[@nestjs/graphql].GqlExecutionContext.create',
  ),
);

export const accessRows = rows(guards, callers);
