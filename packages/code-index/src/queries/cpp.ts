import { includedFiles } from '../resolve/conventions/included-files.js';
import type { QueryFile } from '../tree-sitter/query-file.js';

/** The C++ grammar reads C too, and a `.h` file may be either. */
export const cpp: QueryFile = {
  names: ['c', 'cpp'],
  grammar: 'cpp',
  query: `
    (function_definition declarator: (_) @name) @function
    (template_declaration (function_definition declarator: (_) @name)) @function
    (preproc_function_def name: (_) @name) @function
    [(class_specifier name: (_) @name body: (_)) (struct_specifier name: (_) @name body: (_))] @class
    [(enum_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))
     (type_definition declarator: (_) @name) (alias_declaration name: (_) @name)] @type
    (preproc_include path: [(string_literal (string_content) @import) (system_lib_string) @import])
    (call_expression function:
      [(identifier) @call (field_expression field: (_) @call) (qualified_identifier name: (identifier) @call)])
    (subscript_expression argument: (identifier) @use)
    (type_identifier) @use`,
  isExported: (_name, head) => !/\bstatic\s/.test(head),
  imports: includedFiles({
    isSearched: (folder, specifier) =>
      !specifier.startsWith('<') || /(?:^|\/)include$/.test(folder),
  }),
  // The linker joins a call to its definition, which no header names.
  namespaces: 'global',
  signals: {
    request: {
      modules: /\b(?:microhttpd|mongoose|civetweb|httplib|crow|drogon|fcgiapp|event2\/http)\b/,
      calls: /^\.?(?:accept4?|recv(?:from|msg)?|SSL_read|WSARecv)$/,
    },
    'other-input': {
      calls: /^(?:std\.)?(?:f?scanf|f?gets|fread|getline|getenv|getopt(?:_long)?)$/,
      members: /^argv$/,
    },
    command: {
      calls:
        /^(?:std\.|\.)?(?:system|_?popen|exec[lv]p?e?|posix_spawnp?|(?:CreateProcess|ShellExecute)[AW]?)$/,
    },
    'dynamic-code': { calls: /^(?:dlopen|LoadLibrary\w*|luaL_(?:do|load)\w+|PyRun_\w+)$/ },
    database: {
      calls:
        /^(?:sqlite3_(?:exec|prepare\w*)|mysql_(?:real_)?query|PQexec\w*|SQLExec\w+|redisCommand)$/,
    },
    filesystem: {
      modules: /^<(?:fstream|filesystem)>$/,
      calls:
        /^(?:std\.)?(?:f?open(?:at)?|creat|unlink|rename|mkdir|opendir|chmod|CreateFile[AW]?)$/,
    },
    network: { calls: /^(?:connect|getaddrinfo|gethostbyname|sendto|curl_easy_perform)$/ },
    auth: { calls: /^(?:pam_authenticate|crypt|getspnam|set(?:e|res?)?[ug]id|LogonUser[AW]?)$/ },
    crypto: { modules: /\b(?:openssl|mbedtls|gnutls|wolfssl|sodium|gcrypt)\b/ },
    concurrency: {
      modules: /^<(?:pthread\.h|threads\.h|thread|mutex|future|atomic)>$/,
      calls: /^fork$/,
    },
  },
};
