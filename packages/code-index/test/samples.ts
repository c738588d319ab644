interface Sample {
  /** The file that the other fields describe. Its comment must give no signal. */
  main: string;
  files: Record<string, string>;
  outline: string[];
  signals: string[];
  dependencies: string[];
}

/** One small project for each query file. `other` files are there to be left unlinked. */
export const SAMPLES: Sample[] = [
  {
    main: 'shop/views.py',
    files: {
      'shop/views.py': `# NOTE eval(x)
import subprocess
from .store import save
LIMIT = 3
class Export:
    @app.route("/")
    async def get(self):
        def inner(): pass
        subprocess.run(save(request.args))
def _hidden(): pass`,
      'shop/store.py': 'def save(x): pass',
      'shop/other.py': 'def save(x): pass',
    },
    outline: [
      '+variable LIMIT 4-4',
      '+class Export 5-9',
      '+method Export.get 6-9',
      '-function Export.get.inner 8-8',
      '-function _hidden 10-10',
    ],
    signals: ['request', 'command'],
    dependencies: ['shop/store.py'],
  },
  {
    main: 'web/export.go',
    files: {
      'go.mod': 'module example.com/shop/v2\n',
      'web/export.go': `// NOTE os.Open(x)
package web
import ("os/exec"; kept "example.com/shop/v2/store")
var (
  limit = 3
)
type Server[T any] struct{}
func (s *Server[T]) Export(w http.ResponseWriter) {
  exec.Command(kept.Save(clean()))
}`,
      'web/clean.go': 'package web\nfunc clean() {}',
      'web/other.go': 'package web\nfunc unused() {}',
      'store/other.go': 'package store\nfunc Load() {}',
      'store/save.go': 'package store\nfunc Save() {}',
    },
    outline: ['-variable limit 5-5', '+type Server 7-7', '+method Server.Export 8-10'],
    signals: ['request', 'command'],
    dependencies: ['store/save.go', 'web/clean.go'],
  },
  {
    main: 'src/Export.java',
    files: {
      'src/Export.java': `// NOTE new File(x)
package shop.web;
import shop.store.*;
import static shop.Text.trim;
public class Export {
  @GetMapping("/")
  public void get(Job job) {
    Runtime.getRuntime().exec(Store.save(trim(job)));
  }
  private Export() {}
}`,
      'src/Job.java': 'package shop.web; record Job() {}',
      'lib/Store.java': 'package shop.store; public class Store {}',
      'lib/Other.java': 'package shop.store; public class Other {}',
      'lib/Text.java': 'package shop; public class Text {}',
      'other/Job.java': 'package other; public class Job {}',
    },
    outline: ['+class Export 5-11', '+method Export.get 6-9', '-method Export.Export 10-10'],
    signals: ['request', 'command'],
    dependencies: ['lib/Store.java', 'lib/Text.java', 'src/Job.java'],
  },
  {
    main: 'app/src/web.rs',
    files: {
      'app/src/web.rs': `// NOTE fs::read(x)
use std::process::Command;
use crate::{store::{rows::Row as R, self}, Config};
use shop_text::trim;
mod jobs;
pub struct Export<T>(T);
impl<T> Export<T> {
    pub async fn get(request: HttpRequest) {
        Command::new(trim(request));
    }
}
mod tests { use super::*; }`,
      'app/src/main.rs': 'mod web;',
      'app/src/other.rs': '',
      'app/src/web/jobs.rs': '',
      'app/src/store/mod.rs': '',
      'app/src/store/rows.rs': '',
      'text/Cargo.toml': '[package]\nname = "shop-text"',
      'text/src/lib.rs': '',
    },
    outline: [
      '+type Export 6-6',
      '-class Export 7-11',
      '+method Export.get 8-10',
      '-namespace tests 12-12',
    ],
    signals: ['request', 'command'],
    dependencies: [
      'app/src/main.rs',
      'app/src/store/mod.rs',
      'app/src/store/rows.rs',
      'app/src/web/jobs.rs',
      'text/src/lib.rs',
    ],
  },
  {
    main: 'app/export.rb',
    files: {
      'app/export.rb': `# NOTE eval(x)
require 'json'
require 'shop/text'
require_relative 'jobs'
module Shop
  class Admin::Export < Base
    def self.build; end
    def show
      \`tar #{params[:name]}\`
    end
  end
end`,
      'app/jobs.rb': '',
      'app/json.rb': '',
      'app/models/base.rb': 'class Base; end',
      'app/models/other.rb': 'class Other; def show; end; end',
      'lib/shop/text.rb': '',
    },
    outline: [
      '+namespace Shop 5-12',
      '+class Shop.Admin.Export 6-11',
      '+method Shop.Admin.Export.build 7-7',
      '+method Shop.Admin.Export.show 8-10',
    ],
    signals: ['request', 'command'],
    dependencies: ['app/jobs.rb', 'app/models/base.rb', 'lib/shop/text.rb'],
  },
  {
    main: 'src/Export.php',
    files: {
      'src/Export.php': `<p>NOTE eval(x)</p><?php
namespace Shop\\Web;
use Shop\\Store\\{Rows as R, Cart};
require_once __DIR__ . '/../config.php';
class Export extends Base {
    private function get() {
        system($_GET['name']);
    }
}
function helper() {}`,
      'config.php': '<?php',
      'src/Base.php': '<?php namespace Shop\\Web; class Base {}',
      'lib/Rows.php': '<?php namespace Shop\\Store; class Rows {}',
      'lib/Cart.php': '<?php namespace Shop\\Store; interface Cart {}',
      'other/Base.php': '<?php namespace Shop\\Store; class Base {}',
    },
    outline: ['+class Export 5-9', '-method Export.get 6-8', '+function helper 10-10'],
    signals: ['request', 'command'],
    dependencies: ['config.php', 'lib/Cart.php', 'lib/Rows.php', 'src/Base.php'],
  },
  {
    main: 'Web/Export.cs',
    files: {
      'Web/Export.cs': `// NOTE File.Open(x)
using Shop.Data;
namespace Shop.Web;
public class Export {
    int Limit { get; }
    [HttpGet]
    public void Get(Job job) {
        Process.Start(Store.Save<Row>(job));
    }
}`,
      'Usings.cs': 'global using Shop.Rows;',
      'Job.cs': 'namespace Shop { public record Job(); }',
      'Data/Store.cs': 'namespace Shop.Data; public class Store {}',
      'Data/Other.cs': 'namespace Shop.Data; public class Other {}',
      'Rows/Row.cs': 'namespace Shop.Rows; public struct Row {}',
      'Other/Job.cs': 'namespace Other; public class Job {}',
    },
    outline: ['+class Export 4-10', '-variable Export.Limit 5-5', '+method Export.Get 6-9'],
    signals: ['request', 'command'],
    dependencies: ['Data/Store.cs', 'Job.cs', 'Rows/Row.cs'],
  },
  {
    main: 'src/serve.c',
    files: {
      'src/serve.c': `// NOTE fopen(x)
#include <string.h>
#include <shop/api.h>
#include "store.h"
typedef struct { int fd; } client;
static char **serve(client *c) {
  system(save(recv(c->fd)));
}`,
      'src/store.h': 'char *save(int);',
      'src/store.c': 'char *save(int n) { return 0; }',
      'src/string.h': '',
      'src/other.c': 'static char *save(int n) { return 0; }',
      'other/store.h': '',
      'include/shop/api.h': '',
    },
    outline: ['+type client 5-5', '-function serve 6-8'],
    signals: ['request', 'command'],
    dependencies: ['include/shop/api.h', 'src/store.c', 'src/store.h'],
  },
  {
    main: 'src/server.cpp',
    files: {
      'src/server.cpp': `// NOTE fopen(x)
#include "../lib/job.hpp"
namespace shop {
class Server {
  ~Server() {}
};
template <class T>
const T &Queue<T>::take(int fd) {
  std::system(recv(fd));
}
}`,
      'lib/job.hpp': '',
    },
    outline: ['+class Server 4-6', '+method Server.~Server 5-5', '+method Queue.take 7-10'],
    signals: ['request', 'command'],
    dependencies: ['lib/job.hpp'],
  },
];
