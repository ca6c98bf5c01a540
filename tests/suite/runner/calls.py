"""What the tests give a keeper to run."""

import asyncio
import os
import signal
import subprocess

from evaluator.browser.launching import open_chromium
from evaluator.model.limits import Limits
from evaluator.sandbox.folder import private_folder


def leave_a_daemon(progress):
    """It is an orphan in a session of its own."""
    script = "setsid sleep 600 >/dev/null & echo $!"
    progress(subprocess.run(["sh", "-c", script], stdout=subprocess.PIPE, text=True).stdout.strip())
    return "done"


def hang(progress):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    leave_a_daemon(progress)
    while True:
        signal.pause()


def die_with_a_folder(progress):
    with private_folder() as folder:
        progress(str(folder))
        os.kill(os.getpid(), signal.SIGKILL)


def die(progress):
    leave_a_daemon(progress)
    os.kill(os.getpid(), signal.SIGKILL)


def fail(progress):
    leave_a_daemon(progress)
    raise KeyError("price")


def hang_with_a_browser(progress):
    """It ends with no chance to close the browser, as a call does that outlasts its grace."""

    async def hold():
        async with open_chromium(Limits()):
            progress("open")
            await asyncio.Event().wait()

    asyncio.run(hold())
