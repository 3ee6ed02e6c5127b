"""Tracks and counters as bars, for the eye. Their numbers always go beside them."""

from bot.play.reports.lines import Bar
from rules.sheets.sheet import Sheet

#: Beside a name, and on a line of its own.
NARROW, WIDE = 5, 10


def bar(amount: int, most: int, cells: int = WIDE) -> Bar:
    """It looks empty only when it is, and full only when it is."""
    if amount <= 0 or amount >= most:
        return Bar(cells if amount > 0 else 0, cells)
    return Bar(min(max(round(cells * amount / most), 1), cells - 1), cells)


def pips_or_bar(amount: int, most: int) -> Bar:
    return Bar(min(max(amount, 0), most), most, pips=True) if 0 < most <= WIDE else bar(amount, most)


def extent(sheet: Sheet, track: str | None) -> tuple[int, int] | None:
    """What a track holds and its maximum, if it has one."""
    if track is None or sheet.get(f"current_{track}") is None:
        return None
    most = sheet.maximum(track)
    return (sheet.current(track), most) if most else None
