"""Carries a job out in a process of its own.

So the caller's event loop, threads and signal handlers are left alone, jobs run side by side, and any step can be
stopped as the command is stopped: by a signal, after which it cleans up. The same happens if the caller dies.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import IO, NoReturn

from evaluator.errors import EvaluatorError, InputError, MachineError
from evaluator.pipeline import Request, Run
from evaluator.progress import Progress

Job = Callable[[Request, Progress], Run]

_START = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {__name__} import serve; serve()"


class Worker:
    def __init__(self, job: Job, request: Request) -> None:
        path = [entry for entry in sys.path if isinstance(entry, str)]
        try:
            # In a session of its own it gets no Ctrl-C, which is the caller's to act on.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, json.dumps(path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise MachineError(f"Cannot start a process for the evaluation: {error}.") from error
        assert self._process.stdin
        _send(self._process.stdin, (job, request))

    def receive(self) -> str | Run:
        """Waits for the next step's name, or for the result."""
        assert self._process.stdout
        try:
            news: str | Run | EvaluatorError = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise MachineError(f"The evaluation ended with status {self._process.wait()} and no result.") from None
        if isinstance(news, EvaluatorError):
            raise news
        return news

    def stop(self) -> None:
        self._process.terminate()

    def close(self) -> None:
        """Stops the job if it is still at work, and waits until it has cleaned up."""
        self.stop()
        self._process.communicate()


def serve() -> None:
    """The other end."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Nothing that the job starts or prints may get between us and the caller.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    job, request = pickle.load(orders)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_stop_without_caller, args=(os.dup(orders.fileno()),), daemon=True).start()
    result = _outcome(job, request, lambda step: _send(answers, step))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    _send(answers, result)


def _outcome(job: Job, request: Request, progress: Progress) -> Run | EvaluatorError:
    try:
        run = job(request, progress)
    except EvaluatorError as error:
        # The caller knows only these two, and a subclass may not survive being pickled.
        return (InputError if isinstance(error, InputError) else MachineError)(str(error))
    except Exception:
        return EvaluatorError(f"This is a bug in the evaluator:\n{traceback.format_exc()}")
    return replace(run, report=run.report.absolute(), folder=run.folder.absolute())


def _unwind(number: int, _frame: object) -> NoReturn:
    signal.signal(number, lambda *_: None)  # A second request must not cut the clean-up short.
    raise SystemExit(128 + number)


def _stop_without_caller(descriptor: int) -> None:
    os.read(descriptor, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _send(pipe: IO[bytes], message: object) -> None:
    with suppress(BrokenPipeError):
        pipe.write(pickle.dumps(message))
        pipe.flush()
