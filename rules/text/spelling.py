"""Matching what people type to what they mean, and saying numbers and lists back to them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from rules.errors import RulesError

T = TypeVar("T")

#: Fewer letters than this could be the start of anything.
SHORTEST_START = 3
# Out of 100. "Stealth" and "Strength" score 67.
_LEAST_LIKENESS = 70

_KEYBOARDS = str.maketrans(
    {**dict.fromkeys("‘’ʼ`", "'"), **dict.fromkeys("“”", '"'), **dict.fromkeys("−–—‐‑", "-"), "\ufe0f": None}
)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The same for texts that differ only in case, spacing or keyboard."""
    return " ".join(plain(text).split())


def plain(text: str) -> str:
    """Lower case, with a phone's quotes and dashes made plain."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_KEYBOARDS)


@lru_cache(maxsize=4096)
def squash(text: str) -> str:
    """Letters and digits alone, without accents, in one spelling of English."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", fold(text)))
    return letters.replace("defence", "defense").replace("armour", "armor")


def words(key: str) -> str:
    return key.replace("_", " ")


def show(value: object) -> str:
    """A stat's value as it is printed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return words(value) if isinstance(value, str) else str(value).replace("-", "−")


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{show(count)} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[str], last: str = "or", most: int = 12) -> str:
    """`a, b or c`, cut short after `most`."""
    shown = list(items)
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted(text: str) -> str:
    """Someone's text, cut to a length that a message can repeat."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 64 else text[:63] + '…'}”"


def did_you_mean(text: str, names: Mapping[str, str] | Sequence[str]) -> str:
    """A sentence offering the nearest names, or nothing. A mapping gives each spelling's name."""
    spellings = names if isinstance(names, Mapping) else {name: name for name in names}
    typed = squash(text[:64])
    near = process.extract(typed, list(spellings), scorer=fuzz.ratio, processor=squash, score_cutoff=60)
    slips = [
        name
        for name, score, _ in near
        if score >= near[0][1] - 8 and (score >= _LEAST_LIKENESS or OSA.distance(typed, squash(name)) == 1)
    ]
    whole = [name for name in spellings if typed in squash(name) and typed in words_in(name)]
    starts = [name for name in spellings if len(typed) >= SHORTEST_START and squash(name).startswith(typed)]
    best = list(dict.fromkeys(spellings[name] for name in whole or starts or slips))
    return f" Did you mean {listed(best, most=6) if whole else listed(best[:3])}?" if best else ""


def words_in(name: str) -> list[str]:
    return [squash(word) for word in re.findall(r"[^\W_]+", name)]


class Lexicon(Generic[T]):
    """Things by every name that they go by. Where two share a name, the earlier rank of name wins."""

    def __init__(self, noun: str, entries: Iterable[tuple[T, Sequence[str]]], advice: str = "") -> None:
        """Each entry's names are its key, its label, then any others.

        `advice` follows every refusal, with {} for the labels.
        """
        self.noun, self._advice = noun, advice
        self._names: dict[str, str] = {}
        self._things: dict[str, T] = {}
        self._labels: dict[str, str] = {}
        ranked = [(rank, name, thing, names) for thing, names in entries for rank, name in enumerate(names)]
        for _, name, thing, names in sorted(ranked, key=lambda row: row[0]):
            self._names.setdefault(name, names[min(1, len(names) - 1)])
            if (spelling := squash(name)) and spelling not in self._things:
                self._things[spelling] = thing
                self._labels[spelling] = names[min(1, len(names) - 1)]

    def get(self, text: str) -> T | None:
        return self._things.get(squash(text))

    def find(self, text: str) -> T:
        """The thing with this name, or the only one whose name starts so."""
        spelling = squash(text)
        if spelling in self._things:
            return self._things[spelling]
        starts = {
            self._labels[name]: thing for name, thing in self._things.items() if name.startswith(spelling)
        }
        if spelling and len(starts) == 1:
            return starts.popitem()[1]
        if spelling and starts:
            raise RulesError(f"{quoted(text)} could be {listed(starts)}. Which one?")
        raise self.unknown(text)

    def unknown(self, text: str) -> RulesError:
        hint, labels = did_you_mean(text, self._names), self.search("")
        if labels and self._advice:
            hint += " " + self._advice.format(listed(labels, "and", 25))
        elif labels and not hint:
            hint = f" Choose from {listed(labels)}."
        return RulesError(f"There is no {self.noun} called {quoted(text)}.{hint}")

    @cached_property
    def words(self) -> set[str]:
        """Every word of every name."""
        return {word for name in self._names for word in words_in(name)}

    def search(self, text: str) -> list[str]:
        """The labels of whatever has this text in a name: whole names first, then starts."""
        spelling = squash(text)
        names = [name for name in self._things if spelling in name]
        names.sort(key=lambda name: (name != spelling, not name.startswith(spelling)))
        return list(dict.fromkeys(self._labels[name] for name in names))
