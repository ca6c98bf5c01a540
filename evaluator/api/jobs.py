"""`evaluate` and `grade`, for synchronous and for asynchronous callers."""

import asyncio
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Unpack

from evaluator import pipeline
from evaluator.api.options import AnyPath, GradeOptions, Options, make_request, path_text
from evaluator.api.worker import Job, Worker
from evaluator.files import did_you_mean
from evaluator.pipeline import Request, Run
from evaluator.progress import Progress, silent


def evaluate(target: AnyPath, *, progress: Progress | None = silent, **options: Unpack[Options]) -> Run:
    """Evaluate an app's folder or the URL of a running app, as `evaluator run` does.

    A failed gate is a result. InputError and MachineError mean that there is no verdict.
    """
    return _wait(pipeline.run, _for_evaluating(target, options), progress)


def grade(repo: AnyPath, base: str, *, progress: Progress | None = silent, **options: Unpack[GradeOptions]) -> Run:
    """Grade the change from the commit `base` to the working tree, with no browser, as `evaluator grade` does."""
    return _wait(pipeline.grade, _for_grading(repo, base, options), progress)


async def evaluate_async(target: AnyPath, *, progress: Progress | None = silent, **options: Unpack[Options]) -> Run:
    """As `evaluate`. If it is cancelled, the browser and the sandbox are gone before the cancellation goes on."""
    return await _await(pipeline.run, _for_evaluating(target, options), progress)


async def grade_async(
    repo: AnyPath, base: str, *, progress: Progress | None = silent, **options: Unpack[GradeOptions]
) -> Run:
    """As `grade`. If it is cancelled, the sandbox is gone before the cancellation goes on."""
    return await _await(pipeline.grade, _for_grading(repo, base, options), progress)


def _for_evaluating(target: AnyPath, options: Mapping[str, object]) -> Request:
    _refuse_unknown(options, Options.__optional_keys__)
    return make_request(target, options)


def _for_grading(repo: AnyPath, base: str, options: Mapping[str, object]) -> Request:
    _refuse_unknown(options, GradeOptions.__optional_keys__)
    return make_request(path_text("repo", repo), {**options, "base": "" if base is None else base})


def _refuse_unknown(options: Mapping[str, object], known: Collection[str]) -> None:
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"There is no option `{unknown[0]}`. {did_you_mean(unknown[0], known)}".strip())


def _listener(progress: Progress | None) -> Progress:
    if not (progress is None or callable(progress)):
        raise TypeError(f"`progress` takes a function, and not {progress!r}")
    return silent if progress is None else progress


def _wait(job: Job, request: Request, progress: Progress | None) -> Run:
    progress = _listener(progress)
    with closing(Worker(job, request)) as worker:
        while isinstance(news := worker.receive(), str):
            progress(news)
        return news


async def _await(job: Job, request: Request, progress: Progress | None) -> Run:
    progress = _listener(progress)
    loop, worker = asyncio.get_running_loop(), Worker(job, request)
    # A thread of its own, since the loop's pool has only a few, and each would be held for minutes.
    thread = ThreadPoolExecutor(1, "evaluator")
    try:
        while isinstance(news := await loop.run_in_executor(thread, worker.receive), str):
            progress(news)
        return news
    finally:
        worker.stop()
        closed = loop.run_in_executor(thread, worker.close)
        thread.shutdown(wait=False)
        await asyncio.shield(closed)
