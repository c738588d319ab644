import { role, rows } from '../rows.js';

export const settings = rows(
  role('fast-hash', '[crypto].createHash().update(0)', '[crypto].hash(1)', '[md5|sha1](0)'),
  role('cookie', '#ExpressResponse.cookie(0)'),
  role(
    'cookie-name',
    '#FastifyReply.{setCookie,cookie}(0)',
    '#{KoaContext,RequestEvent}.cookies.set(0)',
    '[hono/cookie|h3].setCookie(1)',
  ),
  role('http-only', '[express-session](0).cookie.httpOnly', '[cookie-session](0).httpOnly'),
  role('cors-mirror', '[cors]?(0.credentials=true)(0).origin'),
  role('reply', '#ExpressResponse.{json,jsonp}(0)', '#ExpressResponse.render(1)'),
  role('view-options', '#ExpressResponse.render(1)'),
  role('log', '*.{log,debug,info,warn,error}(*)'),
);
