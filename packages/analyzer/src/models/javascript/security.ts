import { rows, sink } from '../rows.js';

const deserializers = rows(
  sink('serialized', '[node-serialize].unserialize(0)'),
  sink('serialized', '[serialize-to-js].deserialize(0)'),
  sink('serialized', '[funcster].deepDeserialize(0)'),
  sink('serialized', '[cryo].parse(0)'),
  sink('serialized', '[js-yaml].{load,loadAll}?(!*.schema)(0)', 'js-yaml-3'),
  sink(
    'serialized',
    '[js-yaml].{load,loadAll,safeLoad,safeLoadAll}?(*.schema=DEFAULT_FULL_SCHEMA)(0)',
    'yaml',
  ),
);

const webTokens = rows(
  sink('jwt', '[jsonwebtoken].verify(1)', 'key'),
  sink('jwt', '[jwt-simple].decode?(!2)(1)', 'key'),
  sink('jwt', '[jose].jwtVerify(1)', 'key'),
  sink('jwt', '[jsonwebtoken].verify(2).algorithms', 'algorithms'),
  sink('jwt', '[express-jwt|koa-jwt](0).algorithms', 'algorithms'),
  sink('jwt', '[express-jwt].expressjwt(0).algorithms', 'algorithms'),
  sink('jwt', '[passport-jwt].Strategy(0).algorithms', 'algorithms'),
  sink('jwt', '[jsonwebtoken].verify(2).ignoreExpiration', 'expiry'),
  sink('jwt', '[passport-jwt].Strategy(0).ignoreExpiration', 'expiry'),
  sink('jwt', '[jsonwebtoken].decode(0)', 'decode'),
  sink('jwt', '[jwt-simple].decode?(2=true)(0)', 'decode'),
  sink('jwt', '[jwt-decode](0)', 'decode'),
  sink('jwt', '[jwt-decode].jwtDecode(0)', 'decode'),
  sink('jwt', '[jose].decodeJwt(0)', 'decode'),
);

const keys = [
  '[jsonwebtoken].{sign,verify}(1)',
  '[jwt-simple].{encode,decode}(1)',
  '[hono/jwt].{sign,verify}(1)',
  '[hono/jwt].jwt(0).secret',
  '[express-jwt|koa-jwt|express-session|cookie-session|client-sessions|next-auth](0).secret',
  '[express-jwt].expressjwt(0).secret',
  '[cookie-session](0).keys',
  '[cookie-parser](0)',
  '[cookie-signature].{sign,unsign}(1)',
  '[passport-jwt].Strategy(0).secretOrKey',
  '[@nestjs/jwt].JwtModule.register(0).secret',
  '[crypto].{createCipheriv,createDecipheriv}(1)',
];

const passwords = [
  '[mysql|mysql2|mysql2/promise|mariadb].{createConnection,createPool}(0).password',
  '[pg].{Client,Pool}(0).password',
  '[mssql].{connect,ConnectionPool}(0).password',
  '[redis].createClient(0).password',
  '[ioredis](0).password',
  '[knex](0).connection.password',
  '[sequelize](2)',
  '[sequelize].Sequelize(2)',
  '[typeorm].{DataSource,createConnection}(0).password',
  '[mongoose].{connect,createConnection}(1).pass',
  '[nodemailer].createTransport(0).auth.pass',
];

export const security = rows(
  deserializers,
  webTokens,
  keys.map((selector) => sink('credential', selector, 'key')),
  passwords.map((selector) => sink('credential', selector, 'password')),
);
