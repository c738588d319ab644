import type { QueryFile } from '../tree-sitter/query-file.js';

export const goQuery: QueryFile = {
  names: ['go'],
  grammar: 'go',
  query: `
    (function_declaration name: (_) @name) @function
    (method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name) @method
    [(type_spec name: (_) @name) (type_alias name: (_) @name)] @type
    (source_file (_ [(var_spec name: (identifier) @name) (const_spec name: (identifier) @name)] @variable))
    (source_file (_ (var_spec_list (var_spec name: (identifier) @name) @variable)))
    (import_spec path: (_ (_) @import))
    (call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
    [(identifier) (type_identifier) (field_identifier) "go"] @use`,
  isExported: (name) => /^\p{Lu}/u.test(name),
  namespaces: 'folder',
  signals: {
    request: {
      members:
        /^(?:http\.(?:ResponseWriter|HandleFunc)|(?:gin|echo)\.Context|fiber\.Ctx|fasthttp\.RequestCtx)$/,
      calls: /\.(?:FormValue|PostFormValue|FormFile|PathValue)$|^URL\.Query$/,
    },
    'other-input': {
      modules: /^(?:flag$|github\.com\/(?:spf13\/cobra|urfave\/cli|gorilla\/websocket))/,
      members: /^(?:os\.(?:Args|Stdin)|net\.Listen\w*)$/,
    },
    command: { modules: /^os\/exec$/, calls: /^(?:syscall\.Exec|os\.StartProcess)$/ },
    'dynamic-code': { modules: /^(?:plugin|encoding\/gob)$/ },
    database: {
      modules: /^database\/sql$|\b(?:gorm|sqlx|pgx|mongo-driver|go-redis|bbolt)\b/,
      calls: /^(?:db|DB|tx)\.(?:Query|Exec|Raw|Where|First|Find|Create|Save)\w*$/,
    },
    filesystem: {
      modules: /^archive\/(?:zip|tar)$/,
      calls:
        /^(?:(?:os|ioutil)\.(?:Open|Create|Read|Write|Remove|Rename|Mkdir)(?:File|Dir|Temp)?|os\.\w+All|http\.(?:ServeFile|FileServer))$/,
    },
    network: { calls: /^(?:http\.(?:Get|Post|Head|NewRequest)|net\.Dial)\w*$/ },
    markup: { calls: /^template\.(?:HTML|JS|URL)$|\.Redirect$/ },
    auth: { modules: /\b(?:jwt|bcrypt|argon2|oauth2|sessions|casbin)\b/, calls: /\.BasicAuth$/ },
    payment: { modules: /\b(?:stripe|braintree|paypal|adyen)\b/ },
    crypto: { modules: /^(?:golang\.org\/x\/)?crypto\b/ },
    concurrency: { modules: /^sync\b/, members: /^go$/ },
  },
};
