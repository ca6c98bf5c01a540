"""Runs a command and measures its whole process tree."""

import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median

import psutil

SAMPLE_SECONDS = 0.5
KINDS = {
    "--type=renderer": "Chromium's renderers",
    "--type=gpu-process": "Chromium's compositor",
    "chrom": "Chromium's main and network processes",
    "playwright": "Playwright's driver",
}


@dataclass
class Measure:
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0
    """The peak of the summed proportional set sizes, in which shared pages count once."""
    processor: Counter[str] = field(default_factory=Counter)
    """Seconds by the kind of process. Each process's last half second is missed."""
    output: str = ""

    @property
    def median(self) -> float:
        return median(self.seconds)

    def __str__(self) -> str:
        spread = f" ({min(self.seconds):.2f} to {max(self.seconds):.2f})" if len(self.seconds) > 1 else ""
        return f"{self.median:.2f} s{spread}, n={len(self.seconds)}"

    def run(self, *commands: list[str], env: dict[str, str], statuses: tuple[int, ...] = (0,)) -> None:
        """Times the commands as one. Sampling takes time itself, so only the first run is sampled."""
        start = time.monotonic()
        for command in commands:
            with psutil.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
                ended = threading.Event()
                sampler = threading.Thread(target=self._sample, args=(process, ended))
                if not self.seconds:
                    sampler.start()
                self.output, errors = process.communicate()
                ended.set()
            if process.returncode not in statuses:
                raise SystemExit(f"{' '.join(command)} ended with {process.returncode}:\n{errors[-2000:]}")
            if sampler.ident:
                sampler.join()
        self.seconds.append(time.monotonic() - start)

    def _sample(self, root: psutil.Process, ended: threading.Event) -> None:
        used: dict[int, tuple[str, float]] = {}
        while not ended.wait(SAMPLE_SECONDS):
            total = 0
            with suppress(psutil.Error):
                for process in (root, *root.children(recursive=True)):
                    with suppress(psutil.Error):
                        memory = process.memory_full_info()
                        total += getattr(memory, "pss", memory.uss)
                        if words := " ".join(process.cmdline()):  # One that is ending has none.
                            kind = "the command itself" if process.pid == root.pid else _kind_of(words)
                            used[process.pid] = (kind, sum(process.cpu_times()[:2]))
            self.megabytes = max(self.megabytes, total / 1e6)
        for kind, seconds in used.values():
            self.processor[kind] += seconds


def _kind_of(command: str) -> str:
    return next((kind for sign, kind in KINDS.items() if sign in command), "other")
