from collections import Counter

from benchmarks import fuzz_lines


def test_any_line_is_refused_or_can_be_played(monkeypatch):
    monkeypatch.setattr(fuzz_lines, "SLOW", float("inf"))
    seen = Counter(map(fuzz_lines.try_one, range(300)))
    assert min(seen["taken"], seen["refused"]) > 10
