"""The text that someone typed, and how to point at a place in it."""

import string
import unicodedata

from rules.errors import RulesError

#: Columns of fixed-width text that a phone shows without wrapping.
WINDOW = 30

# Always one character for one, so that a place in the plain text is the same place in the typed text.
_PLAIN = str.maketrans(
    {chr(0xFEE0 + code): chr(code).lower() for code in range(0x21, 0x7F)}  # full-width forms
    | dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True))
    | dict.fromkeys("−‐‑‒–—―﹣➖", "-")
    | dict.fromkeys("×✕✖∗·⋅", "*")
    | dict.fromkeys("÷∕⁄➗", "/")
    | dict.fromkeys("‘’‚", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufe0f\ufeff", " ")
    | {"➕": "+", "⩾": "≥", "⩽": "≤"}
)


class Source:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        #: What the grammar reads: lower case, with a phone's signs and quotes made plain.
        self.plain = typed.translate(_PLAIN)

    def fault(self, message: str, place: int) -> RulesError:
        """An error that shows the text around `place`, with a caret under it."""
        start = max(0, min(place - WINDOW * 2 // 3, len(self.typed) - WINDOW + 2))
        end = start + WINDOW - 2
        shown = "".join(c if c.isprintable() else " " for c in self.typed[start:end])
        before = "…" if start else ""
        after = "…" if end < len(self.typed) else ""
        indent = len(before) + sum(map(_columns, shown[: place - start]))
        return RulesError(message, excerpt=f"{before}{shown}{after}\n{' ' * indent}^")


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
