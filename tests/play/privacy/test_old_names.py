"""Release 0.1.0's sentences, when a character called Dodge is erased."""

import pytest

from bot.play.privacy.old_names import OldNames
from bot.play.reports.lines import Strong, line, plain
from bot.play.reports.report import Report

ERASING = OldNames(["Dodge"], staying=["Tor", "Dodge, the Bold", "Dodger"])
FALLEN = "{} had fallen to −3 HP. Negative HP resets to 0 when a round ends."


@pytest.mark.parametrize(
    ("spans", "left"),
    [
        ((Strong("Dodge"), " · ", "Armor 3 → ", Strong("4")), None),
        ((Strong("Tor"), " · ", "Dodge 3 → ", Strong("4")), "Tor · Dodge 3 → 4"),
        ((Strong("Dodge"), ": Tor may move 1 unit."), "Dodge: Tor may move 1 unit."),
        ((Strong("Dodge"), " ends on Tor, Dodge and Dodger."), "Dodge ends on Tor, someone and Dodger."),
        ((Strong("Aid"), " ends on Dodge, the Bold."), "Aid ends on Dodge, the Bold."),
        ((Strong("Dodge's Endure"), " ends on Tor."), "someone's Endure ends on Tor."),
        (("With Dodge's stats.",), "With someone's stats."),
        (("If Dodge holds, you may move 1 unit.",), "If Dodge holds, you may move 1 unit."),
        ((FALLEN.format("Dodge"),), None),
        ((FALLEN.format("Tor"),), FALLEN.format("Tor")),
        (
            ("Still to defend: Dodge. /fight show brings the buttons back.",),
            "Still to defend: someone. /fight show brings the buttons back.",
        ),
    ],
)
def test_a_name_goes_only_where_it_means_the_character(spans, left):
    redacted = ERASING.redact(Report("Tor's Dodge: 2 successes", (line(*spans),)))
    assert redacted.plain_title == "Tor's Dodge: 2 successes"
    assert [plain(each.spans) for each in redacted.lines] == ([left] if left else [])
