import { includedFiles } from '../resolve/conventions/included-files.js';
import { expandGroups } from '../tree-sitter/import-groups.js';
import type { QueryFile } from '../tree-sitter/query-file.js';

export const php: QueryFile = {
  names: ['php'],
  grammar: 'php',
  query: `
    (function_definition name: (_) @name) @function
    (method_declaration name: (_) @name) @method
    [(class_declaration name: (_) @name) (trait_declaration name: (_) @name)
     (enum_declaration name: (_) @name)] @class
    (interface_declaration name: (_) @name) @type
    (namespace_definition name: (_) @package)
    [(namespace_use_declaration) (require_expression) (require_once_expression)
     (include_expression) (include_once_expression)] @import
    (function_call_expression function: [(name) @call (qualified_name (name) @call)])
    [(member_call_expression name: (name) @call) (scoped_call_expression name: (name) @call)
     (nullsafe_member_call_expression name: (name) @call)]
    (object_creation_expression [(name) @call (qualified_name (name) @call)])
    [(name) "echo"] @use
    (shell_command_expression "\`" @use)`,
  isExported: (_name, head) => !/\bprivate\s/.test(head),
  specifiers(text): string[] {
    if (/^use\b/i.test(text))
      return expandGroups(text.replace(/^use|\b(?:function|const)\s|;/gi, ''));
    // What comes before the last string is a folder: the file's own, or one that is not known.
    const path = /["']\/?([^"'$]+)["'][\s)]*$/.exec(text)?.[1];
    if (path === undefined) return [];
    return [/__DIR__|__FILE__/.test(text) && !path.startsWith('.') ? `./${path}` : path];
  },
  imports: includedFiles({ isSearched: () => true }),
  namespaces: 'declared',
  signals: {
    request: {
      modules:
        /\\(?:Http(?:Foundation)?\\Request|ServerRequestInterface|(?:Attribute|Annotation)\\Route)$/,
      calls: /^(?:\$request\.\w+|Route\.(?:get|post|put|patch|delete|any)|filter_input)$/,
      members: /^_(?:GET|POST|REQUEST|COOKIE|FILES)$/,
    },
    'other-input': { modules: /\\Console\\Input\\/, members: /^(?:argv|STDIN|_SERVER)$/ },
    command: {
      modules: /\\Process\\Process$/,
      calls: /^\.?(?:exec|system|shell_exec|passthru|popen|proc_open)$/,
      members: /^`$/,
    },
    'dynamic-code': { calls: /^\.?(?:eval|unserialize|create_function)$/ },
    database: {
      modules: /^Doctrine\\(?:DBAL|ORM\\(?:EntityManager|Query))/,
      calls:
        /^(?:(?:mysqli?|pg|sqlite)_\w+|\.?PDO|mysqli|DB\.\w+|\$?(?:db|pdo|conn|mysqli|wpdb)\.\w+)$|\.(?:createQuery(?:Builder)?|\w+Raw)$/,
    },
    filesystem: {
      calls:
        /^\.?(?:fopen|file_(?:get|put)_contents|readfile|unlink|move_uploaded_file|ZipArchive|Storage\.\w+)$/,
    },
    network: {
      modules: /^GuzzleHttp\b|\\HttpClient\\/,
      calls: /^(?:curl_exec|fsockopen|wp_remote_\w+|Http\.\w+)$/,
    },
    markup: {
      calls: /^(?:header|redirect|wp_redirect|RedirectResponse)$|\.redirect$/,
      members: /^echo$/,
    },
    auth: {
      modules: /\\(?:Security|JWT)\\/,
      calls:
        /^(?:password_(?:hash|verify)|hash_equals|current_user_can|(?:Auth|Gate)\.\w+)$|\.(?:authorize|denyAccessUnlessGranted)$/,
      members: /^_SESSION$/,
    },
    payment: { modules: /^(?:Stripe|Braintree|PayPal|Adyen|Omnipay)\b/ },
    crypto: { calls: /^(?:(?:openssl|sodium)_\w+|md5|sha1|hash(?:_hmac)?)$/ },
    concurrency: { calls: /^(?:pcntl_fork|Fiber)$/, members: /^ShouldQueue$/ },
  },
};
