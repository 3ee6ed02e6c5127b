"""A caster, a healer and an archer play two sessions with a rest between. Every figure is worked by hand.

Once the characters are made, no one types a number, other than what is found or paid in gold.
"""

import re

from tests.scenes.fights import refused, title, turn, value
from tests.scenes.session import has


class Player:
    """Someone at the table who has put away their pencil."""

    def __init__(self, person):
        self.press, self._person = person.press, person

    async def __call__(self, command, *faces, **options):
        typed = " ".join(str(each) for name, each in options.items() if name != "target")
        assert not re.search(r"\d", re.sub(r"\d+ gold", "", typed)), typed
        self._person.table.dice(*faces)
        return await self._person(command, **options)


async def gather(table, game, *, caster, healer, archer, bow, **monsters):
    """Iris casts, Bran heals and Wren shoots. The first two are each stats, then abilities."""
    await table.gm("campaign start", name="Saltmarsh", ruleset=game)
    people = {"Iris": table.ann, "Bran": table.bob, "Wren": table.join("Cat")}
    made = []
    for (name, person), (stats, *abilities) in zip(people.items(), (caster, healer, [archer]), strict=True):
        made.append(await person("character create", name=name, stats=stats))
        made += [await person("ability add", name=each) for each in abilities]
    made.append(await people["Wren"]("ability add", name="Shoot", stats=f"{bow}, cost 1 arrow"))
    made.append(await people["Wren"]("item add", name="Arrows", count=3))
    made.append(await table.gm("counter add", name="Gold", value=0, character="party"))
    made += [
        await table.gm("character create", name=name, stats=each, npc=True) for name, each in monsters.items()
    ]
    assert all("Undo" in reply.buttons for reply in made), made
    return [Player(person) for person in (table.gm, *people.values())]


async def test_rise(table):
    gm, iris, bran, wren = await gather(
        table,
        "rise",
        # Accuracy 3 and magical power 5. Everyone has 18 HP.
        caster=("level 4 wizard, wil 3, per 2, con 2", "Cinder fan", "Cold stare"),
        # Magical power 4, and Medicine 5.
        healer=("level 4 cleric, wil 2, con 2, medicine trained", "Knit flesh"),
        # Accuracy 4, mundane power 4 and Armor 5.
        archer="level 4 ranger, str 2, dex 3, per 4, con 2",
        bow="1d8",
        # HP 14, Armor and Reflex 6, accuracy 1, and 1d8 + 1 in melee.
        Wolf="level 3 skirmisher",
        # HP (10 + 6) × 3, Armor 6, Mental 5, and 1d8 + 2 in melee.
        Troll="level 1 brute elite",
    )
    assert turn(await gm("fight start", 9, 5, 4, 6, target="party, Wolf")) == ("Iris", 1)
    assert has(
        await iris("use", 1, 6, ability="Cinder fan", target="Wolf"), "Glancing blow: Wolf takes 4 damage"
    )
    await iris("fight next")
    missed = await wren("use", 1, 2, ability="Shoot", target="Wolf")
    assert has(missed, "Wolf takes 2 damage", "Arrows 2")
    table.dice(4)
    assert has(await wren.press(missed, "Desperate exertion"), "Hit: Wolf takes 4 damage", "Fatigue 2")
    await wren("fight next")
    assert has(await gm("attack", 10, 4, 7, target="Wren"), "Critical hit: Wren takes 16 damage", "HP 2/18")
    await gm("fight next")
    assert has(await bran("use", 5, ability="Knit flesh", target="Wren"), "HP 11/18", "Fatigue 1")
    assert has(await wren("use", 6, 4, ability="Shoot", target="Wolf"), "Wolf takes 6 damage", "Down")
    await gm("fight end")
    await gm("gain", amount="30 gold", target="party")
    assert has(await gm("rest", kind="short"), "Wren · HP 18/18 · Fatigue 2")
    await gm("rest", kind="long")

    await table.restart()
    assert [await value(table, "Wren", each) for each in ("fatigue", "arrows", "gold")] == ["0", "1", "30"]
    assert has(await bran("check", 6, roll="medicine"), "11: Bran's Medicine")
    assert turn(await gm("fight start", 9, 2, 4, 6, target="party, Troll")) == ("Iris", 1)
    assert has(await iris("use", 2, ability="Cold stare", target="Troll"), "Frightened on Troll")
    await iris("fight next")
    assert has(await wren("use", 2, 8, ability="Shoot", target="Troll"), "Troll takes 10 damage")
    assert refused(await wren("use", ability="Shoot", target="Troll"), "Arrows")
    await wren("fight next")
    # Against Iris its 3 − 2 only glances off her Armor of 2, for half of 8 + 2.
    assert has(await gm("attack", 3, 8, target="Iris"), "Glancing blow: Iris takes 5 damage")
    assert has(await gm("fight next", 6), "Frightened ends on Troll")
    assert has(await iris("use", ability="Recover"), "HP 18/18", "Fatigue 2")
    await gm("fight end")
    assert has(await wren("spend", amount="12 gold"), "Gold 18")


async def test_stormchaser(table):
    gm, iris, bran, wren = await gather(
        table,
        "stormchaser",
        # Stamina 20, mana 9 with a d6 for power, and spell DC 17.
        caster=("int 16, spell level 3, casting int, d6", "Ash bloom", "Biting spittle"),
        # Stamina 36 and mana 3.
        healer=("wis 16, con 12, spell level 1, casting wis, d8",),
        # Stamina 10, Dexterity defence 13, and two dice + 3 to hit.
        archer="dex 16, DR 2",
        bow="ranged, 1d8",
        # Stamina 28, and two dice + 3 for 1d6 + 3. Both have Dexterity defence 10.
        Ogre="str 16, con 14, d6, DR 1, resistant fire",
        Wight="con 20",
    )
    await table.bob("ability add", name="Mend", stats="heal 1d8 + wis mod, cost 1")
    assert turn(await gm("fight start", 18, 2, 6, 12, target="party, Ogre")) == ("Iris", 1)
    bloom = await iris("use", 1, 2, 3, 4, 5, 6, 15, ability="Ash bloom", target="Ogre")
    assert has(bloom, "Ogre takes 10 damage", "Mana 6/9")
    await iris("fight next")
    asked = await gm("attack", target="Wren")
    table.dice(15, 16, 5, 6)  # Both dice hit, for 14 less her armour.
    assert has(await wren.press(asked, "Evade"), "Wren takes 12 damage", "Dying 2/4")
    assert has(await gm("fight next", 9), "Recovery check: Failure", "Dying 3/4")
    await gm("fight next")
    assert has(await bran("use", 4, ability="Mend", target="Wren"), "STA 7/10", "no longer dying", "Mana 2/3")
    # A natural 20 and another hit: 8 + 8 + 3, less 1.
    assert has(
        await wren("use", 20, 9, 8, ability="Shoot", target="Ogre"), "Ogre takes 18 damage", "Knocked out"
    )
    await gm("fight end")
    await gm("gain", amount="30 gold", target="party")
    # Each has one roll, which goes where it is needed: 1d6 + 3 and 1d4 + 3 of mana, and 1d4 of Stamina.
    assert has(await gm("rest", 1, 1, 2, kind="breather"), "Mana 9/9", "Mana 3/3", "STA 9/10")
    await gm("rest")

    await table.restart()
    assert [await value(table, "Wren", each) for each in ("stamina", "wounded", "arrows")] == [
        "10/10",
        "1",
        "2",
    ]
    assert turn(await gm("fight start", 18, 2, 12, 6, target="party, Wight")) == ("Iris", 1)
    spat = await iris("use", 12, 3, 2, 3, ability="Biting spittle", target="Wight")
    assert has(spat, "Wight takes 5 damage", "Persistent acid on Wight", "Mana 8/9")
    await iris("fight next")
    assert has(await wren("use", 7, 1, 5, ability="Shoot", target="Wight"), "Wight takes 8 damage")
    assert has(await wren("use", 6, ability="Shoot", target="Wight"), "Miss", "repeated attack")
    assert refused(await wren("use", ability="Shoot", target="Wight"), "Arrows")
    await wren("fight next")
    assert has(await gm("fight next", 15), "Wight takes 2 damage", "Persistent acid ends")
    await gm("fight end")
    assert await value(table, "Wight", "stamina") == "5/20"
    assert has(await wren("spend", amount="12 gold"), "Gold 18")


async def test_fifth(table):
    gm, iris, bran, wren = await gather(
        table,
        "fifth",
        # Spell DC 15 and +7 to hit, with two slots of level 3.
        caster=("level 5 wizard, int 18, dex 14, con 12", "Fireball", "Fire bolt"),
        # Wisdom +3, with four slots of level 1.
        healer=("level 5 cleric, wis 16", "Cure wounds", "Bless"),
        # HP 10 + 4 × 6, AC 14, and +7 to hit for 1d8 + 4.
        archer="level 5 fighter, dex 18",
        bow="1d8 piercing, ranged, weapon",
        Ogre="ac 11, hp 45, str 19, dex 8",
        Wight="ac 14, hp 30, dex 14, resist fire",
    )
    await table.gm("weapon add", name="Greatclub", stats="+6 to hit, 2d8+4 bludgeoning", character="Ogre")
    assert turn(await gm("fight start", 18, 2, 6, 15, target="party, Ogre")) == ("Iris", 1)
    fireball = await iris("use", *[4] * 8, 15, ability="Fireball", target="Ogre")
    assert has(fireball, "Ogre takes 32 damage", "L3 slot 1/2")
    await iris("fight next")
    assert has(await gm("attack", 8, 8, 7, target="Wren"), "Wren takes 19 damage", "HP 15/34")
    await gm("fight next")
    assert has(
        await wren("use", 20, 2, 7, ability="Shoot", target="Ogre"), "Critical hit: Ogre takes 13 damage"
    )
    await wren("fight next")
    assert has(await bran("use", 6, ability="Cure wounds", target="Wren"), "HP 24/34", "L1 slot 3/4")
    await gm("fight end")
    await gm("gain", amount="30 gold", target="party")
    rested = await gm("rest", kind="short")
    table.dice(7)
    assert has(await wren.press(rested, rested.buttons[0]), "HP 31/34")
    await gm("rest", kind="long")

    await table.restart()
    assert [await value(table, "Wren", each) for each in ("hp", "arrows", "gold")] == ["34/34", "2", "30"]
    assert turn(await gm("fight start", 10, 20, 12, 1, target="party, Wight")) == ("Bran", 1)
    assert has(await bran("use", ability="Bless", target="Wren"), "L1 slot 3/4")
    await bran("fight next")
    # Bless's 3 turns 4 + 7 into a hit.
    assert has(await wren("use", 3, 4, 5, ability="Shoot", target="Wight"), "Hit: Wight takes 9 damage")
    await wren("fight next")
    assert has(await iris("use", 7, 9, 6, ability="Fire bolt", target="Wight"), "Wight takes 7 damage")
    fireball = await iris("use", *[5] * 8, 13, ability="Fireball", target="Wight")
    assert has(fireball, "Wight takes 10 damage", "L3 slot 1/2")
    await gm("fight end")
    assert await value(table, "Wight") == "4/30"
    assert has(await wren("spend", amount="12 gold"), "Gold 18")
    assert title(await gm("party")) == "Saltmarsh"
