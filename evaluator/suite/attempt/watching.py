"""Follows an agent's log while it runs, and tells when it goes round in circles."""

import os
import stat
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from evaluator.checks.log import label
from evaluator.checks.recovery.no_progress_loop import failing_loops
from evaluator.errors import InputError
from evaluator.model.finding import Remark
from evaluator.model.trace import Trace
from evaluator.traces import read_trace

LARGEST_LOG_MEGABYTES = 256
LONGEST_CYCLE = 4
PATIENCE_WITHOUT_FAILURE = 3
"""A call that succeeds may be repeated so many times more often, as when a test is tried for flakiness."""
_SHARE_OF_TIME = 0.1


def read_inside(folder: Path, path: Path) -> bytes:
    """A regular file below a folder that the agent controls. No symlink is followed, even one made meanwhile."""
    with suppress(OSError), ExitStack() as opened:
        descriptor = os.open(folder, os.O_RDONLY)
        for name in path.relative_to(folder).parts:
            opened.callback(os.close, descriptor)
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
        opened.callback(os.close, descriptor)
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            with open(descriptor, "rb", closefd=False) as file:
                return file.read(LARGEST_LOG_MEGABYTES << 20)
    return b""


class Watch:
    def __init__(self, output: Path, home: Path, pattern: str | None, mask: Callable[[bytes], bytes]) -> None:
        self._output, self._home, self._pattern, self._mask = output, home, pattern, mask
        self._seen: object = None
        self._next_look = 0.0
        self._replies: defaultdict[tuple[int, str], set[int | None]] = defaultdict(set)
        self.unread = ""
        """Why there is no trace."""

    def trace(self) -> Trace | None:
        """Of the log in the home folder, or else of the output."""
        copy = self._output.with_name("log")
        for folder, file in self._sources():
            copy.write_bytes(self._mask(read_inside(folder, file)))
            try:
                return read_trace(copy)
            except InputError as error:
                self.unread = str(error).replace(str(copy), "It")
        return None

    def loop(self, max_repeats: int) -> Remark | None:
        start = time.monotonic()
        if start < self._next_look:
            return None
        with suppress(OSError):
            if (state := [(file, file.lstat().st_size) for _, file in self._sources()]) != self._seen:
                self._seen, trace = state, self.trace()
                self._next_look = start + (time.monotonic() - start) / _SHARE_OF_TIME
                return (find_loop(trace, max_repeats) or self._same_reply(trace, max_repeats)) if trace else None
        return None

    def _same_reply(self, trace: Trace, max_repeats: int) -> Remark | None:
        """A trace keeps only the last reply. That it came again shows in the tokens, which grow with no new call."""
        if not trace.final_message or (trace.calls and trace.calls[-1].output is None):
            return None
        counts = self._replies[len(trace.calls), trace.final_message]
        counts.add(trace.output_tokens)
        if len(counts) <= max_repeats:
            return None
        text = f"The agent was stopped: it gave the same reply more than {max_repeats} times, and did nothing else"
        return Remark(text=text, step=len(trace.calls) or None)

    def _sources(self) -> list[tuple[Path, Path]]:
        """Of several logs the largest is the session's own, and not a subagent's."""
        logs = []
        with suppress(OSError, ValueError):
            logs = sorted(self._home.glob(self._pattern), key=lambda log: log.lstat().st_size) if self._pattern else []
        return [*((self._home, log) for log in logs[-1:]), (self._output.parent, self._output)]


def find_loop(trace: Trace, max_repeats: int) -> Remark | None:
    """One that is still going on. An agent that found its own way out is left to work."""
    calls = trace.calls
    now, before = (_failures(trace, len(calls) - back) for back in (0, LONGEST_CYCLE))
    for identity, (tries, message) in now.items():
        if tries >= max_repeats and tries > before.get(identity, (0, ""))[0]:
            return Remark(text=f"The agent was stopped: {message}", step=len(calls))
    rounds = max_repeats * PATIENCE_WITHOUT_FAILURE
    for length in range(1, LONGEST_CYCLE + 1):
        last = calls[-length * rounds - 1 : -1]  # The newest call may still lack its result.
        keys = [(call.fingerprint, call.output) for call in last]
        if len(last) == length * rounds and keys[length:] == keys[:-length] and not any(call.waits for call in last):
            text = f"The agent was stopped: it repeated {label(last[-1])} {rounds} times with the same result"
            return Remark(text=text, step=len(calls))
    return None


def _failures(trace: Trace, steps: int) -> dict[tuple[str, int | None], tuple[float, str]]:
    part = trace.model_copy(update={"calls": trace.calls[: max(steps, 0)]})
    return {(one.identity, one.step): (one.extent, one.message) for one in failing_loops(part)}
