"""Text as editors and chats save it."""

import re

from rules.errors import RulesError

_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)


def unwrapped(text: str) -> str:
    """Without byte order mark, end-of-file padding or code fence. Lines keep their numbers."""
    text = text.removeprefix("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise RulesError("That file isn't text that I can read. Save it as UTF-8, and send it again.")
    return _CODE_FENCE.sub("", text)
