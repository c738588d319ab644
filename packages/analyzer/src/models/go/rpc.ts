import { access, alias, handler, record, rows, source } from '../rows.js';

const GRPC = '[google.golang.org/grpc]';
const METADATA = '[google.golang.org/grpc/metadata]';
const MIDDLEWARE = 'github.com/grpc-ecosystem/go-grpc-middleware';
const CONNECT = '[connectrpc.com/connect|github.com/bufbuild/connect-go]';
const GRAPHQL = '[github.com/graphql-go/graphql]';

// The map gives the parameters of a service's methods their types.
const procedures = rows(
  alias('GrpcServer', `${GRPC}.{NewServer,Server,ServiceRegistrar}()`),
  alias('GatewayMux', '[github.com/grpc-ecosystem/grpc-gateway/runtime].{NewServeMux,ServeMux}()'),
  record('procedure', '#RpcMessage'),
  record('procedure', '#RpcStream.{Recv,Receive,Msg}()'),
  record('procedure', `${CONNECT}.Request().Msg`),
  alias('RpcMetadata', `${METADATA}.FromIncomingContext()`),
  record('header', '#RpcMetadata'),
  source('header', '#RpcMetadata.Get()'),
  access('credentials', `${METADATA}.FromIncomingContext`),
  access('caller', `[${MIDDLEWARE}/auth|${MIDDLEWARE}/interceptors/auth].AuthFromMD`),
  source('header', `${CONNECT}.Request().Header().Get()`),
);

const graphql = rows(
  source('graphql', '#GraphqlArgument'),
  record('graphql', '#GraphqlArguments'),
  handler('graphql', `${GRAPHQL}.Field().Resolve=`),
  record('graphql', `${GRAPHQL}.ResolveParams().Args`),
);

export const rpc = rows(procedures, graphql);
