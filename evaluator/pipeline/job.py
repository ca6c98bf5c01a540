"""What the gatherers of one run share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from evaluator.pipeline.settings import Settings
from evaluator.progress import Progress
from evaluator.run_folder import RunFolder


@dataclass(frozen=True)
class Job:
    settings: Settings
    folder: RunFolder
    progress: Progress
    notes: list[str] = field(default_factory=list)
    timings: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        """A phase may come again. One inside another is not counted for the outer too, so the times add up."""
        start, before = time.monotonic(), sum(self.timings.values())
        self.timings.setdefault(phase, 0)
        yield
        inner = sum(self.timings.values()) - before
        self.timings[phase] = round(self.timings[phase] + max(0, time.monotonic() - start - inner), 2)
