import { HOLE } from '../../resolve/constants.js';
import { coreOf, each, type Application, type Framework } from '../framework.js';
import { Styles } from '../router.js';
import { typeNameOf } from '../services.js';

const OF_HTTP = /^(?:APIGateway(?:Proxy|V2HTTP)|LambdaFunctionURL|ALBTargetGroup)Request$/;

/** Functions of AWS Lambda. The type of their event says whether they answer HTTP. */
export function goLambda(app: Application): Framework {
  const { program } = app.m;
  return {
    packages: /^github\.com\/aws\/aws-lambda-go\/lambda$/,
    seeds: /^Start(?:WithOptions|HandlerFunc)?$/,
    calls: each('Start StartWithOptions StartHandlerFunc', () => ({ values: [value], site }) => {
      const core = value && coreOf(value);
      if (!core) return undefined;
      const isHttp = program.arguments(core.node).some((at) => OF_HTTP.test(typeNameOf(app, at)));
      const handler = { value, style: Styles.connected, site };
      // A gateway may stand before it, so it is no root.
      const router = Object.assign(app.router('Lambda'), { isPlaced: true });
      if (isHttp) router.add({ methods: ['ALL'], path: '/*', handler });
      else router.add({ kind: 'job', path: program.text(core.node) || HOLE, handler });
      return undefined;
    }),
  };
}
