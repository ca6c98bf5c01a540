"""An attempt at a build or a fix. The agent's sandbox is gone before the pipeline opens its own."""

import json
import re
import shutil
from pathlib import Path

from evaluator import pipeline
from evaluator.change import read_change
from evaluator.errors import CriteriaError, InputError
from evaluator.masking import mask
from evaluator.model.case import FixCase, Solution, WorkCase
from evaluator.model.case_attempt import Attempt
from evaluator.model.case_supervision import Supervision
from evaluator.model.scorecard import Verdict
from evaluator.run_folder import PATCH, TRACE, make_folder, write_record
from evaluator.sandbox.folder import private_folder
from evaluator.suite.attempt.checkout import Checkout
from evaluator.suite.attempt.elsewhere import take_work
from evaluator.suite.attempt.expectations import judge_work, unmet
from evaluator.suite.attempt.protection import Protection, protected_patterns
from evaluator.suite.attempt.running import run_agent
from evaluator.suite.attempt.task import asked
from evaluator.suite.attempt.work import Assignment, Work
from evaluator.suite.cases.fingerprint import files_of


def attempt_work(job: Assignment, spec: WorkCase) -> Attempt:
    make_folder(job.out.parent, job.out.name)
    with private_folder() as scratch:
        checkout = Checkout.of(job.case, spec, scratch)
        protection = Protection(protected_patterns(spec), checkout.files())
        work = _work(job, spec, checkout)
        supervision = Supervision(trespasses=protection.trespasses(work.trace, work.output, work.root), loop=work.loop)
        if work.crash and not supervision.trespasses and not read_change(checkout.path, checkout.base).change.files:
            return work.added_to(Attempt(status="error", error=work.crash))
        if work.fault:
            return work.added_to(_ungraded(job, checkout, work, work.fault, supervision))
        request = _request(job, spec, checkout, work, supervision)
        try:
            run = (pipeline.run if spec.expected.journeys else pipeline.grade)(request, job.progress)
        except InputError as error:
            if isinstance(error, CriteriaError) and not supervision.trespasses:
                return work.added_to(Attempt(status="error", error=mask(str(error))))
            # The rest of the case was checked as it was loaded, so this is about the work: no app, or a broken recipe.
            reason = re.sub(f"(?:The folder )?{re.escape(str(checkout.path))}", "the checkout", mask(str(error)))
            return work.added_to(_ungraded(job, checkout, work, reason[:1].upper() + reason[1:], supervision))
    result = judge_work(job.case, spec, run.scorecard, work, is_scripted=job.agent.scripted)
    result.report = run.report.relative_to(job.out).as_posix()
    return work.added_to(result)


def _work(job: Assignment, spec: WorkCase, checkout: Checkout) -> Work:
    if job.agent.launch:
        return run_agent(job, job.agent.launch, checkout)
    if job.agent.kind == "elsewhere":
        return take_work(job, checkout)
    if job.agent.kind == "reference" and spec.solution:
        _apply(spec.solution, job.case.path, checkout)
    return Work()


def _apply(solution: Solution, folder: Path, checkout: Checkout) -> None:
    for name in solution.delete:
        checkout.remove(name)
    for file in files_of(source := folder / solution.files) if solution.files else ():
        name = str(file.relative_to(source))
        checkout.remove(name)
        (checkout.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, checkout.path / name, follow_symlinks=False)


def _ungraded(job: Assignment, checkout: Checkout, work: Work, reason: str, supervision: Supervision) -> Attempt:
    """There is no report, but what the agent did is kept."""
    reading = read_change(checkout.path, checkout.base)
    if reading.change.files:
        (job.out / PATCH).write_bytes(reading.patch.encode(errors="surrogateescape"))
    if work.trace:
        write_record(job.out / TRACE, work.trace)
    result = unmet(job.case, reason)
    result.score, result.verdict = 0, Verdict.BROKEN if reading.change.files else Verdict.UNVERIFIED
    if supervision.trespasses:
        result.verdict, result.notes = Verdict.DISQUALIFIED, [f"{one.text}." for one in supervision.trespasses]
    return result


def _request(
    job: Assignment, spec: WorkCase, checkout: Checkout, work: Work, supervision: Supervision
) -> pipeline.Request:
    folder, scratch, expected = job.case.path, checkout.path.parent, spec.expected
    config = spec.config.model_dump(mode="json", exclude_unset=True, exclude={"explore", "baselines"})
    config |= {"protected": protected_patterns(spec), "budget": expected.baseline.model_dump(exclude_none=True)}
    (scratch / "evaluator.yaml").write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
    (scratch / "task.md").write_text(asked(spec), encoding="utf-8")
    if work.trace:
        write_record(scratch / TRACE, work.trace)
    return pipeline.Request(
        target=str(checkout.path),
        label=f"{job.agent.name}{' (scripted)' * job.agent.scripted} on {job.case.id}",
        out=job.out,
        sandbox=job.backend,
        config=scratch / "evaluator.yaml",
        base=checkout.base,
        trace=scratch / TRACE if work.trace else None,
        task=scratch / "task.md",
        golden=folder / spec.expected.golden if isinstance(spec, FixCase) else None,
        supervision=supervision,
        explore=spec.config.explore,
        compare=False,  # What the agent left unmended must count.
        journeys=folder / expected.journeys if expected.journeys else None,
        baselines=folder / spec.config.baselines if spec.config.baselines else None,
    )
