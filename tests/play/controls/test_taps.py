"""Playing by taps. Hearth's order is Mira, Tor, then the goblins, who have 12 HP and Armor 12."""

from tests.scenes.hearth import gather
from tests.scenes.session import has, refused, title


async def miras_turn(table, **abilities):
    await gather(table, **abilities)
    await table.ann("weapon add", name="Axe", stats="1d8 + might")
    started = await table.gm("fight start")
    return started.messages[0]


async def round_after(table):
    for _ in range(4):
        card = await table.gm("fight next")
    return card


async def test_a_weapon_lands_in_two_taps_and_the_result_can_end_the_turn(table):
    card = await miras_turn(table)
    panel = await table.ann.press(card, "Axe")
    assert panel.private
    assert has(panel, "+1 against Armor", "1d8+1 damage")
    table.dice(11, 4)
    hit = await table.ann.press(panel, "Goblin 2")
    assert has(hit, "Goblin 2 · HP 7/12")
    assert not hit.private
    assert title(await table.ann.press(hit, "Next")) == "Tor's turn · round 1"


async def test_last_turns_attack_is_one_tap_even_after_a_restart(table):
    await miras_turn(table)
    table.dice(11, 4)
    await table.ann("attack", target="Goblin 2")
    card = await round_after(table)
    await table.restart()
    table.dice(11, 2)
    assert has(await table.ann.press(card, "↻ Axe → Goblin 2"), "Goblin 2 · HP 4/12")


async def test_an_ability_beyond_the_first_few_is_three_taps(table):
    card = await miras_turn(
        table, **{f"Bolt {number}": f"vs reflex, {number} damage" for number in range(1, 8)}
    )
    panel = await table.ann.press(await table.ann.press(card, "Other…"), "Bolt 7")
    table.dice(15)
    assert has(await table.ann.press(panel, "Goblin 1"), "Goblin 1 · HP 5/12")
    assert "↻ Bolt 7 → Goblin 1" in (await round_after(table)).buttons


async def test_several_targets_with_extra_dice_and_a_bonus(table):
    panel = await table.ann.press(await miras_turn(table), "Axe")
    panel = await table.ann.choose(await table.ann.choose(panel, "+1 die"), "Bonus +2")
    table.dice(1, 9, 4, 1, 8)
    reply = await table.ann.choose(panel, "Goblin 1", "Goblin 2")
    # 9 + 1 + 2 meets 12, and 8 doesn't.
    assert has(reply, "hits 1 of 2", "Goblin 1 · HP 7/12")


async def test_likely_targets_come_first(table):
    card = await miras_turn(table, Mend="heal 1d4")
    table.dice(11, 4)
    await table.ann("attack", target="Goblin 2")
    await table.gm("damage", amount="3", target="Tor")
    assert (await table.ann.press(card, "Axe")).buttons == ["Goblin 2 · 7/12", "Goblin 1 · 12/12"]
    assert (await table.ann.press(card, "Mend")).buttons == ["Tor · 17/20", "Mira · 20/20", "Both"]
    await table.gm("damage", amount="30", target="Goblin 2")
    assert (await table.ann.press(card, "Axe")).buttons == ["Goblin 1 · 12/12"]


async def test_a_check_and_the_end_of_a_condition(table):
    await gather(table)
    await table.gm("effect add", name="Dazed", target="Mira")
    card = (await table.gm("fight start")).messages[0]
    panel = await table.ann.choose(await table.ann.press(card, "Check…"), "Against 12")
    table.dice(9)
    assert has(await table.ann.press(panel, "Wits"), "Success", "= 12")
    assert title(await table.ann.choose(card, "Dazed")) == "Dazed ends on Mira"
    assert refused(await table.ann.choose(card, "Dazed"), "already ended")


async def test_a_condition_is_ended_from_the_sheet(table):
    await gather(table)
    await table.gm("effect add", name="Dazed", target="Mira")
    effects = await table.ann.press(await table.ann("sheet"), "Effects")
    assert refused(await table.bob.choose(effects, "Dazed"), "isn't yours")
    assert title(await table.ann.choose(effects, "Dazed")) == "Dazed ends on Mira"


async def test_only_its_player_or_a_gm_can_use_a_control(table):
    card = await miras_turn(table)
    for label in ("Axe", "Other…", "Check…"):
        assert refused(await table.bob.press(card, label), "Mira")
    assert title(await table.gm.press(card, "Axe")) == "Axe: on whom?"


async def test_a_stale_control_says_what_changed(table):
    card = await miras_turn(table)
    panel = await table.ann.press(card, "Axe")
    await table.gm("damage", amount="30", target="Goblin 1")
    assert refused(await table.ann.press(panel, "Goblin 1"), "Goblin 1 is down now")
    await table.ann("weapon remove", name="Axe")
    assert refused(await table.ann.press(panel, "Goblin 2"), "no longer has that weapon")
    await table.gm("fight next")
    assert refused(await table.ann.press(card, "Check…"), "it is Tor's now")
    await table.gm("fight end")
    assert refused(await table.ann.press(card, "Check…"), "no longer in a fight")


async def test_a_repeat_never_goes_to_a_target_that_has_fallen(table):
    await miras_turn(table)
    table.dice(11, 4)
    await table.ann("attack", target="Goblin 2")
    card = await round_after(table)
    await table.gm("damage", amount="30", target="Goblin 2")
    assert refused(await table.ann.press(card, "↻"), "Goblin 2 is down now")


async def test_a_secret_npcs_controls_are_private_and_three_taps(table):
    await gather(table)
    await table.gm("character create", name="Witch", stats="might 2", npc=True)
    await table.gm("ability add", name="Wither", stats="vs armor, 3 damage", character="Witch")
    await table.gm("fight start", target="Mira, Witch")
    card = await table.gm("fight next")
    assert "Wither" not in card.buttons
    assert refused(await table.ann.press(card, "Act…"))
    menu = await table.gm.press(card, "Act…")
    assert menu.private
    table.dice(8)
    hit = await table.gm.press(await table.gm.press(menu, "Wither"), "Mira")
    assert has(hit, "Mira · HP 17/20")
    assert not has(hit, "= 10")


async def test_a_secret_targets_button_gives_only_how_it_looks(table):
    await gather(table)
    await table.gm("character create", name="Witch", stats="hp 33", npc=True)
    await table.gm("character create", name="Lurker", stats="hp 9", hidden=True)
    await table.gm("damage", amount="1", target="Witch")
    card = (await table.gm("fight start", target="Mira, Witch")).messages[0]
    assert (await table.ann.press(card, "Attack")).buttons == ["Witch · hurt"]


async def test_six_targets_are_six_rows_with_the_working_behind_a_button(table):
    await gather(table)
    await table.gm("character create", name="Rat", stats="hp 9", npc=True, count=6)
    table.dice(*(15, 2) * 6)
    reply = await table.ann("attack", target="Rat *")
    assert len(reply.text.splitlines()) == 2 + 2 * 6
    assert reply.text.splitlines()[2:4] == ["Success: Rat 1 takes 2", "▰▰▰▱▱ Rat 1 · hurt"]
    assert not has(reply, "= 16")
    working = await table.bob.press(reply, "Working")
    assert has(working, "= 16", "1d20 + Might 1")
    assert (await table.bob.press(working, "In brief")).text == reply.text


async def test_no_page_breaks_inside_a_target(table):
    await gather(table)
    await table.gm("character create", name="Rat", stats="hp 9", npc=True, count=20)
    table.dice(*(15, 2) * 20)
    page = await table.bob.press(await table.ann("attack", target="Rat *"), "Working")
    told = []
    while True:
        told.append((page.text.count("takes "), page.text.count("· hurt")))
        if "More ▶" not in page.buttons:
            break
        page = await table.bob.press(page, "More")
    assert len(told) > 1
    assert all(starts == ends for starts, ends in told)
    assert sum(starts for starts, _ in told) == 20


async def test_the_card_of_an_attack_leads_to_a_second_one(table):
    panel = await table.ann.press(await miras_turn(table), "Axe")
    table.dice(11, 4)
    hit = await table.ann.press(panel, "Goblin 2")
    table.dice(11, 2)
    assert has(await table.ann.press(await table.ann.press(hit, "Act…"), "↻"), "Goblin 2 · HP 4/12")


async def test_the_tracker_and_the_sheet_are_a_tap_from_a_turn_and_lead_back_to_it(table):
    card = await miras_turn(table)
    order, sheet = await table.ann.press(card, "Order"), await table.bob.press(card, "Sheet")
    assert (order.private, title(order)) == (True, "Round 1 · Mira is acting")
    assert (sheet.private, title(sheet)) == (True, "Mira")
    assert title(await table.ann.press(order, "Act…")) == "What does Mira do?"


async def test_an_ability_takes_all_its_likely_targets_unless_they_have_changed(table):
    card = await miras_turn(table, Blast="vs reflex, 2 damage")
    first, second = await table.ann.press(card, "Blast"), await table.ann.press(card, "Blast")
    table.dice(15, 15)
    assert has(await table.ann.press(first, "Both"), "Goblin 1 · HP 10/12", "Goblin 2 · HP 10/12")
    await table.gm("damage", amount="30", target="Goblin 1")
    stale = await table.ann.press(second, "Both")
    assert refused(stale, "Someone has fallen")
    assert (await table.ann.press(stale, "Pick anew")).buttons == ["Goblin 2 · 10/12"]


async def goblins_turn(table):
    await gather(table)
    await table.gm("fight start", group="kind")
    await table.gm("fight next")
    return await table.gm("fight next")


async def test_npcs_that_share_a_turn_all_attack_in_two_taps(table):
    card = await goblins_turn(table)
    assert refused(await table.ann.press(card, "All attack…"), "isn't yours")
    panel = await table.gm.press(card, "All attack…")
    table.dice(15, 2, 15, 3)
    volley = await table.gm.press(panel, "Both")
    assert has(volley, "Mira takes 2", "HP 18/20", "Tor takes 3", "HP 17/20")
    assert title(await table.gm.press(volley, "Next")) == "Mira's turn · round 2"


async def test_one_of_them_that_has_attacked_is_left_out_of_the_rest(table):
    menu = await table.gm.press(await goblins_turn(table), "Goblin 2")
    table.dice(15, 2)
    hit = await table.gm.press(await table.gm.press(menu, "Attack"), "Tor")
    panel = await table.gm.press(await table.gm.press(hit, "Act…"), "All attack…")
    table.dice(15, 3)
    assert has(await table.gm.press(panel, "Tor"), "Goblin 1 attacks Tor", "HP 15/20")


async def test_the_last_blow_offers_the_end_of_the_fight_to_a_gm(table):
    card = await miras_turn(table, Blast="vs reflex, 30 damage")
    table.dice(15)
    first = await table.ann.press(await table.ann.press(card, "Blast"), "Goblin 1")
    assert "End fight" not in first.buttons
    table.dice(15)
    last = await table.ann.press(await table.ann.press(card, "Blast"), "Goblin 2")
    assert refused(await table.ann.press(last, "End fight"), "Only a GM")
    assert title(await table.gm.press(last, "End fight")) == "The fight is over after 1 round"
    assert refused(await table.gm.press(last, "End fight"), "That fight is over")


async def test_an_old_cards_end_fight_asks_before_it_ends_a_later_one(table):
    order = await table.gm.press(await miras_turn(table), "Order")
    await table.gm("fight end")
    await table.gm("fight start")
    asked = await table.gm.press(order, "End fight")
    assert refused(asked, "an earlier turn", "Mira's now, in round 1")
    assert has(await table.gm.press(asked, "End fight"), "The fight is over")


async def test_a_clock_is_ticked_by_taps_until_it_is_full(table):
    await gather(table)
    await table.gm("counter add", name="Alarm", value=2, max=4, character="party")
    sheet = await table.ann("sheet", character="party")
    assert has(sheet, "●●○○ Alarm 2/4")
    third = await table.ann.press(sheet, "+1")
    assert has(third, "Alarm 3/4 ●●●○")
    assert (await table.gm.press(third, "+1")).buttons == ["Undo"]
    assert refused(await table.gm.press(sheet, "+1"), "full already")
    await table.gm("counter remove", name="Alarm", character="party")
    assert refused(await table.gm.press(sheet, "+1"), "no longer has that counter")
