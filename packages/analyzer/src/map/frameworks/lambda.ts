import { posix } from 'node:path';
import { z } from 'zod';
import { coreOf, type Application, type Framework } from '../framework.js';
import { declaredCheck } from '../links.js';
import { Styles, type Router } from '../router.js';
import { readDocument } from './documents.js';

const MANIFEST = /(?:^|\/)(?:serverless|[\w.-]*template|sam)\.(?:ya?ml|json)$/;

const text = z.string().optional().catch(undefined);
const fields = z.record(z.string(), z.unknown()).catch({});
const serverlessSchema = z.object({
  functions: z.record(
    z.string(),
    z
      .object({ handler: text, url: z.unknown().optional(), events: z.array(fields).catch([]) })
      .catch({ handler: undefined, events: [] }),
  ),
});
const samFunction = z.object({
  Handler: text,
  CodeUri: text,
  Auth: fields,
  Events: z.record(z.string(), z.object({ Type: text, Properties: fields })).catch({}),
});
const samSchema = z.object({
  Globals: z.record(z.string(), samFunction).catch({}),
  Resources: z.record(
    z.string(),
    z.object({ Type: text, Properties: samFunction.optional().catch(undefined) }),
  ),
});

/** One way in which a function is started. Without a `path`, it is by an event and not by a request. */
interface Trigger {
  name: string;
  handler: string;
  folder: string;
  method?: unknown;
  path?: unknown;
  isGuarded?: boolean;
}

function ofServerless({ functions }: z.infer<typeof serverlessSchema>): Trigger[] {
  return Object.entries(functions).flatMap(([name, { handler = '', url, events }]) => {
    const common = { name, handler, folder: '' };
    const requests = events
      .flatMap(({ http, httpApi }) => http ?? httpApi ?? [])
      .map((event) => {
        const [method, path = '*'] = typeof event === 'string' ? event.split(' ') : [];
        const { authorizer, private: needsKey, ...rest } = fields.parse(event);
        return { method, path, ...rest, ...common, isGuarded: Boolean(authorizer ?? needsKey) };
      });
    if (url)
      requests.push({
        ...common,
        method: '*',
        path: '*',
        isGuarded: Boolean(fields.parse(url)['authorizer']),
      });
    return requests.length > 0 ? requests : [common];
  });
}

function ofSam({ Globals, Resources }: z.infer<typeof samSchema>): Trigger[] {
  return Object.entries(Resources).flatMap(([name, { Type, Properties: own }]) => {
    if (Type !== 'AWS::Serverless::Function' || !own) return [];
    const general = Globals['Function'];
    const common = {
      name,
      handler: own.Handler ?? general?.Handler ?? '',
      folder: own.CodeUri ?? general?.CodeUri ?? '',
    };
    const requests = Object.values(own.Events).flatMap(({ Type: kind = '', Properties: event }) => {
      if (kind !== 'Api' && kind !== 'HttpApi') return [];
      const id = event['RestApiId'] ?? event['ApiId'];
      const api = Resources[textIn(id) ?? textIn(fields.parse(id)['Ref']) ?? '']?.Properties;
      const auth = { ...Globals[kind]?.Auth, ...api?.Auth, ...fields.parse(event['Auth']) };
      const authorizer = auth['Authorizer'] ?? auth['DefaultAuthorizer'] ?? 'NONE';
      const isGuarded = authorizer !== 'NONE' || auth['ApiKeyRequired'] === true;
      return [{ ...common, method: event['Method'], path: event['Path'] ?? '*', isGuarded }];
    });
    return requests.length > 0 ? requests : [common];
  });
}

function textIn(value: unknown): string | undefined {
  return text.parse(value);
}

/** The functions that a `serverless.yml` or a SAM template puts behind a gateway or on an event. */
export function lambda(app: Application): Framework {
  const { m, files } = app;

  function add(
    router: Router,
    file: string,
    { name, handler: written, folder, method, path, isGuarded }: Trigger,
  ): void {
    const at = written.lastIndexOf('.');
    const stem = m.r.language.hasPythonObjects
      ? written.slice(0, at).replaceAll('.', '/')
      : written.slice(0, at);
    const start = posix.join(posix.dirname(file), folder);
    // A manifest may name what the build makes of a source.
    const module = [stem, stem.replace(/^(?:dist|build|lib)\//, 'src/')]
      .map((one) => m.modules.at(posix.join(start, one)))
      .find(Boolean);
    const value = module && m.member(module, written.slice(at + 1));
    const site = value && coreOf(value)?.node;
    if (!value || site === undefined) return;
    const handler = { value, style: Styles.lambda, site };
    const verb =
      textIn(method)
        ?.toUpperCase()
        .replace(/^(?:ANY|\*)$/, 'ALL') ?? 'ALL';
    const url = textIn(path)?.replace(/\{(\w+)\+\}/, '{$1*}');
    const chain = isGuarded ? [declaredCheck('user', 'authorizer', site)] : [];
    if (url === undefined) router.add({ kind: 'job', path: name, chain, handler });
    else router.add({ methods: [verb], path: url, chain, handler, handlerType: 'LambdaHandler' });
  }

  return {
    finish() {
      const router = Object.assign(app.router('Lambda'), { isRoot: true });
      for (const file of files.paths.filter((path) => MANIFEST.test(path))) {
        const source = files.read(file);
        const serverless = readDocument(source, /^\s*"?functions"?:/m, serverlessSchema);
        const sam = readDocument(source, /AWS::Serverless::Function/, samSchema);
        for (const trigger of serverless ? ofServerless(serverless) : sam ? ofSam(sam) : [])
          add(router, file, trigger);
      }
    },
  };
}
