import { alias, mark, record, rows, sink, source } from '../rows.js';

const NEST = '[@nestjs/common]';
/** These pipes reject free text. */
export const UNPARSED =
  '?(!*=ParseIntPipe|ParseFloatPipe|ParseBoolPipe|ParseUUIDPipe|ParseEnumPipe|ParseDatePipe)';
const DECORATORS = [
  ['query', 'Query'],
  ['params', 'Param'],
  ['body', 'Body'],
  ['header', 'Headers'],
] as const;

export const nestjs = rows(
  DECORATORS.flatMap(([channel, name]) => [
    source(channel, `${NEST}.${name}?(0)${UNPARSED}()()`),
    record(channel, `${NEST}.${name}?(!0)()()`),
  ]),
  source('message', `[@nestjs/websockets].MessageBody${UNPARSED}()()`),
  source('message', `[@nestjs/microservices].Payload${UNPARSED}()()`),
  alias('MulterFile', `${NEST}.UploadedFile()()`, `${NEST}.UploadedFiles()().*`),
  alias('NestHttpHost', `${NEST}.{ExecutionContext,ArgumentsHost}().switchToHttp()`),
  alias('NestHttpHost', `${NEST}.createParamDecorator(0)<1>.switchToHttp()`),
  alias('ExpressRequest', `${NEST}.{Req,Request}()()`, '#NestHttpHost.getRequest()'),
  alias('ExpressResponse', `${NEST}.{Res,Response}()()`, '#NestHttpHost.getResponse()'),

  // On the default platform a returned string goes out as HTML. A link or a form can open these.
  sink('html', `${NEST}.{Get,Post,All}()(0)()`, 'response'),
  sink('redirect', `${NEST}.Redirect()(0)().url`),
  mark(
    'content-type',
    `${NEST}.Header?(0=content-type)?(!1=text/html|text/html; charset=utf-8|image/svg+xml)()(0)`,
  ),
);
