"""Schemathesis hooks. Random input never names an allowed folder, an allowed host or a stored
scan, so half of the valid cases are given one, to reach the replies behind those checks."""

import json
import os
import zlib

import schemathesis

KNOWN = json.loads(os.environ["KNOWN_VALUES"])


@schemathesis.hook
def before_call(context, case, kwargs):
    if case.meta is None or not case.meta.generation.mode.is_positive:
        return
    given = ascii((case.path_parameters, case.query, case.body))
    choice, skip = divmod(zlib.crc32(given.encode()), 2)
    if skip:
        return
    chained = case.meta.phase.name.value == "stateful"
    if "id" in (case.path_parameters or {}) and case.method != "DELETE" and not chained:
        case.path_parameters["id"] = KNOWN["ids"][choice % len(KNOWN["ids"])]
    if isinstance(case.body, dict):
        for field in case.body.keys() & KNOWN["fields"].keys():
            case.body[field] = KNOWN["fields"][field]
