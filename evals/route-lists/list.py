"""Usage: list.py FRAMEWORK. Prints the routes that it lists for its fixture, with their answers."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

KEYS = [{}, {"Authorization": "member"}, {"Authorization": "admin"}]


def flask(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods:
            yield method, re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)


async def ask_flask(app, method, url, headers):
    return app.test_client().open(url, method=method, headers=headers).status_code


def fastapi(app):
    for path, operations in app.openapi()["paths"].items():
        for method in operations:
            yield method.upper(), path


async def ask_fastapi(app, method, url, headers):
    sent = []

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    pairs = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": method, "path": url, "headers": pairs, "query_string": b""}
    await app(scope, receive, send)
    return sent[0]["status"]


def aiohttp(app):
    for route in app.router.routes():
        yield route.method, route.resource.canonical


async def ask_aiohttp(app, method, url, headers):
    from aiohttp.test_utils import TestClient, TestServer

    async with TestClient(TestServer(app)) as client:
        return (await client.request(method, url, headers=headers)).status


def django(app):
    from rest_framework.schemas.generators import EndpointEnumerator

    for path, method, _ in EndpointEnumerator().get_api_endpoints():
        yield method, path


async def ask_django(app, method, url, headers):
    from django.test import AsyncClient

    return (await AsyncClient().generic(method, url, headers=headers)).status_code


async def main(name):
    sys.path.insert(0, str(Path(__file__).parent / "fixtures" / name))
    if name == "django":
        os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
        __import__("django").setup()
    app = getattr(__import__("app"), "app", None)
    ask = globals()[f"ask_{name}"]
    routes = []
    for method, path in list(globals()[name](app)):
        url = re.sub(r"{\w+}", "1", path)
        statuses = [await ask(app, method, url, headers) for headers in KEYS]
        routes.append({"method": method, "path": path, "statuses": statuses})
    print(json.dumps(routes))


asyncio.run(main(sys.argv[1]))
