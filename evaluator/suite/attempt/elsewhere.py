"""Work that was produced elsewhere. Its folder has, named for each case, an app or a diff or an answer, and a log."""

import re
from pathlib import Path

from evaluator.change.git import GitError
from evaluator.errors import InputError
from evaluator.files import read_text
from evaluator.files.text import unicode_encoding
from evaluator.masking import mask
from evaluator.suite.attempt.checkout import Checkout
from evaluator.suite.attempt.work import Assignment, Work
from evaluator.traces import read_trace

_CHANGES = ("", ".patch", ".diff")
_ANSWERS = (".answer.json", ".answer.md", ".answer.txt")
_LOGS = (".log", ".jsonl", ".json", ".log.jsonl", ".log.json", ".jsonl.gz")
_LARGEST_ANSWER = 1 << 20


def take_work(job: Assignment, checkout: Checkout) -> Work:
    work, found = _with_log(job), _one_of(job, _CHANGES)
    if not found:
        work.fault = f"There is no {job.case.id}/ and no {job.case.id}.patch among the work."
    elif found.is_dir():
        _take_folder(found, checkout)
    elif (patch := _patch(found)).strip():
        try:
            checkout.apply(patch)
        except GitError as error:
            work.fault = mask(f"{found.name} does not apply: {str(error).partition(': ')[2]}")
    return work


def take_answer(job: Assignment) -> Work:
    """From the answer's own file, or else from the end of the log."""
    work, found = _with_log(job), _one_of(job, _ANSWERS)
    if found:
        work.output = mask(read_text(found, max_bytes=_LARGEST_ANSWER))
        if work.trace:
            work.trace.final_message = work.output
    elif not work.trace:
        work.fault = f"There is no {job.case.id}.answer.json among the work."
    return work


def _take_folder(folder: Path, checkout: Checkout) -> None:
    """A checkout on Windows turns LF into CRLF, and an archive may give all files one mode. Neither is work."""
    modes = {file: file.stat().st_mode for file in checkout.regular_files()}
    with_lf = {file for file in modes if not re.search(rb"\r\n|\0", file.read_bytes())}
    checkout.replace_files(folder)
    files = checkout.regular_files()
    has_lost_modes = len({file.stat().st_mode for file in files}) == 1
    for file in modes.keys() & files:
        if has_lost_modes:
            file.chmod(modes[file])
        if file in with_lf and (content := file.read_bytes()).count(b"\r\n") == content.count(b"\n"):
            file.write_bytes(content.replace(b"\r\n", b"\n"))


def _patch(file: Path) -> bytes:
    """PowerShell saves the output of `git diff` as UTF-16, with CRLF on every line."""
    data = file.read_bytes()
    if encoding := unicode_encoding(data):
        data = data.decode(encoding, errors="replace").lstrip("\ufeff").encode()
    if data.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def _with_log(job: Assignment) -> Work:
    log = _one_of(job, _LOGS)
    try:
        trace = read_trace(log) if log else None
    except InputError as error:
        return Work(notes=[f"The agent's log was not graded. {mask(str(error))}"])
    return Work(trace=trace, output="\n".join(call.output or "" for call in trace.calls) if trace else "")


def _one_of(job: Assignment, endings: tuple[str, ...]) -> Path | None:
    folder = job.agent.folder / job.agent.files[0]
    found = [path for ending in endings if (path := folder / f"{job.case.id}{ending}").exists()]
    if len(found) > 1:
        raise InputError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None
