"""Finding a thing by its name in the singular or the plural: `1 arrow`, `2 potions of healing`."""

import re
from collections.abc import Collection, Iterator

from rules.remembering import remembered
from rules.text.spelling import fold, squash

#: The ending of a singular, and the plural's in its place.
_ENDINGS = (
    ("", "s"),
    *((ending, f"{ending}es") for ending in ("s", "x", "z", "ch", "sh", "o")),
    ("y", "ies"),
    *((ending, "ves") for ending in ("f", "fe", "ff")),
)
_IRREGULAR = (("die", "dice"), ("foot", "feet"), ("tooth", "teeth"), ("penny", "pence"))
_WORD = re.compile(r"[^\W\d_]{2,}")


@remembered(4096)
def forms(name: str) -> frozenset[str]:
    """A name in lower case, and all that it might be with one word in the other number."""
    plain = fold(name)
    changed = (
        plain[: word.start()] + other + plain[word.end() :]
        for word in _WORD.finditer(plain)
        for other in _in_the_other_number(word[0])
    )
    return frozenset((plain, *changed))


def _in_the_other_number(word: str) -> Iterator[str]:
    for pair in (*_ENDINGS, *_IRREGULAR):
        for ending, other in (pair, pair[::-1]):
            if word.endswith(ending):
                yield word.removesuffix(ending) + other


@remembered(4096)
def loose_forms(name: str) -> frozenset[str]:
    return frozenset(filter(None, map(squash, forms(name))))


def same(names: Collection[str], text: str) -> str | None:
    """The name that this is, in either number."""
    typed = fold(text)
    exact = next((name for name in names if fold(name) == typed), None)
    return exact or next((name for name in names if typed in forms(name)), None)


def meant(names: Collection[str], text: str) -> str | None:
    """Like `same`, however it is spaced and accented."""
    typed = squash(text)
    return same(names, text) or next((name for name in names if typed in loose_forms(name)), None)


def mentioned(names: Collection[str], text: str) -> list[str]:
    """Those that a longer text may have in it."""
    letters = squash(text)
    return [name for name in names if any(form in letters for form in loose_forms(name))]
