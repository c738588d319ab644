import type { QueryFile } from '../tree-sitter/query-file.js';

export const csharp: QueryFile = {
  names: ['csharp'],
  grammar: 'c-sharp',
  query: `
    [(class_declaration name: (_) @name) (struct_declaration name: (_) @name)
     (record_declaration name: (_) @name)] @class
    [(interface_declaration name: (_) @name) (enum_declaration name: (_) @name)] @type
    [(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)] @method
    (local_function_statement name: (_) @name) @function
    (property_declaration name: (_) @name) @variable
    [(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]
    (using_directive (_) @import .)
    (using_directive "global" (_) @import.shared .)
    (invocation_expression function: [(identifier) @call (generic_name (identifier) @call)
      (member_access_expression name: [(identifier) @call (generic_name (identifier) @call)])])
    (object_creation_expression type: (identifier) @call)
    [(identifier) "lock"] @use`,
  isExported: (_name, head) => /\b(?:public|protected)\s/.test(head),
  namespaces: 'nested',
  signals: {
    request: {
      members:
        /^(?:Http(?:Get|Post|Put|Patch|Delete)|From(?:Body|Query|Form|Route)|ApiController|PageModel|HttpRequest|Request\.(?:Query|QueryString|Form|Headers|Cookies|Body))$/,
      calls: /\.Map(?:Get|Post|Put|Patch|Delete)$/,
    },
    'other-input': {
      members: /^(?:Console\.ReadLine|Environment\.GetCommandLineArgs|TcpListener)$/,
    },
    command: { members: /\b(?:Process\.Start|ProcessStartInfo)$/ },
    'dynamic-code': {
      members:
        /\b(?:BinaryFormatter|LosFormatter|NetDataContractSerializer|TypeNameHandling|CSharpScript|Assembly\.Load\w*)$/,
    },
    database: {
      modules:
        /^(?:Microsoft\.EntityFrameworkCore|(?:System|Microsoft)\.Data|Dapper|Npgsql|MongoDB|StackExchange\.Redis)\b/,
      members: /\b(?:SqlCommand|DbContext|(?:From|Execute)SqlRaw\w*|SaveChanges\w*)$/,
    },
    filesystem: {
      calls: /^(?:(?:File|Directory|ZipFile)\.\w+|FileStream|PhysicalFile)$/,
      members: /^IFormFile$/,
    },
    network: {
      members: /\b(?:HttpClient|IHttpClientFactory|WebClient|WebRequest|RestClient|TcpClient)$/,
    },
    markup: { calls: /\b(?:Redirect|Html\.Raw|HtmlString|MarkupString|Response\.Write)$/ },
    auth: {
      modules:
        /^(?:Microsoft\.AspNetCore\.(?:Auth\w+|Identity)|(?:Microsoft|System)\.IdentityModel|BCrypt)\b/,
      members: /^(?:Authorize|AllowAnonymous)$/,
    },
    payment: { modules: /^(?:Stripe|Braintree|PayPal\w*|Adyen)\b/ },
    crypto: { modules: /^System\.Security\.Cryptography\b/ },
    concurrency: {
      members: /^(?:lock|Thread|SemaphoreSlim|Task\.(?:Run|WhenAll|WhenAny)|Parallel\.\w+)$/,
    },
  },
};
