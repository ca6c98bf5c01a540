"""Runs a builder's steps through the cache.

The steps of one part and phase are a layer, whose key holds the id of the layer below it. Once a layer is not kept,
none above it is.
"""

import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from evaluator import __version__
from evaluator.app.building import Builder, Outcome, Report
from evaluator.app.caches.changes import Mark, mark
from evaluator.app.caches.manifests import Manifests, find_manifests
from evaluator.app.caches.store import VERSION, Entry, Store
from evaluator.app.caches.veil import Veil, digests
from evaluator.app.jobs import Jobs
from evaluator.app.plan import Part, Step
from evaluator.errors import MachineError
from evaluator.model.app import PHASE_NAMES, BuildPhase
from evaluator.progress import Progress
from evaluator.sandbox.folder import private_folder

_NO_MATTER_OF_FILES = re.compile(r"\b(?:E404|ETARGET|EJSONPARSE|ERR_PNPM_FETCH_404|ERR_PNPM_NO_MATCHING_VERSION)\b")


class Layers:
    def __init__(self, builder: Builder, jobs: Jobs, progress: Progress) -> None:
        """Must come before anything of the app runs. Raises OSError if its files cannot be read."""
        sandbox = jobs.sandbox
        self._builder, self._jobs, self._progress = builder, jobs, progress
        self._roots = {"app": sandbox.workspace, "home": sandbox.home}
        self._store = Store(self._roots)
        self._source = digests(sandbox.workspace)
        self._below: str | None = _key(
            VERSION, __version__, sandbox.fingerprint, builder.seconds, digests(sandbox.home)
        )
        self._marks: dict[str, Mark] | None = None
        """How things stood on top of the last layer, while there are changes that no layer holds yet."""
        self._connections: Callable[[], int] | None = None

    def install_ahead(self, parts: Sequence[Part]) -> list[Part]:
        """Does the installs that need only manifests, with the source out of sight and no service running.

        The parts that it returns have their own install scripts as further steps, for `run`.
        """
        files = {path for path, digest in self._source.items() if digest != "folder"}
        planned = [(part, find_manifests(self._jobs.copy, part, files)) for part in parts if part.install]
        sealed = [(part, found) for part, found in planned if found and self._are_files(found)]
        done: dict[str, Part] = {}
        if not sealed:
            return list(parts)
        with private_folder() as aside:
            try:
                veil = Veil(self._jobs.sandbox.workspace, aside)
                for part, found in sealed:
                    if not self._install_sealed(part, found, veil):
                        break
                    done[part.name] = replace(part, install=(*part.install, *found.later))
                veil.lift()
            except OSError as error:
                raise MachineError(
                    f"The app's files could not be moved: {error}. Run again with --no-cache."
                ) from error
        return [done.get(part.name, part) for part in parts]

    def beside(self, services: object, connections: Callable[[], int]) -> None:
        """From now on services run, of which this is the description."""
        self._below = self._below and _key(self._below, repr(services))
        self._connections = connections

    def run(self, part: Part, phase: BuildPhase) -> Outcome:
        steps = self._builder.pending(part, phase)
        if steps and self._below:
            key = self._key_of(part, phase, steps, self._source)
            if self._connections and phase in ("migrate", "seed"):
                # Their work is in the services, which start empty. Each run does it, so what follows may be kept.
                self._below = key
            elif entry := self._store.restore(key):
                self._replay(part, phase, steps, entry)
            else:
                self._builder.accept(steps, self._carry_out(key, part, phase, steps))
        return self._builder.run(part, phase)

    def _are_files(self, found: Manifests) -> bool:
        return all(self._source.get(path, "").startswith("file") for path in (*found.files, *found.rewritten))

    def _install_sealed(self, part: Part, found: Manifests, veil: Veil) -> bool:
        """False if it must be left to `run`, or has failed."""
        steps = self._builder.pending(part, "install")
        if not steps or not self._below:
            return self._below is not None
        part = replace(part, placeholders={})
        veil.show(found.files, [step.folder for step in steps], found.rewritten)
        key = self._key_of(
            part, "install", steps, {path: found.rewritten.get(path, self._source[path]) for path in found.files}
        )
        if entry := self._store.restore(key):
            if entry.payload:
                self._replay(part, "install", steps, entry)
            return bool(entry.payload)
        below = self._below
        report = self._carry_out(key, part, "install", steps)
        if report.outcome == "done" or not _may_lack_files(report):
            self._builder.accept(steps, report)
            return report.outcome == "done"
        # An empty entry spares later runs this attempt.
        self._save(key, "install", {}, None)
        self._below = below
        return False

    def _key_of(self, part: Part, phase: BuildPhase, steps: Sequence[Step], files: dict[str, str]) -> str:
        # A page that was rendered at build time may hold the date, which the browser would then contradict.
        day = None if phase == "install" else time.strftime("%F", time.gmtime())
        return _key(self._below, phase, day, list(map(asdict, steps)), part.shell, self._jobs.env(part, phase), files)

    def _replay(self, part: Part, phase: BuildPhase, steps: Sequence[Step], entry: Entry) -> None:
        report = Report.model_validate(entry.payload["report"])
        log = self._jobs.note(part, phase, f"[From the cache. An earlier run printed this.]\n{entry.payload['log']}")
        for record in report.steps:
            record.process, record.log, record.cached = part.name, f"logs/{log.name}", True
        self._progress(f"Took the {PHASE_NAMES[phase]}{_of(part)} from the cache")
        self._builder.accept(steps, report)
        self._below, self._marks = entry.id, None

    def _carry_out(self, key: str, part: Part, phase: BuildPhase, steps: Sequence[Step]) -> Report:
        sandbox, log = self._jobs.sandbox, self._jobs.log(part, phase)

        def outside() -> tuple[int, int]:
            """A result that depends on a service's data, or on a host that was down, would not come again."""
            return self._connections() if self._connections else 0, len(sandbox.unreachable_hosts())

        try:
            self._marks = self._marks or {name: mark(root) for name, root in self._roots.items()}
        except OSError:
            self._marks = None
        before, offset, self._below = outside(), log.stat().st_size if log.exists() else 0, None
        report = self._builder.carry_out(part, phase, steps)
        if report.outcome == "done" and self._marks and outside() == before:
            payload = {
                "report": report.model_dump(mode="json"),
                "log": log.read_bytes()[offset:].decode(errors="replace"),
            }
            report.notes += self._save(key, phase, self._marks, payload)
            self._marks = None
        return report

    def _save(self, key: str, phase: BuildPhase, marks: dict[str, Mark], payload: object) -> list[str]:
        """A note, if it could not be done."""
        try:
            self._below = self._store.save(key, marks, payload).id
        except OSError as error:
            return [f"The {PHASE_NAMES[phase]} was not cached: {(error.strerror or str(error)).rstrip('.')}."]
        return []


def _may_lack_files(report: Report) -> bool:
    failed = [step for step in report.steps if step.exit_status != 0]
    return not any(
        step.exceeded or step.exit_status is None or _NO_MATTER_OF_FILES.search(step.excerpt) for step in failed
    )


def _of(part: Part) -> str:
    return "" if part.name == "app" else f" of {part.name}"


def _key(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
