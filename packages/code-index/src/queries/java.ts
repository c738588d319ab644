import type { QueryFile } from '../tree-sitter/query-file.js';

export const java: QueryFile = {
  names: ['java'],
  grammar: 'java',
  query: `
    [(class_declaration name: (_) @name) (record_declaration name: (_) @name)
     (enum_declaration name: (_) @name)] @class
    [(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @type
    [(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)] @method
    (package_declaration [(identifier) (scoped_identifier)] @package)
    (import_declaration [(identifier) (scoped_identifier)] @import)
    (method_invocation name: (_) @call)
    (object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])
    [(identifier) (type_identifier) "synchronized"] @use`,
  isExported: (_name, head) => /\b(?:public|protected)\s/.test(head),
  namespaces: 'declared',
  signals: {
    request: {
      modules: /^(?:javax|jakarta)\.ws\.rs\b/,
      members:
        /^(?:(?:Get|Post|Put|Patch|Delete|Request)Mapping|Request(?:Param|Body)|HttpServletRequest|HttpExchange|RoutingContext)$/,
    },
    'other-input': { members: /^(?:System\.in|ServerSocket|(?:Kafka|Jms|Rabbit)Listener)$/ },
    command: { members: /\b(?:ProcessBuilder|(?:getRuntime|runtime|rt)\.exec)$/ },
    'dynamic-code': {
      members:
        /\b(?:ObjectInputStream|XMLDecoder|XStream|ScriptEngine|GroovyShell|SpelExpressionParser|Class\.forName|InitialContext)$/,
    },
    database: {
      modules:
        /^(?:java\.sql|(?:javax|jakarta)\.persistence\.(?:EntityManager|Query)|org\.(?:hibernate\.(?:Session|query)|jooq|apache\.ibatis|springframework\.(?:jdbc|data\.(?:jpa|repository|mongodb)))|com\.mongodb|redis)\b/,
      calls: /\b(?:execute(?:Query|Update)|prepareStatement|create(?:Native)?Query)$/,
    },
    filesystem: {
      members:
        /\b(?:File(?:Input|Output)Stream|File(?:Reader|Writer)|RandomAccessFile|Zip(?:File|InputStream)|MultipartFile)$/,
      calls: /^(?:File|Files\.\w+)$/,
    },
    network: {
      members:
        /\b(?:HttpClient|HttpURLConnection|RestTemplate|RestClient|WebClient|OkHttpClient|openConnection|Socket)$/,
    },
    markup: { calls: /\b(?:sendRedirect|RedirectView|getWriter)$/ },
    auth: {
      modules:
        /^(?:org\.(?:springframework\.security|apache\.shiro|keycloak)|io\.jsonwebtoken|com\.auth0|javax\.security\.auth)\b/,
      members: /^(?:PreAuthorize|RolesAllowed|Secured)$/,
    },
    payment: { modules: /^com\.(?:stripe|braintreegateway|paypal|adyen)\b/ },
    crypto: { modules: /^(?:javax\.(?:crypto|net\.ssl)|java\.security|org\.bouncycastle)\b/ },
    concurrency: { modules: /^java\.util\.concurrent\b/, members: /^(?:synchronized|Thread)$/ },
  },
};
