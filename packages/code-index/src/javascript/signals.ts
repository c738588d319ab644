import type { SignalRows } from '../risk/usage.js';

/**
 * Calls include tags, and decorators with their `@`. Members include JSX attributes, and exports
 * as `export NAME`. Modules lose their `node:`.
 */
export const SIGNAL_ROWS: SignalRows = {
  request: {
    calls:
      /^(?:(?:app|server|fastify|api|routes?|\w{0,40}[rR]outer)\.(?:get|post|put|patch|delete|all|route)|(?:\w{1,40}\.)?createServer|(?:Bun|Deno)\.serve|defineEventHandler|@(?:Controller|Get|Post|Put|Patch|Delete|Body|Query|Param|MessagePattern))$/,
    members:
      /^(?:(?:req|request|ctx)\.(?:query|body|params|headers|cookies|files?|url|originalUrl|nextUrl|payload|json|formData|param)|c\.req|ctx\.request|Astro\.(?:request|params|url)|event\.(?:queryStringParameters|pathParameters)|export (?:GET|POST|PUT|PATCH|DELETE|getServerSideProps))$/,
  },
  'other-input': {
    modules:
      /^(?:commander|yargs|minimist|meow|readline|ws|socket\.io|net|dgram|amqplib|kafkajs)(?:\/|$)/,
    members: /^(?:process\.(?:argv|stdin)|location\.(?:search|hash)|ipcMain\.(?:on|handle))$/,
  },
  command: {
    modules: /^(?:child_process|execa|shelljs|cross-spawn|zx|node-pty|tinyexec)(?:\/|$)/,
    calls: /^(?:Bun\.spawn(?:Sync)?|Deno\.(?:run|Command))$/,
  },
  'dynamic-code': {
    modules: /^(?:vm2?|node-serialize|safe-eval)$/,
    calls: /^(?:(?:window\.|global\.|globalThis\.)?eval|Function)$/,
  },
  database: {
    modules:
      /^(?:pg|pg-promise|postgres|mysql2?|mariadb|mssql|oracledb|sqlite3?|better-sqlite3|knex|kysely|sequelize|typeorm|drizzle-orm|mongodb|mongoose|redis|ioredis|@prisma\/client)(?:\/|$)/,
    calls:
      /^(?:(?:db|database|pool|conn|connection|client|sequelize|knex|trx|tx)\.(?:query|execute|exec|raw|prepare)|sql)$|\.(?:findOne\w{0,20}|findMany|findUnique|(?:insert|update|delete)(?:One|Many)|\$(?:query|execute)Raw(?:Unsafe)?)$/,
  },
  filesystem: {
    modules:
      /^(?:fs|fs-extra|graceful-fs|rimraf|tar|adm-zip|unzipper|yauzl|multer|formidable|send)(?:\/|$)/,
    calls: /\.(?:sendFile|download)$|^Bun\.(?:file|write)$/,
  },
  network: {
    modules:
      /^(?:axios|got|ky|node-fetch|undici|request|request-promise|superagent|needle)(?:\/|$)/,
    calls: /^(?:fetch|XMLHttpRequest|https?\.(?:get|request))$/,
  },
  markup: {
    calls: /(?:^|\.)(?:redirect|insertAdjacentHTML|bypassSecurityTrustHtml)$|^document\.write$/,
    members: /\.(?:inner|outer)HTML$|^dangerouslySetInnerHTML$/,
  },
  auth: {
    modules:
      /^(?:jsonwebtoken|jose|express-jwt|bcrypt(?:js)?|argon2|passport(?:-[\w-]+)?|next-auth|better-auth|express-session|cookie-session|openid-client|@auth|@nestjs\/(?:jwt|passport))(?:\/|$)/,
    calls:
      /(?:^|[.@])(?:authenticate|authorize|(?:verify|check|compare|hash)(?:Password|Token|Signature)|(?:has|check)Permission|timingSafeEqual|UseGuards)$/,
    members: /^(?:headers\.authorization|(?:req|request|ctx)\.session)$/,
  },
  payment: { modules: /^(?:stripe|braintree|razorpay|@paypal|@adyen)(?:\/|$)/ },
  crypto: {
    modules: /^(?:crypto|crypto-js|node-forge|tweetnacl)(?:\/|$)/,
    members: /^crypto\.subtle$/,
  },
  concurrency: {
    modules: /^(?:worker_threads|cluster|bull|bullmq|piscina)$/,
    calls: /^(?:Promise\.(?:all|allSettled|race|any)|setInterval|Worker)$/,
  },
};
