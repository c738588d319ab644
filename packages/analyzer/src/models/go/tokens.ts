import { alias, derived, rows, sink } from '../rows.js';

const JWT =
  '[github.com/golang-jwt/jwt|github.com/dgrijalva/jwt-go|github.com/form3tech-oss/jwt-go]';
const JWX = '[github.com/lestrrat-go/jwx/jwt]';
const JOSE =
  '[github.com/go-jose/go-jose/jwt|gopkg.in/square/go-jose/jwt|gopkg.in/go-jose/go-jose/jwt]';

const signsWith = (selector: string): ReturnType<typeof sink> =>
  sink('credential', selector, 'signing-key');

export const tokens = rows(
  alias('JwtParser', JWT, `${JWT}.{Parser,NewParser}()`),
  alias('JwtKeyFunction', '#JwtParser.Parse(1)', '#JwtParser.ParseWithClaims(2)'),
  alias('NoSignature', `${JWT}.UnsafeAllowNoneSignatureType`),
  sink('jwt', '#JwtParser.{Parse,ParseWithClaims}(0)', 'fallible'),
  sink('jwt', '#JwtParser.ParseUnverified(0)', 'decode'),
  sink('jwt', '#JwtKeyFunction()', 'chosen-key'),
  signsWith('#JwtKeyFunction()'),
  signsWith(`${JWT}.{Token,New,NewWithClaims}().SignedString(0)`),

  sink('jwt', `${JWX}.ParseInsecure(0)`, 'decode'),
  sink('jwt', `${JWX}.{Parse,ParseString}(0)`, 'optional'),
  alias('SignatureOption', `${JWX}.WithVerify()`),
  signsWith(`${JWX}.{WithKey,WithVerify}(1)`),

  derived(`${JOSE}.ParseSigned`, '(0) -> ()'),
  sink('jwt', `${JOSE}.ParseSigned().UnsafeClaimsWithoutVerification(this)`, 'decode'),
  sink('jwt', `${JOSE}.ParseSigned().Claims(this)`, 'verified'),
  signsWith(`${JOSE}.ParseSigned().Claims(0)`),

  signsWith('[github.com/go-chi/jwtauth].New(1)'),
  signsWith('[github.com/labstack/echo-jwt].JWT(0)'),
  signsWith('[github.com/labstack/echo-jwt].Config().SigningKey='),
  signsWith('[github.com/labstack/echo/middleware].JWTConfig().SigningKey='),
  signsWith('[github.com/gofiber/contrib/jwt].SigningKey().Key='),
  signsWith('[github.com/appleboy/gin-jwt].GinJWTMiddleware().Key='),

  // A store on the server signs only an id that nobody can guess, so its key is left out.
  signsWith('[github.com/gorilla/sessions].NewCookieStore(0)'),
  signsWith('[github.com/gorilla/securecookie].New(0)'),
  signsWith('[github.com/gin-contrib/sessions/cookie].NewStore(0)'),
  signsWith('[github.com/gofiber/fiber/middleware/encryptcookie].Config().Key='),
);
