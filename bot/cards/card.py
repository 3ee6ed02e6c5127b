"""A report as a message: one look for every card."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import discord

from bot.cards import chart
from bot.cards.markup import block, clip, escape_within, units, write
from bot.play.report import Offer, Report, line, reference
from rules.errors import RulesError

_PAGE_UNITS, _PAGE_LINES = 3800, 40
_ROWS, _ROW = 5, 5
# A title always says the outcome too: colour is never the only signal.
_COLOURS = {"plain": 0x7A86E8, "good": 0x3BA776, "bad": 0xD9594C, "asking": 0xE8B23A}
_BUTTONS = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


class Card(NamedTuple):
    embed: discord.Embed
    view: discord.ui.View | None = None
    files: tuple[discord.File, ...] = ()
    ping: int | None = None
    private: bool = False

    def to_send(self) -> dict[str, Any]:
        message: dict[str, Any] = {"embed": self.embed, "ephemeral": self.private}
        if self.view:
            message["view"] = self.view
        if self.files:
            message["files"] = list(self.files)
        if self.ping:
            mentions = discord.AllowedMentions(everyone=False, roles=False, users=[discord.Object(self.ping)])
            message |= {"content": f"<@{self.ping}>", "allowed_mentions": mentions}
        return message

    def to_edit(self) -> dict[str, Any]:
        files = {"attachments": list(self.files)} if self.files else {}
        return {"content": None, "embed": self.embed, "view": self.view, **files}


def card(report: Report, page: int = 0, *, unveiled: bool = False) -> Card:
    """One page of a report. `unveiled` is for the GM's copy of a public card, whose pages stay unveiled."""
    pages = list(_pages(report))
    page = min(page, len(pages) - 1)
    embed = discord.Embed(
        title=escape_within(report.title, 256), description=pages[page] or None, colour=_COLOURS[report.tone]
    )
    own = []
    if len(pages) > 1:
        embed.set_footer(text=f"Page {page + 1} of {len(pages)}")
    if report.source:
        turn = "details" if unveiled else "page"
        own += [Offer("◀ Back", reference(turn, page - 1, report.source))] * (page > 0)
        own += [Offer("More ▶", reference(turn, page + 1, report.source))] * (page + 1 < len(pages))
        own += [Offer("GM view", reference("details", 0, report.source))] * report.has_secrets
    files = [discord.File(io.BytesIO(file.data), file.name) for file in report.files]
    if report.chart:
        picture = io.BytesIO(chart.draw(report.chart))
        files.append(discord.File(picture, "odds.png", description=chart.describe(report.chart)))
        embed.set_image(url="attachment://odds.png")
    return Card(embed, _view([*report.offers, *own]), tuple(files), report.ping, report.private)


def refusal(error: RulesError) -> Card:
    pages = list(_pages(Report("", tuple(map(line, error.message.splitlines())))))
    text = clip(pages[0], 2400) if error.excerpt else pages[0]
    if len(pages) > 1:
        text += "\nThere is more. Mend these first."
    if error.excerpt:
        text += f"\n{block(error.excerpt)}"
    return Card(discord.Embed(description=text, colour=_COLOURS["bad"]), private=True)


def _pages(report: Report) -> Iterator[str]:
    """A small line stays with the line above it, and a heading with the line below, where they fit."""
    page: list[str] = []
    size, after_heading = 0, False
    for each in report.veiled():
        if not (text := write(each)):
            continue
        may_break = each.style != "small" and not after_heading
        if size + units(text) > _PAGE_UNITS or (may_break and len(page) >= _PAGE_LINES):
            yield "\n".join(page)
            page, size = [], 0
        page.append(f"\n{text}" if each.style == "heading" and page else text)
        size, after_heading = size + units(text) + 2, each.style == "heading"
    yield "\n".join(page)


def _view(offers: list[Offer]) -> discord.ui.View | None:
    if not offers:
        return None
    view = discord.ui.View(timeout=None)
    buttons = [offer for offer in offers if not offer.choices]
    menus = [offer for offer in offers if offer.choices][: _ROWS - 1]
    for menu in menus:
        options = [discord.SelectOption(label=clip(label, 100), value=value) for label, value in menu.choices]
        view.add_item(
            discord.ui.Select(custom_id=menu.reference, placeholder=clip(menu.label, 150), options=options)
        )
    # When there are too many, the last ones stay: Undo and the page buttons.
    for offer in buttons[-(_ROWS - len(menus)) * _ROW :]:
        style = _BUTTONS[offer.style]
        view.add_item(discord.ui.Button(label=clip(offer.label, 80), custom_id=offer.reference, style=style))
    # discord.py keeps no stopped view in memory. A press is routed by its id alone, so it outlives a restart.
    view.stop()
    return view
