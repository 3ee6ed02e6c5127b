"""The limit on one command's work."""

import pytest

from rules import effort
from rules.loading import library


def test_a_grant_extends_a_limit_and_the_work_counts_against_the_one_around_it():
    def work(allowed):
        with effort.limited(allowed), effort.limited(10):
            effort.grant(50)
            effort.spend(60)

    work(60)
    with pytest.raises(effort.TooMuchWork):
        work(59)


def test_odds_that_run_out_leave_the_command_its_own_allowance():
    with effort.limited(10, for_odds=5):
        with pytest.raises(effort.TooMuchWork), effort.on_odds():
            effort.spend(6)
        effort.spend(10)


def test_a_sheet_does_not_remember_a_refusal_as_a_fault():
    sheet = library.build('name = "X"\nstats = { a = "1 + 1", b = "a + 1" }').derive()
    with pytest.raises(effort.TooMuchWork), effort.limited(70):
        sheet.get("b")
    assert sheet["b"] == 3
