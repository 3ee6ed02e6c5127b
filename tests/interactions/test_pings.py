"""A phone's notification shows a message's content, and nothing of a container."""

from bot.cards.card import card
from bot.play.reports.lines import line
from bot.play.reports.report import Report
from tests.harness.reply import body_of
from tests.scenes.fights import ADEPT, begin, pool


def notifications(table, reply):
    """The content of each message that pings Ann."""
    bodies = [body_of(table.env, message) for message in reply.messages]
    return [body["content"] for body in bodies if table.ann.id in body["ping_user_ids"]]


async def test_a_turn_is_one_message_that_pings_with_its_words(table):
    await begin(table, "d6pool", ADEPT, Orc="str 10")
    table.any_dice()
    await table.gm("fight start", target="Mira")
    turn = await table.ann("fight next")
    assert (len(turn.messages), {"Next", "Undo"} <= set(turn.buttons)) == (1, True)
    (notification,) = notifications(table, turn)
    assert notification.startswith(f"## Mira's turn · round 2\n{table.ann.mention}")
    assert "round 3" in (await table.ann.press(turn, "Next")).text


async def test_a_prompt_pings_with_its_words_and_becomes_the_result_s_card(table):
    await begin(table, "d6pool", ADEPT, Orc="str 10")
    asked = await table.gm("attack", target="Mira", character="Orc")
    (words,) = notifications(table, asked)
    assert words.startswith("## Mira, how do you defend?")
    assert len(asked.messages) == 1
    table.dice(*pool(0, 2), *pool(1, 5))
    await table.ann.press(asked, "Dodge")
    assert not body_of(table.env, asked.messages[0])["content"]
    assert "Orc attacks Mira" in table.read(asked)


def test_a_card_too_long_for_content_is_followed_by_its_ping():
    long = card(Report("Mira's turn", (line("a" * 900),) * 3, ping=7))
    assert long.to_send().keys().isdisjoint({"content", "allowed_mentions"})
    ping = long.separate_ping.to_send()
    assert ping["content"] == "## Mira's turn\n<@7>"
    assert ping["allowed_mentions"].to_dict()["users"] == [7]
