"""A plain Playwright and axe script, as people write in our place, and the floor, which only takes a shot.

python peers.py script|floor CHROMIUM OUT URL...
"""

import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

SIZES = ((375, 812), (768, 1024), (1440, 900))
NO_OUTSIDE = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
)
"""With these, Chromium looks up no name and reaches the loopback alone."""


def floor(page: Page, url: str, shot: Path) -> None:
    page.goto(url)
    page.screenshot(path=shot, full_page=True)


def script(page: Page, url: str, shot: Path) -> None:
    from axe_playwright_python.sync_playwright import Axe

    errors: list[object] = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.goto(url, wait_until="networkidle")
    violations = Axe().run(page).violations_count
    page.screenshot(path=shot, full_page=True)
    print(f"{url}: {violations} violations, {len(errors)} errors")


def main(peer: str, chromium: str, out: str, *urls: str) -> None:
    visit = {"script": script, "floor": floor}[peer]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=NO_OUTSIDE)
        for number, url in enumerate(urls):
            for width, height in SIZES:
                with browser.new_context(viewport={"width": width, "height": height}) as context:
                    visit(context.new_page(), url, Path(out, f"{number}-{width}.png"))
        browser.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
