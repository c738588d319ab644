import { alias, role, rows, sink } from '../rows.js';

const VERBS = 'get,post,put,patch,delete,head,options,request,stream,send,ws_connect';

const debugging = role(
  'debug',
  '#FlaskRouter.run(2|debug)',
  '#FlaskRouter.debug=',
  '#FlaskRouter.config.update(DEBUG)',
  // An application often comes from a factory or a wrapper.
  '*.run?(host)(debug)',
  '*.run?(port)(debug)',
  '[connexion].{App,FlaskApp}().run(debug)',
  '[flask_socketio].SocketIO().run(debug)',
  '[werkzeug].serving.run_simple(use_debugger)',
  '[werkzeug].debug.DebuggedApplication(1|evalex)',
  '[fastapi].FastAPI(debug)',
  '[starlette].applications.Starlette(0|debug)',
  '[aiohttp|tornado].web.Application(debug)',
  '#Bottle.run(debug)',
  '[bottle].debug(0)',
);

const certificates = rows(
  role(
    'tls-check',
    `#HttpClient.{${VERBS}}(verify)`,
    `#HttpClient.{${VERBS}}(ssl)`,
    `#HttpClient.{${VERBS}}(verify_ssl)`,
    '#HttpClient.verify=',
    '[httpx].{Client,AsyncClient,HTTPTransport,AsyncHTTPTransport}(verify)',
    '[aiohttp].TCPConnector(ssl)',
    '[aiohttp].TCPConnector(verify_ssl)',
    '[urllib3].{PoolManager,HTTPSConnectionPool}(cert_reqs)',
    '[ssl].create_default_context().verify_mode=',
    '[boto3].{client,resource}(verify)',
    '[tornado].httpclient.HTTPRequest(validate_cert)',
  ),
  alias('UnverifiedTls', '[ssl]._create_unverified_context'),
);

const cookies = rows(
  role('cookie', '*.set_cookie(0|key)'),
  role(
    'http-only',
    '[aiohttp_session].{redis_storage,cookie_storage,memcached_storage,nacl_storage}.*(httponly)',
    '[aiohttp_session].SimpleCookieStorage(httponly)',
  ),
);

const forgery = rows(
  role(
    'csrf-exempt',
    '[django].views.decorators.csrf.csrf_exempt(0)',
    '[flask_wtf].{CSRFProtect,CsrfProtect}().exempt(0)',
    '[flask_wtf].csrf.{CSRFProtect,CsrfProtect}().exempt(0)',
  ),
  role('csrf-check', '[tornado].web.Application(xsrf_cookies)'),
  role(
    'needs-login',
    '[django].contrib.auth.decorators.login_required(0)',
    '[django].contrib.auth.decorators.{login_required,permission_required,user_passes_test}()(0)',
    '[flask_login].login_required(0)',
  ),
  role('writes', '*.{save,delete,commit}?(!0)(this)', '*.{create,update,create_user}?(**)(this)'),
  role('middleware', '[aiohttp].web.middleware(0)'),
  role('middlewares', '[aiohttp].web.Application(middlewares)'),
  role(
    'cors-origins',
    '*.add_middleware?(allow_credentials=true)(allow_origins)',
    '*.add_middleware?(allow_credentials=true)(allow_origin_regex)',
    '[starlette|fastapi].middleware.Middleware?(allow_credentials=true)(allow_origins)',
  ),
  role('cors-any-origin', '[flask_cors].{CORS,cross_origin}(supports_credentials)'),
);

const outputs = rows(
  role('log', '*.{debug,info,warning,warn,error,critical,exception}(*)'),
  role(
    'reply',
    '[flask|quart].{jsonify,render_template,abort}(*)',
    '[flask|quart].{jsonify,render_template,abort}(**)',
    '[django].http.JsonResponse(0|data)',
    '[django].shortcuts.render(2|context)',
    '[rest_framework].response.Response(0|data)',
    '[fastapi|starlette].responses.{JSONResponse,PlainTextResponse}(0|content)',
    '[fastapi].HTTPException(1|detail)',
    '[aiohttp].web.json_response(0|data)',
    '#FastapiHandler()',
  ),
  alias('StackTrace', '[traceback].{format_exc,format_exception,format_tb,format_stack}'),
);

const HASHES = 'md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512';

const secrets = rows(
  role(
    'fast-hash',
    `[hashlib].{${HASHES}}(0)`,
    '[hashlib].new(1|data)',
    `[hashlib].{${HASHES},new}().update(0)`,
    '[Crypto|Cryptodome].Hash.{MD5,SHA,SHA1,SHA256,SHA512}.new(0|data)',
  ),
  role(
    'fallback',
    '[os].getenv(1|default)',
    '[os].environ.get(1|default)',
    '[decouple].config(1|default)',
    '[environ].Env()(default)',
    '[environ].Env().str(1|default)',
    '[starlette].config.Config()(default)',
  ),
  alias(
    'Guessable',
    '[random].{random,randint,randrange,choice,choices,sample,getrandbits,randbytes,uniform}',
  ),
  alias('Hashes', '[hashlib|base64]'),
  alias('Clock', '[time].{time,time_ns}', '[datetime].datetime.{now,utcnow}'),
  alias('Unguessable', '[secrets].*', '[os].urandom', '[uuid].uuid4', '[hmac].new'),
  alias(
    'OrmColumn',
    '#SqlAlchemy.Column',
    '[sqlalchemy].orm.mapped_column',
    '[django].db.models.{CharField,TextField,BooleanField,IntegerField,FloatField,DecimalField}',
    '[peewee].{CharField,TextField,BooleanField,IntegerField}',
    '[mongoengine].{StringField,BooleanField,IntField}',
  ),
  [
    '#Jwt.{encode,decode}(1|key)',
    '[itsdangerous].{Signer,TimestampSigner,Serializer,URLSafeSerializer,URLSafeTimedSerializer}(0|secret_key)',
    '[cryptography].fernet.Fernet(0|key)',
    '[Crypto|Cryptodome].Cipher.{AES,DES,DES3,ARC4,Blowfish}.new(0|key)',
    '[aiohttp_session].cookie_storage.EncryptedCookieStorage(0)',
  ].map((selector) => sink('credential', selector, 'key')),
  [
    '[werkzeug].security.generate_password_hash(0)',
    '[django].contrib.auth.hashers.make_password(0)',
    '[bcrypt].hashpw(0)',
    '*.set_password(0)',
    '*.{create_user,create_superuser}(2)',
    '[smtplib].{SMTP,SMTP_SSL}().login(1)',
    '[ftplib].{FTP,FTP_TLS}().login(1)',
    '[ftplib].{FTP,FTP_TLS}(2)',
    '[pymysql|MySQLdb|pymssql].connect(2)',
    '[cx_Oracle].connect(1)',
  ].map((selector) => sink('credential', selector, 'password')),
);

const webTokens = rows(
  alias('Jwt', '[jwt]', '[jose].jwt'),
  sink('jwt', '#Jwt.decode(2|algorithms)', 'algorithms'),
  sink('jwt', '#Jwt.decode(options).verify_exp', 'expiry-check'),
  sink('jwt', '#Jwt.decode?(options.verify_signature=false)(0|jwt)', 'switched-off'),
  sink('jwt', '#Jwt.decode?(verify=false)(0|jwt)', 'switched-off'),
  sink('jwt', '#Jwt.decode?(!options.verify_signature=false)?(!verify=false)(1|key)', 'key'),
  sink('jwt', '[jose].jwt.get_unverified_claims(0|token)', 'decode'),
);

export const settings = rows(
  debugging,
  certificates,
  cookies,
  forgery,
  outputs,
  secrets,
  webTokens,
);
