import { inert, rows } from '../rows.js';

const tests = inert(
  '{any,all,isinstance,issubclass,len}',
  '[unicodedata].{category,combining}',
  '*.{seek,tell,is_symlink,issubset,issuperset,isdisjoint}',
  '[random].seed',
  '[hmac|secrets].compare_digest',
  '[werkzeug].security.{generate_password_hash,check_password_hash}',
  '[django].contrib.auth.hashers.{make_password,check_password}',
  '[bcrypt].{hashpw,checkpw}',
  '[passlib].context.CryptContext().{hash,verify}',
  '[passlib].hash.*.{hash,verify}',
  '*.{set_password,check_password,has_perm,has_perms}',
);

/** These bind their values as parameters of a query. */
const expressions = inert(
  '*.{in_,not_in,notin_,is_,is_not,isnot,like,ilike,not_like,not_ilike,notlike,notilike,icontains,between}',
  '#SqlAlchemy.{cast,type_coerce,literal,bindparam,not_,case,exists,asc,desc}',
  '#SqlAlchemy.func.*',
  '#AlchemySession.{refresh,flush,expunge,expire,rollback}',
  '#ModelFields.{When,Case,Value,Exists,Subquery,Prefetch}',
);

const replies = inert(
  '[rest_framework].response.Response',
  '[fastapi].HTTPException',
  '[aiohttp].web.json_response',
  '[flask].flash',
  '[django].contrib.messages.{add_message,success,info,warning,error}',
  '[django].contrib.auth.{login,logout,authenticate,update_session_auth_hash}',
  '[flask_login].login_user',
);

/** The fields that a framework fills with no text of the sender's. */
const fields = inert(
  '#{DjangoRequest,SomeRequest}.{method,scheme,remote_addr,user,auth,session,version,resolver_match,successful_authenticator,LANGUAGE_CODE,site}',
  '#StarletteRequest.{method,user,auth,session,state,client,app,base_url}',
  '#AiohttpRequest.{method,app,config_dict,remote,scheme,secure,transport,content_length,can_read_body}',
);

export const inertRows = rows(tests, expressions, replies, fields);
