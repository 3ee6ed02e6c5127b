"""A report's offers as rows of buttons and menus."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

import discord
from discord import ui

from bot.cards.markup import clip
from bot.play.reports.report import Offer

_ROW = 5
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "main": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


def rows(offers: Sequence[Offer], *, most_rows: int, most_components: int) -> list[list[ui.Item[Any]]]:
    """In their order. When there are too many, the last ones stay: Undo and the page buttons."""
    offers = offers[-most_components:]
    while len(laid := list(_in_rows(offers))) > most_rows or len(laid) + len(offers) > most_components:
        offers = offers[1:]
    return [[menu(each) if each.choices else button(each) for each in row] for row in laid]


def _in_rows(offers: Sequence[Offer]) -> Iterator[list[Offer]]:
    for are_menus, alike in groupby(offers, lambda offer: bool(offer.choices)):
        run, width = list(alike), 1 if are_menus else _ROW
        yield from (run[start : start + width] for start in range(0, len(run), width))


def button(offer: Offer) -> ui.Button[Any]:
    return ui.Button(label=clip(offer.label, 80), custom_id=offer.reference, style=_STYLES[offer.style])


def menu(offer: Offer) -> ui.Select[Any]:
    options = [
        discord.SelectOption(
            label=clip(label, 100),
            value=value,
            description=clip(hint or "", 100) or None,
            default=value == offer.chosen,
        )
        for (label, value), hint in zip_longest(offer.choices, offer.hints[: len(offer.choices)])
    ]
    return ui.Select(
        custom_id=offer.reference,
        placeholder=clip(offer.label, 150),
        options=options,
        max_values=min(offer.most, len(options)),
    )
