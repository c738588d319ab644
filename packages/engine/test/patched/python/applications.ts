import { it } from 'vitest';
import { DATA } from '../applications.js';
import type { Application } from '../harness.js';

const PYTHON = process.env['PATCHED_PYTHON'];

/** A test that runs Python. Without one, it is skipped under a name that says why. */
export function itWithPython(name: string, test: () => Promise<void>, isPossible = true): void {
  const why = PYTHON ? '' : ' (set PATCHED_PYTHON to a Python with requirements.txt installed)';
  it.skipIf(!PYTHON || !isPossible)(name + why, test);
}

const START = `import importlib, os, socket
cases = [importlib.import_module('cases.' + name[:-3]) for name in os.listdir('cases')]
listener = socket.create_server(('127.0.0.1', 0))
port = listener.getsockname()[1]
`;
const WSGI = `from werkzeug.serving import make_server
server = make_server('127.0.0.1', port, app, fd=listener.fileno())
print(port, flush=True)
server.serve_forever()
`;

/** For each framework: its server, and a case whose handler has the text \`name\` from the query. */
const FRAMEWORKS = {
  flask: {
    server: `${START}from flask import Flask
app = Flask(__name__)
for case in cases:
    app.register_blueprint(case.routes)
${WSGI}`,
    route: (head: string, body: string) => `from flask import Blueprint, request
${head}
routes = Blueprint(__name__[6:], __name__)


@routes.route('PATH', methods=['GET', 'POST'])
def handle():
    name = request.args.get('name', '')
${body}
`,
  },
  django: {
    server: `import django
from django.conf import settings
database = {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'file:people?mode=memory&cache=shared'}
settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=['127.0.0.1'], DATABASES={'default': database})
django.setup()
${START}from django.core.wsgi import get_wsgi_application
urlpatterns = [one for case in cases for one in case.urlpatterns]
app = get_wsgi_application()
${WSGI}`,
    route: (head: string, body: string) => `from django.http import HttpResponse
from django.urls import path
${head}


def handle(request):
    name = request.GET.get('name', '')
${body}


urlpatterns = [path('PATH'[1:], handle)]
`,
  },
  fastapi: {
    server: `${START}import fastapi, uvicorn
app = fastapi.FastAPI()
for case in cases:
    app.router.routes += case.router.routes
print(port, flush=True)
uvicorn.Server(uvicorn.Config(app, access_log=False)).run([listener])
`,
    route: (head: string, body: string) => `from fastapi import APIRouter
${head}
router = APIRouter()


@router.get("PATH")
async def handle(name: str):
${body}
`,
  },
  aiohttp: {
    server: `${START}from aiohttp import web
app = web.Application()
for case in cases:
    app.add_routes(case.routes)
print(port, flush=True)
web.run_app(app, sock=listener, print=None)
`,
    route: (head: string, body: string) => `from aiohttp import web
${head}
routes = web.RouteTableDef()


@routes.get('PATH')
async def handle(request):
    name = request.query['name']
${body}
`,
  },
  tornado: {
    server: `${START}import asyncio, tornado.httpserver, tornado.web
async def serve():
    listener.setblocking(False)
    app = tornado.web.Application([case.route for case in cases])
    tornado.httpserver.HTTPServer(app).add_sockets([listener])
    print(port, flush=True)
    await asyncio.Event().wait()
asyncio.run(serve())
`,
    route: (head: string, body: string) => `import tornado.web
${head}


class Handler(tornado.web.RequestHandler):
    def get(self):
        name = self.get_argument('name', strip=False)
${body.replace(/^/gm, '    ')}


route = ('PATH', Handler)
`,
  },
};

export type Framework = keyof typeof FRAMEWORKS;

export function python(framework: Framework, files: Record<string, string> = {}): Application {
  return {
    command: [PYTHON ?? 'python3', '-B', 'server.py'],
    extension: '.py',
    files: { ...DATA, ...files, 'server.py': FRAMEWORKS[framework].server },
  };
}

/** A case whose handler runs `body`, which is written without indentation. */
export function route(framework: Framework, head: string, body: string): string {
  return FRAMEWORKS[framework].route(head, body.replace(/^/gm, '    '));
}
