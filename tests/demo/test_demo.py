"""The demo, as a process, played in Chromium."""

import asyncio
import re
import signal
import socket
import sys
from contextlib import asynccontextmanager

import pytest

from bot.demo import _Game, _set_the_table
from rules.loading import library
from tests.harness.preview import CHROMIUM, CHROMIUM_FLAGS
from tests.scenes.games import TWO_LANTERNS
from tests.scenes.session import has


@asynccontextmanager
async def demo(folder, *arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "demo", "--no-browser", *arguments),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env={"TMPDIR": str(folder), "PYTHONPATH": ":".join(sys.path)},
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def address(process):
    said = (await asyncio.wait_for(process.stdout.readline(), 90)).decode()
    found = re.search(r"http://127\.0\.0\.1:\d+/\S*", said)
    assert found, said
    return found[0]


@pytest.mark.parametrize("game", [(), ["Stormchaser"]])
async def test_it_starts_on_loopback_and_keeps_nothing(tmp_path, game):
    async with demo(tmp_path, *game) as process:
        await address(process)
        assert list(tmp_path.glob("*/demo.db"))
        process.send_signal(signal.SIGTERM)
        output, _ = await process.communicate()
    assert (process.returncode, b"Traceback" in output) == (0, False)
    assert not list(tmp_path.iterdir())


async def test_it_plays_a_file_with_next_to_nothing_in_it(table):
    people = [table.ann.actor, table.bob.actor, table.gm.actor]
    game = _Game(library.check(TWO_LANTERNS).declared, TWO_LANTERNS)
    await _set_the_table(table.env, table.channel, people, game)
    assert has(await table.bob("party"), "Mira", "Tor", "Goblin")
    table.dice(7, 3)
    assert has(await table.ann("check", roll="grace"), "Success: Mira's Grace")


async def test_an_unknown_game_and_a_busy_port_are_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for arguments, advice in (
            (["chess"], "stormchaser"),
            (["--port", str(busy.getsockname()[1])], "--port"),
        ):
            async with demo(tmp_path, *arguments) as process:
                output = (await process.communicate())[0].decode()
            assert (process.returncode, advice in output, "Traceback" in output) == (1, True, False)


async def settled(page):
    await page.wait_for_function("() => window.simcordPreview?.ready")


async def become(page, name):
    await page.select_option("#viewer-picker", label=name)
    await settled(page)


async def command(page, name, **options):
    await page.locator("#channel-composer-input").press_sequentially(f"/{name}")
    await page.locator("#command-picker-listbox [role=option]").first.click()
    for option, value in options.items():
        field = page.get_by_label(f"{option}, required")
        await field.press_sequentially(value)
        await page.locator("#command-suggestion-listbox [role=option]", has_text=value).first.click()
    await page.keyboard.press("Escape")
    await page.locator("#send-message").click()


@pytest.mark.skipif(not CHROMIUM, reason="Needs chromium on PATH.")
async def test_type_attack_react_and_undo_in_the_browser(tmp_path):
    api = pytest.importorskip("playwright.async_api")
    api.expect.set_options(timeout=30_000)
    async with demo(tmp_path, "d6pool") as process, api.async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page = await browser.new_page(viewport={"width": 1100, "height": 900})
        await page.goto(await address(process))
        await settled(page)
        messages = page.locator("#channel-message-list")
        await api.expect(messages).to_contain_text("Three things to try")

        await command(page, "sheet")
        await api.expect(messages).to_contain_text(re.compile(r"HP\s13/13"))  # Vitality 27, halved.

        await become(page, "GM")
        await command(page, "attack", target="Mira")
        await api.expect(messages).to_contain_text("how do you defend")

        await become(page, "Player 1")
        await messages.get_by_role("button", name="Dodge 5").click()
        await api.expect(messages).not_to_contain_text("how do you defend")
        await api.expect(messages).to_contain_text(re.compile(r"\d success"))

        await become(page, "GM")
        await messages.get_by_role("button", name="Undo").last.click()
        await api.expect(messages).to_contain_text("Undone")
        await api.expect(messages).to_contain_text("how do you defend")
        await browser.close()
