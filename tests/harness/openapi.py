"""Requests checked against Discord's own schema, when DISCORD_OPENAPI names a copy of it.

The file is specs/openapi.json in https://github.com/discord/discord-api-spec.
"""

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema_rs import Draft202012Validator

SPEC = os.environ.get("DISCORD_OPENAPI")

_FOLLOW_UP = ("post", "/webhooks/{webhook_id}/{webhook_token}")


def faults(method: str, path: str, body: Any) -> list[str]:
    if not SPEC:
        return []
    route = next((route for route, pattern in _routes() if pattern.fullmatch(path)), None)
    if route is None or method.lower() not in _spec()["paths"][route]:
        return [f"Discord has no route {method} {path}."]
    sent = json.loads(json.dumps(body), object_hook=_with_text_ids)
    return [
        f"{method} {route} breaks Discord's schema at {error.instance_path}: {error.message[-500:]}"
        for error in _validator(method.lower(), route).iter_errors(sent)
    ]


@cache
def _spec() -> Any:
    spec = json.loads(Path(SPEC or "").read_bytes())
    # The file lacks media channels, which Discord documents and discord.py offers along with forums.
    spec["components"]["schemas"]["ChannelTypes"]["oneOf"].append({"title": "GUILD_MEDIA", "const": 16})
    return spec


@cache
def _routes() -> list[tuple[str, re.Pattern[str]]]:
    """The most literal first, so that @original isn't taken for a message's id."""
    routes = sorted(_spec()["paths"], key=lambda route: route.count("{"))
    return [(route, re.compile(re.sub(r"\{\w+\}", "[^/]+", route))) for route in routes]


@cache
def _validator(method: str, route: str) -> Draft202012Validator:
    schema = _spec()["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
    if (method, route) == _FOLLOW_UP:
        schema = schema["anyOf"][0]  # The other branch accepts nearly anything.
    return Draft202012Validator({**schema, "components": _spec()["components"]})


def _with_text_ids(node: dict[str, Any]) -> dict[str, Any]:
    """discord.py sends some ids as numbers. Discord takes both; its schema names one."""
    for attachment in node.get("attachments") or ():
        attachment["id"] = str(attachment["id"])
    if "recipient_id" in node:
        node["recipient_id"] = str(node["recipient_id"])
    if mentions := node.get("allowed_mentions"):
        for kind in mentions.keys() & {"users", "roles"}:
            mentions[kind] = [str(each) for each in mentions[kind]]
    return node
