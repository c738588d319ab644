import { inert, rows } from '../rows.js';

const logs = inert(
  '*.{trace,verbose,silly,fatal}',
  'process.{stdout,stderr}.write',
  '[debug]()',
  '[pino]().child',
  '[pino].{pino,Logger}().child',
  '[morgan]()',
);

const tests = inert(
  'Array.isArray',
  'Buffer.{isBuffer,byteLength}',
  '#URL.canParse',
  'Object.is',
  '[util].isDeepStrictEqual',
  '[util].types.*',
  '[lodash|lodash-es|underscore].{isArray,isString,isNumber,isBoolean,isObject,isPlainObject,isFunction,isEmpty,isEqual,isNil,isNull,isUndefined,isDate,size}',
  '[validator].{isURL,isEmail,isJSON,isDate,isLength,isEmpty}',
  '[semver].{gt,gte,lt,lte,eq,satisfies}',
  '[remeda].{isDeepEqual,isShallowEqual}',
  '[date-fns].{isDate,isValid,isBefore,isAfter,isEqual}',
  '[http-errors].isHttpError',
  '[joi].assert',
  '{clearTimeout,clearInterval}',
);

/** What comes of a hash or a comparison holds none of the text. */
const hashes = inert(
  '[crypto].{timingSafeEqual,createHmac}',
  '[crypto].{createHash,createHmac,createSign,createVerify}().update',
  '[crypto].{createHash,createHmac}().update().update',
  '[crypto].{pbkdf2,pbkdf2Sync,scrypt,scryptSync}',
  '[bcrypt|bcryptjs|@node-rs/bcrypt].{hash,hashSync,compare,compareSync}',
  '[argon2|@node-rs/argon2].{hash,verify}',
);

const replies = inert(
  '#{ExpressResponse,NextApiResponse}.{json,status}',
  '#ExpressResponse.{jsonp,sendStatus,cookie,clearCookie,vary}',
  '#FastifyReply.{code,status,setCookie,clearCookie}',
  '#KoaContext.{throw,assert}',
  '#KoaContext.cookies.set',
  '#HonoContext.{json,text,status}',
  '#FetchResponseClass.json',
  '[next/server].NextResponse.json',
  '[next/cache].{revalidateTag,revalidatePath}',
  '[hono/cookie].{setCookie,setSignedCookie,deleteCookie}',
  '[http-errors]',
);

/** React escapes what these show. A hook only compares its list of dependencies. */
const views = inert(
  '#React.{useEffect,useLayoutEffect}',
  '[react-i18next|@lingui/react|@lingui/react/macro|@lingui/macro].Trans',
  '[react-email|@react-email/components].{Text,Heading,Preview,Section,Row,Column,Container}',
);

/** The input goes on to an entry point of its own. */
const actions = inert('#ActionClient.{action,stateAction}()');

const ADDRESS = 'ip,ips,protocol,method';

/** The fields that a framework, or its usual plug-ins for sessions, fill with no text of the sender's. */
const fields = inert(
  '#NodeRequest.{method,socket,connection,httpVersion,aborted,complete}',
  '#NodeResponse.{statusCode,statusMessage,headersSent,writableEnded,writableFinished,finished,socket}',
  `#ExpressRequest.{${ADDRESS},secure,xhr,fresh,stale,app,route,baseUrl,next,id,log}`,
  '#ExpressRequest.{user,auth,session,sessionID,signedCookies,csrfToken,isAuthenticated,flash}',
  '#ExpressRequest.{login,logIn,logout,logOut}',
  '#ExpressRequest.session.{save,regenerate,destroy,reload,touch}',
  '#ExpressResponse.{app,locals}',
  `#FastifyRequest.{${ADDRESS},id,log,server,routeOptions,is404,socket,port,signal,user,session}`,
  '#FastifyReply.{log,server,statusCode,sent,elapsedTime}',
  `#KoaContext.{${ADDRESS},secure,status,body,type,length,headerSent,app,socket,session}`,
  '#HonoContext.{env,var,res,error,executionCtx,finalized}',
  '#HapiRequest.{auth,app,pre,server,method,info,route,plugins,response}',
  '#RequestEvent.{locals,platform,route,context}',
  '#H3Event.method',
  '#ProcedureHandler<0>.{ctx,context,signal,type,path}',
);

export const inertRows = rows(logs, tests, hashes, replies, views, actions, fields);
