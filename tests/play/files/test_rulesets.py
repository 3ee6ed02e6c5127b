"""A ruleset, as editors save it, through `tableside check`."""

import pytest

from bot.cli import main

RULESET = 'extends = "rise"\nname = "Zoë’s Marsh"\n\n[stats]\ngrit = "level - 1"\n'
SAVED = {
    "Notepad": RULESET.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": RULESET.encode("utf-16"),
    "Windows-1252": RULESET.encode("cp1252"),
    "code fence": f"```toml\n{RULESET}```".encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_gives_the_same_game(how, tmp_path, capsys):
    printed = []
    for name, data in (("plain.toml", RULESET.encode()), ("saved.toml", SAVED[how])):
        (tmp_path / name).write_bytes(data)
        assert main(["check", str(tmp_path / name)]) == 0
        printed.append(capsys.readouterr().out)
    plain, saved = printed
    assert plain.startswith("Zoë’s Marsh: 58 inputs")
    assert saved == plain
