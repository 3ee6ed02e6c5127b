"""The least JSON that discord.py accepts, for the stand-in to send."""

from dataclasses import dataclass
from typing import Any

import discord

Json = dict[str, Any]

APPLICATION, GUILD, CHANNEL, FORUM = 900, 1 << 22, 2000, 3000
GM, ANN, BOB = 101, 102, 103

_TIME = "2026-01-01T00:00:00+00:00"
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
).value
_MANAGE_SERVER = discord.Permissions(manage_guild=True).value


@dataclass(frozen=True, slots=True)
class Origin:
    """Who sends an interaction, and from where. With no guild, it is a direct message."""

    user: int = GM
    guild: int | None = GUILD
    channel: int = CHANNEL
    #: Makes `channel` a thread of this one.
    parent: int | None = None
    manager: bool = False
    #: The user has installed the app, and the guild hasn't.
    user_install: bool = False
    #: By default the guild's own, as on Discord.
    shard: int | None = None
    #: Seconds that the interaction takes to reach the bot, as when the gateway resumes.
    delay: float = 0
    #: Whether the bot has View Channel there.
    visible: bool = True


def user(id: int) -> Json:
    name = f"user{id}"
    return {"id": str(id), "username": name, "discriminator": "0", "avatar": None, "bot": id == APPLICATION}


def member(id: int, permissions: int = _PERMISSIONS) -> Json:
    return {"user": user(id), "roles": [], "joined_at": _TIME, "flags": 0, "permissions": str(permissions)}


def application() -> Json:
    return {
        "id": str(APPLICATION),
        "name": "Tableside",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(GM),
        "verify_key": "",
        "flags": 0,
        "integration_types_config": {"0": {}, "1": {}},
    }


def guild(id: int) -> Json:
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(_PERMISSIONS)}
    return {
        "id": str(id),
        "name": f"guild{id}",
        "unavailable": False,
        "member_count": 1,
        "roles": [everyone],
        "members": [member(APPLICATION)],
        "channels": [{"id": str(FORUM), "type": 15, "name": "forum", "position": 1}],
    }


def channel(origin: Origin) -> Json:
    if origin.guild is None:
        return {"id": str(origin.channel), "type": 1, "recipients": [user(origin.user)]}
    text = {"id": str(origin.channel), "type": 0, "name": "table", "position": 0}
    if origin.parent is None:
        return text
    return text | {
        "type": 11,
        "parent_id": str(origin.parent),
        "owner_id": str(origin.user),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _TIME},
    }


def message(id: int, channel_id: int) -> Json:
    """An empty message from the bot."""
    return {
        "id": str(id),
        "channel_id": str(channel_id),
        "type": 0,
        "author": user(APPLICATION),
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "flags": 0,
        "timestamp": _TIME,
    }


def interaction(id: int, kind: int, data: Json, origin: Origin) -> Json:
    payload = {
        "id": str(id),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": str(id),
        "version": 1,
        "data": data,
        "channel": channel(origin),
        "attachment_size_limit": 10 << 20,
        "app_permissions": str(_PERMISSIONS if origin.visible else 0),
        "authorizing_integration_owners": (
            {"1": str(origin.user)} if origin.user_install else {"0": str(origin.guild or 0)}
        ),
    }
    if origin.guild is None:
        return payload | {"context": 1, "user": user(origin.user)}
    sender = member(origin.user, _PERMISSIONS | (_MANAGE_SERVER if origin.manager else 0))
    return payload | {"context": 0, "guild_id": str(origin.guild), "member": sender}


def attachment(id: int, name: str, size: int, url: str) -> Json:
    return {"id": str(id), "filename": name, "size": size, "url": url, "proxy_url": url}


def command(commands: dict[str, Json], name: str, values: Json, focused: str | None = None) -> Json:
    """An invocation's data, typed as the synced commands declare it. A user or a forum is given by id."""
    root, *path = name.split()
    declared = commands[root]
    data = node = {
        "id": declared["id"],
        "name": root,
        "type": 1,
        "resolved": {"users": {}, "channels": {}, "attachments": {}},
    }
    for word in path:
        declared = next(option for option in declared["options"] if option["name"] == word)
        node["options"] = [{"name": word, "type": declared["type"]}]
        node = node["options"][0]
    types = {option["name"]: option["type"] for option in declared.get("options", ())}
    node["options"] = []
    for key, value in values.items():
        if types[key] == discord.AppCommandOptionType.user.value:
            data["resolved"]["users"][str(value)] = user(value)
            value = str(value)
        elif types[key] == discord.AppCommandOptionType.channel.value:
            chosen = {"id": str(value), "type": 15, "name": "forum", "permissions": "0"}
            data["resolved"]["channels"][str(value)] = chosen
            value = str(value)
        elif types[key] == discord.AppCommandOptionType.attachment.value:
            data["resolved"]["attachments"][value["id"]] = value
            value = value["id"]
        node["options"].append({"name": key, "type": types[key], "value": value, "focused": key == focused})
    return data
