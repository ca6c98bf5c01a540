"""Accepts the screenshots of a run as baselines: all that were asked for, or none."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evaluator.baselines.comparing import Comparer, why_incomparable
from evaluator.baselines.images import encode_baseline, is_baseline
from evaluator.baselines.staleness import was_looked_for
from evaluator.baselines.store import (
    Baseline,
    Baselines,
    as_baseline,
    commit,
    image_name,
    read_baselines,
    read_between_approvals,
    writing,
)
from evaluator.errors import InputError
from evaluator.model.baseline import Capture, Manifest, Subject
from evaluator.model.config import Matching
from evaluator.model.evidence import BrowserEvidence, Evidence
from evaluator.model.run import RunRecord
from evaluator.model.setting import fits_stars
from evaluator.run_folder import EVIDENCE, RUN, read_record

_EXAMPLES = 6


@dataclass
class Approval:
    added: list[Subject] = field(default_factory=list)
    replaced: list[Subject] = field(default_factory=list)
    unchanged: list[Subject] = field(default_factory=list)
    """Their files are left as they are, so that version control shows only what has changed."""
    pruned: list[Subject] = field(default_factory=list)
    stale: list[Subject] = field(default_factory=list)
    """What pruning would have deleted."""
    unvisited: list[Subject] = field(default_factory=list)
    """What the run did not look for, and what pruning therefore spares."""


@dataclass(frozen=True)
class _Choice:
    patterns: Sequence[str]
    widths: Sequence[int]

    def takes(self, subject: Subject) -> bool:
        is_named = not self.patterns or any(_is_called(subject, pattern) for pattern in self.patterns)
        return is_named and (not self.widths or subject.viewport in self.widths)

    def check(self, known: list[Subject]) -> None:
        """A mistyped name must not pass for an approval."""
        for pattern in self.patterns:
            if not any(_is_called(subject, pattern) for subject in known):
                names = list(dict.fromkeys(subject.name or subject.route for subject in known))
                listed = ", ".join(names[:_EXAMPLES]) + " and more" * (len(names) > _EXAMPLES)
                raise InputError(f"--only {pattern} matches no screenshot of the run. It has {listed}.")
        for width in self.widths:
            if not any(subject.viewport == width and self.takes(subject) for subject in known):
                raise InputError(f"--width {width} matches no screenshot of those that are chosen.")


def _is_called(subject: Subject, pattern: str) -> bool:
    names = [subject.id, *([subject.name, subject.journey] if subject.name else [subject.route])]
    return any(name and fits_stars(name, pattern) for name in names)


def approve(
    run_folder: Path,
    folder: Path,
    *,
    only: Sequence[str] = (),
    widths: Sequence[int] = (),
    prune: bool = False,
    dry_run: bool = False,
) -> Approval:
    """Raises InputError, with nothing written, for a damaged run or baseline and for a name that matches nothing."""
    seen = read_record(run_folder / EVIDENCE, Evidence).browser
    if not seen or not seen.captures:
        raise InputError(f"{run_folder} holds no screenshots to approve: no page of an app was inspected in that run.")
    matching = read_record(run_folder / RUN, RunRecord).policy.screenshots
    plan = _Plan(seen, run_folder, folder, matching, _Choice(only, widths), prune)
    # Whatever can be refused is refused before the folder is made.
    before = read_between_approvals(folder)
    plan.choice.check([*seen.captures, *(one.entry for one in before.by_id.values() if prune)])
    if dry_run:
        return plan.make(before)[0]
    with writing(folder):
        approval, kept = plan.make(read_baselines(folder))
        fresh = [kept[subject.id] for subject in [*approval.added, *approval.replaced]]
        images = {image_name(one.entry, run_folder / EVIDENCE): encode_baseline(one.read()) for one in fresh}
        if images or approval.pruned:
            commit(folder, Manifest(baselines=[kept[key].entry for key in sorted(kept)]), images)
    return approval


@dataclass(frozen=True)
class _Plan:
    seen: BrowserEvidence
    run_folder: Path
    folder: Path
    matching: Matching
    choice: _Choice
    prune: bool

    def make(self, baselines: Baselines) -> tuple[Approval, dict[str, Baseline]]:
        """What is to be done, and the baselines that there will then be."""
        comparer = Comparer(baselines, self.matching, self.run_folder)
        approval, kept = Approval(), dict(comparer.baselines.by_id)
        captures = {capture.id: capture for capture in self.seen.captures}
        for capture in filter(self.choice.takes, (captures[key] for key in sorted(captures))):
            old = kept.get(capture.id)
            if old and not why_incomparable(old.entry, capture) and not comparer.differs(capture):
                approval.unchanged.append(capture)
                continue
            (approval.replaced if old else approval.added).append(capture)
            kept[capture.id] = as_baseline(capture, self.run_folder)
            if not old:
                self._spare_strangers(capture)
        for entry in [one.entry for key, one in kept.items() if key not in captures and self.choice.takes(one.entry)]:
            if not was_looked_for(entry, self.seen):
                approval.unvisited.append(entry)
            elif self.prune:
                approval.pruned.append(kept.pop(entry.id).entry)
            else:
                approval.stale.append(entry)
        return approval, kept

    def _spare_strangers(self, capture: Capture) -> None:
        path = self.folder / image_name(capture, self.run_folder / EVIDENCE)
        if os.path.lexists(path) and not is_baseline(path):
            raise InputError(f"{path} is in the way: it is no baseline of the evaluator's. Move it, or delete it.")
