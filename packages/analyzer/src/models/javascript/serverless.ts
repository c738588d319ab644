import { alias, exportsOf, handler, record, rows, sink, source } from '../rows.js';

const FIREBASE = '[firebase-functions/v2/https|firebase-functions/https]';

const lambda = rows(
  alias('LambdaHandler', '#AnyModule.{handler,lambdaHandler}', '[@middy/core]().handler(0)'),
  alias(
    'LambdaEvent',
    '#LambdaHandler<0>',
    '[aws-lambda].{APIGatewayEvent,APIGatewayProxyEvent,APIGatewayProxyEventV2,ALBEvent,LambdaFunctionURLEvent}()',
    '[@netlify/functions].HandlerEvent()',
  ),
  handler('job', '#AnyModule.{handler,lambdaHandler}'),
  record('query', '#LambdaEvent.{queryStringParameters,multiValueQueryStringParameters}'),
  record('params', '#LambdaEvent.pathParameters'),
  record('header', '#LambdaEvent.headers'),
  source('body', '#LambdaEvent.body'),
  source('url', '#LambdaEvent.rawPath'),
  sink('redirect', '#LambdaHandler().headers.{Location,location}', 'written'),

  alias(
    'CloudFunction',
    '[firebase-functions|firebase-functions/v1].https.onRequest(last)',
    `${FIREBASE}.onRequest(last)`,
    '[@google-cloud/functions-framework].http(1)',
  ),
  alias('ExpressHandler', '#CloudFunction'),
  handler('http', '#CloudFunction'),
  handler('rpc', `${FIREBASE}.onCall(last)`),
  handler('rpc', '[firebase-functions|firebase-functions/v1].https.onCall(last)'),
  source('action', `${FIREBASE}.onCall(last)<0>.data`),
  source('action', '[firebase-functions|firebase-functions/v1].https.onCall(last)<0>'),
  alias('NextApiRequest', '[@vercel/node].VercelRequest()'),
  alias('NextApiResponse', '[@vercel/node].VercelResponse()'),
);

// A queue or a table holds what the application has put there, but others name objects and write mails.
const events = rows(
  alias('LambdaRecord', '#LambdaEvent.Records.*', '[aws-lambda].{S3Event,SESEvent}().Records.*'),
  source('message', '#LambdaRecord.s3.object.key'),
  record('message', '#LambdaRecord.ses.mail.commonHeaders'),
  record('cookie', '#LambdaEvent.cookies'),
  source('query', '#LambdaEvent.rawQueryString'),
  source('message', '[firebase-functions/v2/storage].onObjectFinalized(last)<0>.data.name'),
  source(
    'message',
    '[firebase-functions|firebase-functions/v1].storage.object().onFinalize(0)<0>.name',
  ),

  alias(
    'AzureHandler',
    '[@azure/functions].app.{http,get,post,put,patch,deleteRequest}(1).handler',
    '[@azure/functions].app.{get,post,put,patch,deleteRequest}(1)',
  ),
  handler('http', '#AzureHandler'),
  alias('AzureRequest', '#AzureHandler<0>', '[@azure/functions].HttpRequest()'),
  alias('FetchRequest', '#AzureRequest'),
  record('query', '#AzureRequest.query'),
  record('params', '#AzureRequest.params'),

  exportsOf('NetlifyModule', '**/netlify/{functions,edge-functions}/**'),
  alias('FetchHandler', '#NetlifyModule.default'),
);

const workers = rows(
  handler('http', '#AnyModule.default.fetch'),
  handler('job', '#AnyModule.default.{scheduled,queue}'),
  alias('FetchRequest', '#AnyModule.default.fetch<0>'),
  exportsOf('PagesFunctions', '**/functions/**'),
  alias(
    'RequestEventHandler',
    '#PagesFunctions.{onRequest,onRequestGet,onRequestPost,onRequestPut,onRequestPatch,onRequestDelete}',
  ),
  // The binding of a D1 database has no import, but this is its usual name.
  sink('sql', '*.DB.{prepare,exec}(0)'),
  alias('SqliteClient', 'D1Database()', '[@cloudflare/workers-types].D1Database()'),
);

export const serverless = rows(exportsOf('AnyModule', '**'), lambda, events, workers);
