"""Reads jobs as JSON, and writes a reply for each. See `Job` and `Reply` in ../probe.ts."""

import contextlib
import functools
import importlib
import io
import json
import sys

import helpers


def plain(value):
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, bytes):
        return value.decode('latin-1')
    if isinstance(value, (list, tuple, set)):
        return [plain(inner) for inner in value]
    if isinstance(value, dict):
        return {str(key): plain(inner) for key, inner in value.items()}
    return str(value)


def member(owner, name):
    if hasattr(owner, name):
        return getattr(owner, name)
    return importlib.import_module(f'{owner.__name__}.{name}')


def reply(call, name, inputs, module=None, path=None):
    lib = helpers.load(module or 'builtins')
    try:
        f = functools.reduce(member, path or [], lib)
    except (ImportError, AttributeError):
        return None
    run = eval(f'lambda x: ({call})', {**vars(helpers), 'lib': lib, 'name': name, 'f': f})
    outcomes = []
    for given in inputs:
        try:
            outcomes.append({'value': plain(run(given))})
        except Exception as error:
            outcomes.append({'error': repr(error)[:200]})
    return outcomes


# The output is for the replies alone.
with contextlib.redirect_stdout(io.StringIO()):
    replies = [reply(**job) for job in json.load(sys.stdin)]
json.dump(replies, sys.stdout)
