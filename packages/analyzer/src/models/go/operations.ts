import { alias, formField, record, rows, segment, source } from '../rows.js';

const RESTFUL = '[github.com/emicklei/go-restful]';

// The map gives a handler's parameters these types. A parameter of the path is decoded once more.
const generated = rows(
  record('params', '#OperationInput'),
  source('params', '#OperationParameter'),
  record('body', '#OperationBody'),
  alias('HumaApi', '[github.com/danielgtaylor/huma].{API,Group}()'),
);

const restful = rows(
  alias('RestfulContainer', `${RESTFUL}.{NewContainer,Container}()`),
  alias(
    'RestfulService',
    `${RESTFUL}.WebService()`,
    '#RestfulService.{Path,Consumes,Produces,Doc,ApiVersion,Param,Filter,Route}()',
  ),
  alias('RestfulRequest', `${RESTFUL}.Request()`),
  alias('Request', '#RestfulRequest.Request'),
  segment('#RestfulRequest.PathParameter()'),
  source('query', '#RestfulRequest.{QueryParameter,QueryParameters}()'),
  source('header', '#RestfulRequest.HeaderParameter()'),
  formField('#RestfulRequest.BodyParameter()'),
  record('body', '#RestfulRequest.ReadEntity(0)'),
);

const lambda = rows(
  alias(
    'LambdaRequest',
    '[github.com/aws/aws-lambda-go/events].{APIGatewayProxyRequest,APIGatewayV2HTTPRequest,LambdaFunctionURLRequest,ALBTargetGroupRequest}()',
  ),
  record('body', '#LambdaRequest.Body'),
  record('query', '#LambdaRequest.{QueryStringParameters,MultiValueQueryStringParameters}'),
  record('params', '#LambdaRequest.PathParameters'),
  record('header', '#LambdaRequest.{Headers,MultiValueHeaders}'),
);

export const operations = rows(generated, restful, lambda);
