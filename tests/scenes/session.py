"""Openings and readings that these tests share."""

import re

from tests.harness.text import components

#: One character for each game, with the numbers that the tests rest on worked by hand.
HEROES = {
    # HP 10 + (2 + 5 + 2) = 19. Armor 1 + 1 + 1 + 5 = 8. Accuracy 3 // 2 = 1. Power 3 + 1 = 4.
    "rise": "level 3 fighter, str 3, dex 2, con 2, breastplate",
    # HP 27 // 2 = 13. Melee attack 3 + 4 = 7, damage 3 + 2 = 5. Dodge 4 + 1 = 5.
    "d6pool": "str 34, vit 27, speed 45, luck 18",
    # Stamina 14 × 4 = 56. Strength +3 with two dice, so its defence is 14 + 3 = 17.
    "stormchaser": "str 16, con 14, strength trained, recovery die d10",
    # HP (3 + 2) × 3 = 15. Armor Class 2 + 2 + 1 = 5.
    "kingdoms": "str 3, dex 2, con 3, stb 2, armor 1",
    # Defense Rating 11 + 2 = 13.
    "breakrpg": "size small, armor light, class attack 1, class hearts 3",
}


#: Stats that leave a character at every default.
PLAIN = {
    "rise": "level 1",
    "d6pool": "str 10",
    "stormchaser": "str 10",
    "kingdoms": "level 1",
    "breakrpg": "level 1",
}


async def begin(table, game="rise"):
    """A campaign in which Ann plays Mira."""
    await table.gm("campaign start", name="Saltmarsh", ruleset=game)
    made = await table.ann("character create", name="Mira", stats=HEROES[game])
    assert not made.private, made
    return made


def has(reply, *facts):
    """Whether each fact is on the card, as whole words and numbers."""
    text = reply.text
    return all(re.search(rf"(?<![\w.]){re.escape(fact)}(?!\w|\.\d)", text, re.IGNORECASE) for fact in facts)


def title(reply):
    return reply.text.splitlines()[0]


def refused(reply, *facts):
    return reply.private and "Undo" not in reply.buttons and has(reply, *facts)


def fields(form):
    """A form's fields by label."""
    return {each["label"]: each["component"] for each in components(form.modal) if "component" in each}


def as_opened(form):
    """What Discord sends for a form that no one touched."""
    return {
        label: [option["value"] for option in field["options"] if option.get("default")]
        if "options" in field
        else field.get("value") or ""
        for label, field in fields(form).items()
    }
