"""What a message says, from its JSON."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]

BUTTON, TEXT_DISPLAY = 2, 10

#: An escaped character, or code: neither is formatted.
_LITERAL = re.compile(r"\\([^\w\s]|_)|```.+?```|``.+?``|`[^`]+`", re.DOTALL)
_HEADING = re.compile(r"^(> )?(?:#{1,3}|-#) +", re.MULTILINE)
_EMPHASES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"\*\*(.+?)\*\*(?!\*)",
        r"__(.+?)__(?!_)",
        r"~~(.+?)~~",
        r"\*(?!\s)(.+?)(?<!\s)\*",
        r"\b_(.+?)_\b",
    )
]


def components(node: Json) -> Iterator[Json]:
    """Every component of a message or a form, however deeply nested."""
    for child in (*(node.get("components") or ()), node.get("accessory"), node.get("component")):
        if child:
            yield child
            yield from components(child)


def embed_parts(embed: Json) -> Iterator[tuple[str, str]]:
    """An embed's texts from top to bottom, each after the name of its kind."""
    yield "author", embed.get("author", {}).get("name", "")
    yield "title", embed.get("title", "")
    yield "description", embed.get("description", "")
    for field in embed.get("fields", ()):
        yield "field name", field["name"]
        yield "field value", field["value"]
    yield "footer", embed.get("footer", {}).get("text", "")


def text_displays(message: Json) -> list[str]:
    return [each["content"] for each in components(message) if each["type"] == TEXT_DISPLAY]


def parts(message: Json) -> list[str]:
    embedded = (text for embed in message.get("embeds") or () for _, text in embed_parts(embed))
    return [text for text in (message.get("content"), *embedded, *text_displays(message)) if text]


def is_done_note(message: Json) -> bool:
    """Whether this is the private word that comes before a public follow-up."""
    return raw_text(message).startswith("-# Done.")


def raw_text(*messages: Json) -> str:
    return "\n".join(part for message in messages for part in parts(message))


def plain_text(*messages: Json) -> str:
    return "\n".join(plain(part) for message in messages for part in parts(message))


def plain(markdown: str) -> str:
    """Text as a reader takes it in. A marker that Discord would show, being escaped or unpaired, stays."""
    literals: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        literals.append(match[1] or match[0])
        return "\0"

    text = _HEADING.sub(r"\1", _LITERAL.sub(set_aside, markdown))
    for emphasis in _EMPHASES:
        text = emphasis.sub(r"\1", text)
    return re.sub("\0", lambda _: literals.pop(0), text).replace("−", "-").replace("\xa0", " ")
