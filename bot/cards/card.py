"""A report as a message: one look for every card.

Cards are containers of text, not embeds. Their markdown is the same as a message's on every client,
and they need no permission.
"""

import io
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import discord
from discord import ui

from bot.cards import chart
from bot.cards.markup import block, clip, escape_within, units, write
from bot.play.reports.lines import Line, line
from bot.play.reports.report import Offer, Report, Tone, reference
from rules.errors import RulesError

# A message has 4,000 units of text and 40 components, which these share with the title and the footer.
_PAGE_UNITS, _PAGE_LINES, _TITLE_UNITS = 3500, 40, 300
_ROWS, _ROW = 5, 5
# A title always says the outcome too: colour is never the only signal.
_COLOURS = {"plain": 0x7A86E8, "good": 0x3BA776, "bad": 0xD9594C, "asking": 0xE8B23A}
_BUTTONS = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


class Card(NamedTuple):
    view: ui.LayoutView
    files: tuple[discord.File, ...] = ()
    ping: int | None = None
    private: bool = False

    def to_send(self) -> dict[str, Any]:
        message: dict[str, Any] = {"view": self.view, "ephemeral": self.private}
        if self.files:
            message["files"] = list(self.files)
        if self.ping:
            pinged = [discord.Object(self.ping)]
            message["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=pinged)
        return message

    def to_edit(self) -> dict[str, Any]:
        # discord.py leaves the client's own default for mentions out of some edits.
        message: dict[str, Any] = {"view": self.view, "allowed_mentions": discord.AllowedMentions.none()}
        return message | ({"attachments": list(self.files)} if self.files else {})


def card(report: Report, page: int = 0, *, unveiled: bool = False) -> Card:
    """One page of a report. `unveiled` is for the GM's copy of a public card, whose pages stay unveiled."""
    pages = list(_pages(report.veiled()))
    page = min(page, len(pages) - 1)
    text = [
        f"## {escape_within(report.plain_title, _TITLE_UNITS)}",
        f"<@{report.ping}>" * bool(report.ping),
        pages[page],
    ]
    if len(pages) > 1:
        text.append(f"-# Page {page + 1} of {len(pages)}")
    items: list[ui.Item[Any]] = [ui.TextDisplay("\n".join(filter(None, text)))]

    files = [discord.File(io.BytesIO(file.data), file.name) for file in report.files]
    items += map(ui.File, files)
    if report.chart:
        words = chart.describe(report.chart)
        files.append(discord.File(io.BytesIO(chart.draw(report.chart)), "odds.png", description=words))
        items.append(ui.MediaGallery(discord.MediaGalleryItem(files[-1], description=words)))

    offers = list(report.offers)
    if report.source:
        turn = "details" if unveiled else "page"
        offers += [Offer("GM view", reference("details", page, report.source))] * report.has_secrets
        offers += [Offer("◀ Back", reference(turn, page - 1, report.source))] * (page > 0)
        offers += [Offer("More ▶", reference(turn, page + 1, report.source))] * (page + 1 < len(pages))
    return Card(_layout(items, report.tone, offers), tuple(files), report.ping, report.private)


def refusal(error: RulesError) -> Card:
    excerpt = f"\n{block(error.excerpt)}" if error.excerpt else ""
    text, *rest = _pages([line(each) for each in error.message.splitlines()], _PAGE_UNITS - units(excerpt))
    more = "\nThere is more. Mend these first." if rest else ""
    return Card(_layout([ui.TextDisplay(f"{text}{more}{excerpt}")], "bad"), private=True)


def _layout(items: Sequence[ui.Item[Any]], tone: Tone, offers: Sequence[Offer] = ()) -> ui.LayoutView:
    view = ui.LayoutView(timeout=None).add_item(ui.Container(*items, accent_colour=_COLOURS[tone]))
    for row in _rows(offers):
        view.add_item(row)
    # discord.py keeps no stopped view in memory. A press is routed by its id alone, so it outlives a restart.
    view.stop()
    return view


def _pages(lines: Sequence[Line], room: int = _PAGE_UNITS) -> Iterator[str]:
    """A small line stays with the line above it, and a heading with the line below, where they fit."""
    page: list[str] = []
    size, after_heading = 0, False
    for each in lines:
        if not (text := write(each)):
            continue
        may_break = each.style != "small" and not after_heading
        if page and (size + units(text) > room or (may_break and len(page) >= _PAGE_LINES)):
            yield "\n".join(page)
            page, size = [], 0
        page.append(f"\n{text}" if each.style == "heading" and page else text)
        size, after_heading = size + units(text) + 2, each.style == "heading"
    yield "\n".join(page)


def _rows(offers: Sequence[Offer]) -> Iterator[ui.ActionRow[Any]]:
    menus = [offer for offer in offers if offer.choices][: _ROWS - 1]
    for menu in menus:
        options = [discord.SelectOption(label=clip(label, 100), value=value) for label, value in menu.choices]
        yield ui.ActionRow(
            ui.Select(custom_id=menu.reference, placeholder=clip(menu.label, 150), options=options)
        )
    # When there are too many, the last ones stay: Undo and the page buttons.
    buttons: list[ui.Button[Any]] = [
        ui.Button(label=clip(offer.label, 80), custom_id=offer.reference, style=_BUTTONS[offer.style])
        for offer in offers
        if not offer.choices
    ][-(_ROWS - len(menus)) * _ROW :]
    for start in range(0, len(buttons), _ROW):
        yield ui.ActionRow(*buttons[start : start + _ROW])
