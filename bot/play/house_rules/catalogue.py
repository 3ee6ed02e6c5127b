"""A campaign's rules as a list to read: what this table or we decided, and then what the book says."""

from collections.abc import Iterator
from itertools import groupby

from bot.play.reports.lines import Line, Span, Strong, Typed, heading, joined, line, small
from bot.play.reports.report import Report, reference
from rules.loading import house
from rules.loading.game import Game
from rules.loading.house import Rule
from rules.sheets.paths import place_of
from rules.text.spelling import fold

_OWN, _SETTINGS, _RULINGS = _FIRST = "This table's", "Settings", "Our rulings"
#: A button's id has 100 UTF-16 units, and the page's reference needs the rest.
_LONGEST_SEARCH = 80
_ROWS_A_LINE, _LONGEST_ROW = 12, 60


def report(rules: Game, name: str | None) -> Report:
    words = _carried(name or "")
    found = house.search(rules, words) if words else house.catalogue(rules)
    sections: dict[str, list[Rule]] = {} if words else {title: [] for title in _FIRST}
    for rule in found or [house.find(rules, name or "")]:
        sections.setdefault(_heading(rule), []).append(rule)
    lines = [] if words else [small("Give a name to find one rule. /rules set changes any of them.")]
    if rules.declared.credit and not words:
        lines.append(small(rules.declared.credit))
    for title, listed in sections.items():
        lines += [heading(title)] * bool(listed)
        for _, parts in groupby(listed, lambda rule: (place_of(rule.path)[:2], rule.note)):
            lines += _tell(title, list(parts))
    return Report(f"{rules.name}: the rules", tuple(lines), source=reference("rules", words))


def _carried(search: str) -> str:
    """As the page buttons carry it. The first page uses it too, so that all the pages are of one list."""
    units = fold(search).replace(":", "").encode("utf-16-le", "ignore")[: 2 * _LONGEST_SEARCH]
    return units.decode("utf-16-le", "ignore").strip()


def _heading(rule: Rule) -> str:
    if rule.source == "table":
        return _OWN
    if rule.section == _SETTINGS:
        return _SETTINGS
    return _RULINGS if rule.source == "ruling" else f"The book's {rule.section.lower()}"


def _tell(title: str, parts: list[Rule]) -> Iterator[Line]:
    """The parts of one entry, which share its note."""
    first = parts[0]
    if title == _RULINGS and first.note:
        yield line(Strong(first.label.partition(": ")[0]), f" · {first.note}")
        yield from (small(label, " ", *value) for label, value in _values(parts))
        return
    yield from (line(Strong(label), " ", *value) for label, value in _values(parts))
    whose = "" if title != _SETTINGS else "Our ruling. " if first.source == "ruling" else "The book's. "
    if said := f"{whose}{first.note}".strip():
        yield small(said)


def _values(parts: list[Rule]) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """Each line's label, and what follows it. A table's rows share lines where they are short."""
    rows = [(rule.label.rpartition(": ")[2], rule.text) for rule in parts]
    is_table = len(parts) > 1 and place_of(parts[0].path)[0] == "tables"
    if not is_table or any(len(key + text) > _LONGEST_ROW for key, text in rows):
        yield from ((rule.label, (Typed(rule.text),)) for rule in parts)
        return
    for start in range(0, len(rows), _ROWS_A_LINE):
        cells = ((f"{key} ", Typed(text)) for key, text in rows[start : start + _ROWS_A_LINE])
        yield f"{parts[0].label.rpartition(': ')[0]}:", joined(cells)
