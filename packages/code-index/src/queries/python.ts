import type { QueryFile } from '../tree-sitter/query-file.js';

/** Python's imports come from its IR, so this captures none. */
export const pythonQuery: QueryFile = {
  names: ['python'],
  grammar: 'python',
  query: `
    (function_definition name: (_) @name) @function
    (class_definition name: (_) @name) @class
    (decorated_definition (function_definition name: (_) @name)) @function
    (decorated_definition (class_definition name: (_) @name)) @class
    (module (expression_statement (assignment left: (identifier) @name) @variable))
    (call function: [(identifier) @call (attribute attribute: (_) @call)])
    (decorator [(identifier) @call (attribute attribute: (_) @call)])
    (attribute attribute: (_) @use)`,
  isExported: (name) => !name.startsWith('_') || /^__\w+__$/.test(name),
  signals: {
    request: {
      modules:
        /^(?:flask\.request|fastapi\.(?:APIRouter|Request)|django\.views|rest_framework\.(?:views|viewsets|generics|decorators)|aiohttp\.web|tornado\.web|http\.server)\b/,
      calls:
        /\.(?:route|add_url_rule|api_route)$|^(?:app|api|bp|routes|\w*router)\.(?:get|post|put|patch|delete|websocket)$/,
      members:
        /^req(?:uest)?\.(?:args|form|values|files|json|get_json|data|body|GET|POST|FILES|COOKIES|META|cookies|headers|query|query_params|match_info|post)$/,
    },
    'other-input': {
      modules: /^(?:argparse|click|typer|fileinput|socket|websockets|pika|kafka)\b/,
      calls: /^input$/,
      members: /^sys\.(?:argv|stdin)$/,
    },
    command: {
      modules: /^(?:subprocess|pexpect|pty|os\.(?:system|popen))\b/,
      calls: /^os\.(?:system|popen|(?:exec|spawn)[lv]p?e?)$|\.create_subprocess_(?:shell|exec)$/,
    },
    'dynamic-code': {
      modules: /^(?:pickle|cPickle|dill|marshal|shelve|jsonpickle)\b/,
      calls:
        /^(?:eval|exec|__import__|yaml\.(?:unsafe_|full_)?load(?:_all)?)$|\b(?:render_template_string|from_string)$/,
    },
    database: {
      modules:
        /^(?:sqlite3|psycopg2?|asyncpg|aiopg|aiosqlite|aiomysql|pymysql|MySQLdb|mysql|pyodbc|(?:flask_)?sqlalchemy|sqlmodel|peewee|pymongo|motor|redis|django\.db)\b/,
      calls: /\.execute(?:many|script)?$|^(?:objects|query)\.\w+$/,
    },
    filesystem: {
      modules: /^(?:shutil|tempfile|tarfile|zipfile|aiofiles)\b/,
      calls:
        /^(?:open|os\.(?:open|remove|unlink|rename|listdir|walk|makedirs|chmod))$|\b(?:send_file|send_from_directory|FileResponse|(?:read|write)_(?:text|bytes))$/,
    },
    network: {
      modules:
        /^(?:requests|httpx|urllib[23]|urllib\.request|http\.client|smtplib|ftplib|paramiko)\b/,
      calls: /\bClientSession$/,
    },
    markup: { calls: /\b(?:redirect|HttpResponseRedirect|RedirectResponse|mark_safe|Markup)$/ },
    auth: {
      modules:
        /^(?:jwt|jose|bcrypt|argon2|passlib|authlib|flask_login|flask_jwt_extended|werkzeug\.security|fastapi\.security|rest_framework\.(?:permissions|authentication))\b/,
      calls:
        /\b(?:authenticate|(?:login|permission)_required|(?:check|verify|set)_password|has_perm|compare_digest)$/,
    },
    payment: { modules: /^(?:stripe|braintree|razorpay|paypal\w*|Adyen)\b/ },
    crypto: { modules: /^(?:hashlib|hmac|ssl|cryptography|Crypto(?:dome)?|nacl)\b/ },
    concurrency: { modules: /^(?:asyncio|threading|multiprocessing|concurrent|celery)\b/ },
  },
};
