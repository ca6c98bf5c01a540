import os

import pytest
from playwright.sync_api import sync_playwright

from evaluator.errors import MachineError
from evaluator.machine import chromium, find_chromium, pinned_fonts


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


def test_the_order_of_search(tmp_path, monkeypatch):
    monkeypatch.delenv("EVALUATOR_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(chromium, "_OFF_PATH", ())
    program(tmp_path / "chromium_headless_shell-2000/chrome-linux/headless_shell")  # An unfinished download.
    with pytest.raises(MachineError, match="evaluator setup"):
        find_chromium()
    for folder in ("chromium-1000", "chromium_headless_shell-999", "chromium_headless_shell-1000"):
        program(tmp_path / folder / "INSTALLATION_COMPLETE")
    for better in (
        "chromium-1000/chrome-linux64/chrome",
        "chromium",
        "chromium_headless_shell-999/chrome-linux/headless_shell",
        "chromium_headless_shell-1000/chrome-headless-shell-linux64/chrome-headless-shell",
        "chromium-headless-shell",
    ):
        assert program(tmp_path / better) == find_chromium()
    monkeypatch.setenv("EVALUATOR_CHROMIUM", str(program(tmp_path / "own")))
    assert find_chromium() == tmp_path / "own"


def test_a_wrong_setting_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALUATOR_CHROMIUM", str(tmp_path))
    with pytest.raises(MachineError, match=r"EVALUATOR_CHROMIUM is .* not a program"):
        find_chromium()


@pytest.mark.browser
def test_chromium_draws_with_the_pinned_fonts(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALUATOR_CACHE", str(tmp_path / "a & b"))
    sans = ("sans-serif", "system-ui", "ui-sans-serif", "-apple-system", "Arial", "'Segoe UI'", "Inter, serif")
    expected = {(family, "Text 1"): "Liberation Sans" for family in sans} | {
        ("serif", "Text"): "Liberation Serif",
        ("monospace", "Text"): "Liberation Mono",
        ("Unknown, monospace", "Text"): "Liberation Mono",
        ("'DejaVu Sans', serif", "Text"): "Liberation Serif",
        ("sans-serif", "😀"): "Noto Color Emoji",
    }
    drawn = {}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=find_chromium(), env=os.environ | pinned_fonts().env
        ).new_page()
        page.set_content("".join(f'<p style="font-family: {family}">{text}</p>' for family, text in expected))
        page.screenshot()
        session = page.context.new_cdp_session(page)
        root = session.send("DOM.getDocument")["root"]["nodeId"]
        session.send("CSS.enable")
        nodes = session.send("DOM.querySelectorAll", {"nodeId": root, "selector": "p"})["nodeIds"]
        for case, node in zip(expected, nodes, strict=True):
            (font,) = session.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
            drawn[case] = font["familyName"]
    assert drawn == expected


@pytest.mark.browser
@pytest.mark.parametrize(("chosen", "used"), [("own", "own"), ("file/own", "usual/holistic-evaluator")])
def test_the_font_rules_are_kept_in_the_chosen_cache_if_it_can_be_written(tmp_path, monkeypatch, chosen, used):
    (tmp_path / "file").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "usual"))
    monkeypatch.setenv("EVALUATOR_CACHE", chosen)
    rules = pinned_fonts().env["FONTCONFIG_FILE"]
    assert [str(file) for file in (tmp_path / used / "fonts").iterdir()] == [rules]
