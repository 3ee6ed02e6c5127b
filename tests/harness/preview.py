"""Pictures of a channel, from simcord's preview in Chromium."""

import shutil
from pathlib import Path

from simcord import ChannelHandle

from tests.harness.person import Person
from tests.harness.table import Table

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
#: With these, Chromium talks only to the page that it is sent to.
CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)

_TRIM = """(list, last) => {
    for (const tool of document.querySelectorAll("[data-workbench]")) tool.style.display = "none";
    if (last) for (const message of [...list.children].slice(0, -last)) message.style.display = "none";
    return list.scrollHeight;
}"""
_READY = "() => window.simcordPreview?.ready"


async def screenshot(
    table: Table,
    path: Path | str,
    *,
    viewer: Person | None = None,
    width: int = 390,
    channel: ChannelHandle | None = None,
    last: int | None = None,
) -> None:
    """Save a PNG of the messages that `viewer` (by default the GM) can see, or of the `last` few."""
    from playwright.async_api import async_playwright  # Only the `dev` extra has it.

    assert CHROMIUM, "Screenshots need chromium on PATH."
    viewer = viewer or table.gm
    preview = table.env.preview(channel or viewer.channel, viewers=[viewer.actor], layout="channel")
    async with preview, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page = await browser.new_page(viewport={"width": width, "height": 800}, device_scale_factor=2)
        await page.goto(preview.url)
        await page.wait_for_function(_READY)
        messages = page.locator("#channel-message-list")
        height = await messages.evaluate(_TRIM, last)
        # Tall enough that nothing scrolls under the header or the composer.
        await page.set_viewport_size({"width": width, "height": height + 400})
        await page.wait_for_function(_READY)
        await messages.screenshot(path=path)
        await browser.close()
