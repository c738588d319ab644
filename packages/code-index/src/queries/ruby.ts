import { includedFiles } from '../resolve/conventions/included-files.js';
import type { QueryFile } from '../tree-sitter/query-file.js';

export const ruby: QueryFile = {
  names: ['ruby'],
  grammar: 'ruby',
  query: `
    (method name: (_) @name) @function
    (singleton_method name: (_) @name) @method
    (class name: (_) @name) @class
    (module name: (_) @name) @namespace
    (assignment left: (constant) @name) @variable
    ((call !receiver method: (_) @_method arguments: (_ (string))) @import
      (#any-of? @_method "require" "require_relative" "load"))
    (call method: (_) @call)
    [(identifier) (constant)] @use
    (subshell "\`" @use)`,
  isExported: () => true,
  specifiers(text): string[] {
    const [, relative, path] = /^\w+?(_relative)?[\s(]+["']([^"'#]+)["']/.exec(text) ?? [];
    if (path === undefined) return [];
    return [relative && !path.startsWith('.') ? `./${path}` : path];
  },
  imports: includedFiles({
    extension: '.rb',
    isSearched: (folder) => /^$|(?:^|\/)lib$/.test(folder),
  }),
  // Rails and Zeitwerk load a class when its name is used.
  namespaces: 'global',
  signals: {
    request: {
      modules: /^(?:sinatra|grape|roda)\b/,
      members: /^(?:params|cookies|request\.\w+|Rack\.Request)$/,
    },
    'other-input': { modules: /^(?:optparse|thor|socket)$/, members: /^(?:ARGV|ARGF|STDIN)$/ },
    command: {
      calls: /^(?:(?:Kernel\.|Process\.)?(?:system|exec|spawn)|IO\.popen|Open3\.\w+)$/,
      members: /^`$/,
    },
    'dynamic-code': {
      calls:
        /^(?:eval|(?:Marshal|YAML)\.(?:unsafe_)?load|ERB\.new)$|\b(?:(?:instance|class|module)_eval|constantize)$/,
    },
    database: {
      modules: /^(?:pg|mysql2|sqlite3|sequel|mongo|redis)$/,
      calls: /\b(?:where|find_by\w*|joins|exec_query|update_all|(?:connection|db|DB)\.execute)!?$/,
    },
    filesystem: {
      calls:
        /^(?:(?:File|IO)\.(?:open|new|read|readlines|write|binread|delete)|FileUtils\.\w+|send_file)$/,
    },
    network: {
      modules: /^(?:net\/http|open-uri)/,
      members: /^(?:Net\.HTTP|Faraday|HTTParty|RestClient|URI\.open)$/,
    },
    markup: { calls: /^(?:raw|redirect|redirect_to)$|\.html_safe$/ },
    auth: {
      members:
        /^(?:JWT|BCrypt|Devise|OmniAuth|devise|has_secure_password)$|\b(?:authenticate\w*|authorize|valid_password)[!?]?$/,
    },
    payment: { members: /^(?:Stripe|Braintree|PayPal|Adyen|ActiveMerchant)$/ },
    crypto: { members: /^(?:OpenSSL|Digest)$/ },
    concurrency: { members: /^(?:Thread|Mutex|Ractor|Concurrent|Sidekiq|ApplicationJob)$/ },
  },
};
