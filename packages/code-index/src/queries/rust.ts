import { rustModules } from '../resolve/conventions/rust-modules.js';
import { expandGroups } from '../tree-sitter/import-groups.js';
import type { QueryFile } from '../tree-sitter/query-file.js';

export const rust: QueryFile = {
  names: ['rust'],
  grammar: 'rust',
  // Inside an inline module `super` is this very file, so its imports are left out.
  query: `
    [(function_item name: (_) @name) (macro_definition name: (_) @name)] @function
    [(impl_item type: (_) @name) (trait_item name: (_) @name)] @class
    [(struct_item name: (_) @name) (enum_item name: (_) @name) (union_item name: (_) @name)
     (type_item name: (_) @name)] @type
    (source_file [(const_item name: (_) @name) (static_item name: (_) @name)] @variable)
    (mod_item name: (_) @name body: (_)) @namespace
    (source_file (mod_item name: (_) @import !body))
    (source_file (use_declaration argument: (_) @import))
    (block (use_declaration argument: (_) @import))
    (scoped_identifier path: (crate)) @import
    (call_expression function:
      [(identifier) @call (scoped_identifier name: (_) @call) (field_expression field: (_) @call)])
    (macro_invocation macro: [(identifier) @call (scoped_identifier name: (_) @call)])
    (attribute [(identifier) @use (scoped_identifier name: (_) @use)])
    (scoped_identifier name: (_) @use)
    (type_identifier) @use`,
  isExported: (_name, head) => /^pub\b/.test(head),
  specifiers: expandGroups,
  imports: rustModules,
  signals: {
    request: {
      modules:
        /^(?:axum::(?:extract|Json|Form|Router)|actix_multipart|warp::Filter|tonic::Request)\b/,
      members:
        /^(?:get|post|put|patch|delete|HttpRequest|ServiceRequest|web\.(?:Query|Path|Json|Form|Payload))$/,
    },
    'other-input': {
      modules: /^(?:clap|structopt)\b/,
      members: /^(?:env\.args|io\.stdin|(?:TcpListener|UdpSocket)\.bind)$/,
    },
    command: { modules: /::process::Command$/, members: /^process\.Command$/ },
    'dynamic-code': { modules: /^(?:libloading|rhai|mlua)\b/ },
    database: {
      modules: /^(?:sqlx|diesel|rusqlite|sea_orm|(?:tokio_)?postgres|mysql|mongodb|redis)\b/,
      calls: /^sqlx\./,
    },
    filesystem: {
      modules: /^(?:(?:std|tokio)::fs|actix_files|tar|zip|tempfile)\b/,
      members: /^(?:fs\.\w+|File\.(?:open|create))$/,
    },
    network: {
      modules: /^(?:reqwest|ureq)\b/,
      members: /^(?:(?:reqwest|ureq)\.\w+|TcpStream\.connect)$/,
    },
    markup: { calls: /^(?:Html|PreEscaped|Redirect\.\w+)$/ },
    auth: {
      modules:
        /^(?:jsonwebtoken|bcrypt|argon2|oauth2|actix_(?:web_httpauth|identity|session)|tower_sessions)\b/,
    },
    payment: { modules: /^stripe\b/ },
    crypto: { modules: /^(?:ring|rustls|openssl|sha[123]|md5|hmac|aes\w*|rsa)\b/ },
    concurrency: {
      modules: /^(?:(?:std|tokio)::(?:thread|sync|task)|rayon|crossbeam)\b/,
      calls: /^(?:thread|tokio)\.spawn$/,
    },
  },
};
