"""A report as a message: one look for every card.

Cards are containers of text, not embeds. Their markdown is the same as a message's on every client,
and they need no permission. A card that pings is the exception: a container's text is left out of a phone's
notification, so it is sent as an ordinary message, with the same text and buttons.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import ui

from bot.cards import chart
from bot.cards.markup import block, clip, escape_within, units, write
from bot.play.reports.lines import Line, line
from bot.play.reports.odds import Reckoning
from bot.play.reports.report import File, Offer, Report, Tone, reference
from rules.errors import RulesError

# A message has 4,000 units of text and 40 components, which these share with the title and the footer.
_PAGE_UNITS, _PAGE_LINES, _TITLE_UNITS = 3500, 40, 300
_CONTENT_UNITS = 2000
_ROWS, _ROW = 5, 5
# A title always says the outcome too: colour is never the only signal.
_COLOURS = {"plain": 0x7A86E8, "good": 0x3BA776, "bad": 0xD9594C, "asking": 0xE8B23A}
_BUTTONS = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


@dataclass(frozen=True)
class Card:
    #: In Discord's markdown. With `ping`, its first two lines are the title and the mentions.
    text: str
    tone: Tone = "plain"
    offers: tuple[Offer, ...] = ()
    files: tuple[File, ...] = ()
    chart: Reckoning | None = None
    ping: tuple[int, ...] = ()
    private: bool = False

    @property
    def has_uploads(self) -> bool:
        """Drawing or uploading these can take longer than Discord waits for a response."""
        return bool(self.files or self.chart)

    @property
    def separate_ping(self) -> "Card | None":
        """The message that pings, when this card is too much for an ordinary message."""
        if not self.ping or self._pings_itself:
            return None
        return Card("\n".join(self.text.split("\n")[:2]), ping=self.ping, private=self.private)

    @property
    def _pings_itself(self) -> bool:
        return bool(self.ping) and units(self.text) <= _CONTENT_UNITS and not self.has_uploads

    def signed(self, user_id: int, command: str | None) -> "Card":
        byline = f"<@{user_id}> used /{command}" if command else f"By <@{user_id}>"
        return replace(self, text=f"{self.text}\n-# {byline}")

    def to_send(self) -> dict[str, Any]:
        if self._pings_itself:
            pinged = [discord.Object(each) for each in self.ping]
            return {
                "content": self.text,
                "view": _plain_view(self.offers),
                "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=pinged),
                "ephemeral": self.private,
            }
        view, files = self._lay_out()
        return {"view": view, "files": files or discord.utils.MISSING, "ephemeral": self.private}

    def to_edit(self) -> dict[str, Any]:
        """An edit notifies no one, so it is always a container, which Discord refuses beside any content."""
        view, files = self._lay_out()
        # discord.py leaves the client's own default for mentions out of some edits.
        message = {"content": None, "view": view, "allowed_mentions": discord.AllowedMentions.none()}
        return message | {"attachments": files} if files else message

    def _lay_out(self) -> tuple[ui.LayoutView, list[discord.File]]:
        files = [discord.File(io.BytesIO(file.data), file.name) for file in self.files]
        items: list[ui.Item[Any]] = [ui.TextDisplay(self.text), *map(ui.File, files)]
        if self.chart:
            words = chart.describe(self.chart)
            picture = discord.File(io.BytesIO(chart.draw(self.chart)), "odds.png", description=words)
            files.append(picture)
            items.append(ui.MediaGallery(discord.MediaGalleryItem(picture, description=words)))
        view = ui.LayoutView(timeout=None).add_item(ui.Container(*items, accent_colour=_COLOURS[self.tone]))
        for row in _rows(self.offers):
            view.add_item(ui.ActionRow(*row))
        # discord.py keeps no stopped view in memory. A press is routed by its id, so it outlives a restart.
        view.stop()
        return view, files


def card(report: Report, page: int = 0, *, unveiled: bool = False) -> Card:
    """One page of a report. `unveiled` is for the GM's copy of a public card, whose pages stay unveiled."""
    pages = list(_pages(report.veiled()))
    page = min(page, len(pages) - 1)
    parts = [f"## {escape_within(report.plain_title, _TITLE_UNITS)}"]
    if report.pinged:
        parts.append(" ".join(f"<@{each}>" for each in report.pinged))
    if pages[page]:
        parts.append(pages[page])
    if len(pages) > 1:
        parts.append(f"-# Page {page + 1} of {len(pages)}")
    offers = (*report.offers, *_other_views(report, page, len(pages), unveiled=unveiled))
    return Card(
        "\n".join(parts), report.tone, offers, report.files, report.chart, report.pinged, report.private
    )


def _other_views(report: Report, page: int, pages: int, *, unveiled: bool) -> Iterator[Offer]:
    if not report.source:
        return
    turn = "details" if unveiled else "page"
    if report.has_secrets:
        yield Offer("GM view", reference("details", page, report.source))
    if page > 0:
        yield Offer("◀ Back", reference(turn, page - 1, report.source))
    if page + 1 < pages:
        yield Offer("More ▶", reference(turn, page + 1, report.source))


def refusal(error: RulesError) -> Card:
    excerpt = f"\n{block(error.excerpt)}" if error.excerpt else ""
    text, *rest = _pages([line(each) for each in error.message.splitlines()], _PAGE_UNITS - units(excerpt))
    more = "\nThere is more. Mend these first." if rest else ""
    return Card(f"{text}{more}{excerpt}", "bad", private=True)


def _pages(lines: Sequence[Line], room: int = _PAGE_UNITS) -> Iterator[str]:
    """A small line stays with the line above it, and a heading with the line below, where they fit."""
    page: list[str] = []
    size, after_heading = 0, False
    for each in lines:
        if not (text := write(each)):
            continue
        stays_with_last = each.style == "small" or after_heading
        must_turn = size + units(text) > room
        should_turn = len(page) >= _PAGE_LINES and not stays_with_last
        if page and (must_turn or should_turn):
            yield "\n".join(page)
            page, size = [], 0
        page.append(f"\n{text}" if each.style == "heading" and page else text)
        size += units(text) + len("\n\n")
        after_heading = each.style == "heading"
    yield "\n".join(page)


def _plain_view(offers: Sequence[Offer]) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(_rows(offers)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()
    return view


def _rows(offers: Sequence[Offer]) -> Iterator[list[ui.Item[Any]]]:
    """A row for each menu, then the buttons."""
    menus = [offer for offer in offers if offer.choices][: _ROWS - 1]
    for menu in menus:
        options = [discord.SelectOption(label=clip(label, 100), value=value) for label, value in menu.choices]
        yield [ui.Select(custom_id=menu.reference, placeholder=clip(menu.label, 150), options=options)]
    # When there are too many, the last ones stay: Undo and the page buttons.
    room = (_ROWS - len(menus)) * _ROW
    buttons = [offer for offer in offers if not offer.choices][-room:]
    for start in range(0, len(buttons), _ROW):
        yield [_button(offer) for offer in buttons[start : start + _ROW]]


def _button(offer: Offer) -> ui.Button[Any]:
    return ui.Button(label=clip(offer.label, 80), custom_id=offer.reference, style=_BUTTONS[offer.style])
