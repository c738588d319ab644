"""The names that the expressions of probes can use."""

import asyncio
import functools
import io
import logging
import pkgutil
from urllib.parse import quote, unquote

import bottle
import django
import fastapi
import flask
from aiohttp import test_utils, web
from django import forms, urls
from django.conf import settings
from django.db import connection, models
from django.http import HttpResponse
from django.test import RequestFactory
from django.views import View
from PIL import Image

load = functools.cache(pkgutil.resolve_name)
logging.disable()
settings.configure(
    ALLOWED_HOSTS=['*'],
    DATABASES={'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': ':memory:'}},
    REST_FRAMEWORK={'UNAUTHENTICATED_USER': None},
    ROOT_URLCONF=__name__,
)
django.setup()
loop = asyncio.new_event_loop()


def echo(request, value):
    return HttpResponse(value)


urlpatterns = [
    urls.path('tags/<int:pk>', echo, name='tag-detail'),
    urls.path('a/<value>', echo, name='segment'),
    urls.path('<path:value>', echo, name='anything'),
]


class Tag(models.Model):
    name = models.TextField()

    class Meta:
        app_label = 'probes'


with connection.schema_editor() as editor:
    editor.create_model(Tag)
Tag.objects.create(name='abc')


def through_form(field, sent):
    """What a form with this one field gives for it. A field of a model is given as its form's."""
    if isinstance(field, models.Field):
        field.set_attributes_from_name('a')
        made = field.formfield()
        if made is None:
            return field.clean(sent, None)
        field = made
    if isinstance(field, forms.Field):
        return field.clean(sent)
    serializer = type('Probe', (load('rest_framework.serializers.Serializer'),), {'a': field})(data={'a': sent})
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data.get('a')


def uploaded(name):
    """An image that is sent under this name, as Django hands it over."""
    header = f"Content-Disposition: form-data; name=a; filename*=UTF-8''{quote(name, safe='')}"
    image = io.BytesIO()
    Image.new('1', (1, 1)).save(image, 'png')
    body = f'--b\r\n{header}\r\n\r\n'.encode() + image.getvalue() + b'\r\n--b--\r\n'
    return RequestFactory().generic('POST', '/', body, 'multipart/form-data; boundary=b').FILES['a']


@functools.cache
def application(package, route):
    app = load('quart.Quart' if package == 'quart' else 'flask.Flask')('probe')
    app.add_url_rule(route, 'page')
    return app


def url_for(package, route, **values):
    app = application(package, route)
    if package == 'flask':
        with app.test_request_context():
            return flask.url_for('page', **values)

    async def build():
        async with app.test_request_context('/'):
            return load('quart.url_for')('page', **values)

    return loop.run_until_complete(build())


# Each `in_*` routes a request's target to a handler, and gives what `read` takes from the request
# and the route's values. It raises if the route does not match.


def in_flask(route, target, read):
    path, _, query = target.partition('?')
    sent = {'PATH_INFO': unquote(path, 'latin-1'), 'QUERY_STRING': query}
    with application('flask', route).test_request_context(environ_overrides=sent):
        if flask.request.routing_exception:
            raise flask.request.routing_exception
        return read(flask.request, flask.request.view_args)


def in_bottle(route, target, read):
    app = bottle.Bottle()
    app.route(route)(echo)
    environ = {'REQUEST_METHOD': 'GET', 'PATH_INFO': unquote(target)}
    return read(bottle.Request(environ), app.match(environ)[1])


def in_django(route, target, read):
    path, _, query = target.partition('?')
    request = RequestFactory().get('/', PATH_INFO=unquote(path, 'latin-1'), QUERY_STRING=query)
    pattern = (urls.re_path if '(' in route else urls.path)(route.lstrip('/'), echo)
    view = View()
    view.setup(request, **pattern.resolve(request.path_info[1:]).kwargs)
    return read(view.request, view.kwargs)


def in_starlette(route, target, read):
    path, _, query = target.partition('?')
    scope = {'type': 'http', 'method': 'GET', 'path': unquote(path), 'query_string': query.encode()}
    _, matched = load('starlette.routing.Route')(route, echo).matches(scope)
    request = fastapi.Request({**scope, **matched, 'headers': [(b'host', b'own.test')]})
    return read(request, matched['path_params'])


def in_aiohttp(route, target, read):
    async def send():
        seen = []

        async def handler(request):
            seen.append(read(request, request.match_info))
            return web.Response()

        app = web.Application()
        app.router.add_get(route, handler)
        async with test_utils.TestServer(app) as server:
            reader, writer = await asyncio.open_connection(server.host, server.port)
            writer.write(f'GET {target} HTTP/1.0\r\n\r\n'.encode())
            await reader.read()
            writer.close()
        return seen[0]

    return loop.run_until_complete(send())
