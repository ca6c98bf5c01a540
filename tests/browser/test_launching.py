import asyncio
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from evaluator.browser.launching import open_chromium
from evaluator.machine import find_chromium
from evaluator.model.limits import Limits
from tests.browser.stage import evaluate
from tests.tools import need

pytestmark = pytest.mark.browser


def network_of(process):
    return Path(f"/proc/{process}/net/dev").stat().st_ino


def test_pages_run_in_chromiums_own_sandbox():
    trial = ["unshare", "--map-user=65534", "true"]
    need(shutil.which("unshare") and not subprocess.run(trial, capture_output=True).returncode, "user namespaces")

    async def networks_of_renderers():
        async with open_chromium(Limits()) as chromium:
            assert chromium.unsandboxed is None
            await chromium.browser.new_page()
            cdp = await chromium.browser.new_browser_cdp_session()
            listed = (await cdp.send("SystemInfo.getProcessInfo"))["processInfo"]
            main = psutil.Process(next(each["id"] for each in listed if each["type"] == "browser"))
            assert "--no-sandbox" not in " ".join(main.cmdline())
            networks = set()
            for child in main.children(recursive=True):
                try:
                    if "--type=renderer" in " ".join(child.cmdline()):
                        networks.add(network_of(child.pid))
                except (OSError, psutil.Error):
                    continue  # That of an earlier page, which has just ended.
            return networks

    networks = asyncio.run(networks_of_renderers())
    assert networks
    assert network_of("self") not in networks


def test_where_the_sandbox_cannot_start_the_run_goes_on_and_says_so(tmp_path, monkeypatch):
    program = tmp_path / "chromium-headless"
    program.write_text(f'#!/bin/sh\ncase "$*" in *--no-sandbox*) exec "{find_chromium()}" "$@";; esac\nexit 1\n')
    program.chmod(0o755)
    monkeypatch.setenv("EVALUATOR_CHROMIUM", str(program))
    result = evaluate(tmp_path, "<h1>Shop</h1>")
    assert result.evidence.views[0].layout
    assert "would not start with it" in result.evidence.browser.unsandboxed
    assert "would not start with it" in (result.folder / "report.html").read_text()
