"""The two jobs that gather evidence, from a request to its scorecard and reports.

Both raise InputError or MachineError where there can be no verdict. Whatever can be refused is refused before anything
is built or written.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from evaluator import __version__
from evaluator.errors import MachineError
from evaluator.masking import mask
from evaluator.model.evidence import Evidence
from evaluator.model.run import RunRecord
from evaluator.pipeline.base_commit import BaseCommit, open_base
from evaluator.pipeline.concealing import Masker
from evaluator.pipeline.job import Job
from evaluator.pipeline.publishing import Run, publish
from evaluator.pipeline.request import Request
from evaluator.pipeline.rubric import rules_hash
from evaluator.pipeline.settings import Settings, settle_settings, with_flags
from evaluator.pipeline.work import read_work
from evaluator.progress import Progress, silent
from evaluator.run_folder import EVIDENCE, RUN, RunFolder, write_record


def grade(request: Request, progress: Progress = silent) -> Run:
    """The agent's work alone."""
    with _base_of(request, request.folder) as base:
        settings = settle_settings(request, request.folder, base, has_app=False)
        return _carry_out(request, settings, progress, read_work(request, request.folder).gather)


def run(request: Request, progress: Progress = silent) -> Run:
    """The app, and with a base or a trace the agent's work too. The repository of a URL is the working directory."""
    from evaluator.pipeline.browsing import plan_browsing  # Playwright is slow to import, and `grade` needs none.

    target = request.locate()
    folder = target if isinstance(target, Path) else None
    with _base_of(request, folder or Path()) as base:
        settings = settle_settings(request, folder, base)
        work = read_work(request, folder or Path())
        is_unchanged = work.change is not None and not work.change.files
        browsing = plan_browsing(replace(request, compare=False) if is_unchanged else request, settings, base)

        def gather(job: Job) -> Evidence:
            graded, seen = work.gather(job), browsing.gather(job, work.change)
            return seen.model_copy(update={name: part for name, part in graded if part is not None})

        return _carry_out(request, settings, progress, gather)


def _base_of(request: Request, repo: Path) -> AbstractContextManager[BaseCommit | None]:
    return open_base(repo, request.base) if request.base else nullcontext()


def _carry_out(request: Request, settings: Settings, progress: Progress, gather: Callable[[Job], Evidence]) -> Run:
    rules_hash()  # This loads the rules of plugins, so that a broken one is refused before anything is built.
    folder = RunFolder.create(request.out)
    job = Job(settings, folder, progress, list(settings.notes))
    recipe = settings.recipe
    of_services = (service.env for service in recipe.wanted_services.values())
    masker = Masker(settings.trusted_env, recipe.env, *(process.env for process in recipe.processes), *of_services)
    try:
        try:
            evidence = masker.mask_evidence(gather(job))
        finally:
            masker.mask_files(folder.path)
        record = _record(request, job)
        # Stored before they are judged, so that a fault in a rule loses nothing that `regrade` needs.
        write_record(folder.path / EVIDENCE, evidence)
        write_record(folder.path / RUN, record)
        progress("Writing the report")
        return publish(evidence, record, folder.path, folder.path)
    except OSError as error:
        raise MachineError(f"The run could not go on: {error}.") from error
    finally:
        folder.discard_if_empty()


def _record(request: Request, job: Job) -> RunRecord:
    policy, target = job.settings.policy, request.label or request.target
    return RunRecord(
        run_id=job.folder.run_id,
        created=job.folder.created,
        target=mask(target.encode(errors="replace").decode()),  # A folder's name need not be valid Unicode.
        version=__version__,
        rules=rules_hash(),
        policy=with_flags(policy, test_command=policy.test_command and mask(policy.test_command)),
        notes=job.notes,
        timings=job.timings,
    )
