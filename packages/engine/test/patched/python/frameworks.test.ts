import { expectFixes } from '../harness.js';
import { itWithPython, python, route } from './applications.js';
import { command, declined, file, redirect, yaml } from './cases.js';

itWithPython('a patched Django application answers a refusal with a 400', () => {
  const view = (head: string, body: string): string => route('django', head, body);
  const own = "name = name.replace('HOST', request.get_host())\n";
  return expectFixes(python('django'), {
    redirect: redirect(
      view('from django.shortcuts import redirect', `${own}return redirect(name)`),
      {
        ordinary: ['/home', '/a?b=//c', './list', 'http://HOST/home'].map((name) => ({ name })),
      },
    ),
    'a response class': redirect(
      view(
        'from django.http import HttpResponseRedirect',
        `${own}return HttpResponseRedirect(name or '/')`,
      ),
    ),
    'a view that is named as the fallback': redirect(
      view('from django.shortcuts import redirect', `${own}return redirect(name or 'shop:home')`),
      {
        ordinary: [{ name: '/home' }],
      },
    ),
    FileResponse: file(
      view(
        'import os\nfrom django.http import FileResponse',
        "return FileResponse(open(os.path.join('docs', name), 'rb'))",
      ),
    ),
    option: command(
      view(
        'import subprocess',
        "return HttpResponse(subprocess.getoutput('sort docs/a.txt ' + name))",
      ),
      ['docs/a.txt'],
      ['--parallel=1 secret.txt'],
      400,
    ),
    yaml: yaml(
      view(
        'import yaml',
        'return HttpResponse(repr(yaml.unsafe_load(name)), content_type="text/plain")',
      ),
    ),
  });
});

itWithPython('a patched FastAPI application answers a refusal with a 400', () => {
  const handler = (head: string, body: string): string => route('fastapi', head, body);
  const head = 'from fastapi.responses import RedirectResponse';
  const asking = (source: string): string =>
    source.replace('name: str', 'name: str, incoming: Request');
  return expectFixes(python('fastapi'), {
    'a handler that has the request': redirect(
      asking(
        handler(
          `${head}\nfrom starlette.requests import Request`,
          'return RedirectResponse(url=name.replace("HOST", incoming.url.netloc))',
        ),
      ),
      { works: 307 },
    ),
    'a handler that has to ask for it': redirect(handler(head, 'return RedirectResponse(name)'), {
      ordinary: [{ name: '/home' }, { name: '?page=2' }],
      works: 307,
    }),
    'Starlette alone': redirect(
      `from starlette.responses import RedirectResponse
from starlette.routing import Route, Router

async def handle(request):
    return RedirectResponse(request.query_params['name'].replace('HOST', request.url.netloc))

router = Router([Route('PATH', handle)])
`,
      { works: 307 },
    ),
    'a helper that cannot': declined(
      handler(`${head}\ndef leave(to):\n    return RedirectResponse(to)`, 'return leave(name)'),
      /request is not in sight/,
    ),
    FileResponse: file(
      handler(
        'from pathlib import Path\nfrom fastapi.responses import FileResponse\nDOCS = Path("docs")',
        'return FileResponse(DOCS / name)',
      ),
    ),
    "asyncio's shell": command(
      handler(
        'import asyncio',
        'child = await asyncio.create_subprocess_shell(f"echo {name}", stdout=-1)\nreturn (await child.communicate())[0]',
      ),
      ['a', ''],
      ['a; cat secret.txt'],
    ),
  });
});

itWithPython('a patched aiohttp application answers a refusal with a 400', () =>
  expectFixes(python('aiohttp'), {
    redirect: redirect(
      route('aiohttp', '', "raise web.HTTPFound(name.replace('HOST', request.host))"),
      {
        triggers: [
          'https://evil.example/',
          '//evil.example',
          '/\t/evil.example',
          ' //evil.example',
        ].map((name) => ({ name })),
      },
    ),
    path: file(route('aiohttp', '', "return web.Response(text=open(f'docs/{name}').read())")),
  }),
);

itWithPython('a patched Tornado application answers a refusal with a 400', () =>
  expectFixes(python('tornado'), {
    redirect: redirect(
      route('tornado', '', "self.redirect(name.replace('HOST', self.request.host))"),
    ),
    path: file(route('tornado', '', "self.write({'text': open('docs/%s' % name).read()})")),
  }),
);
