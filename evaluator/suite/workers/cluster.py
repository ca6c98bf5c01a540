"""Runs jobs on a Ray cluster that is already up. A job whose node dies is run again on another."""

import logging
import os
import socket
import sys
import tarfile
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from evaluator import __version__
from evaluator.errors import InputError, MachineError
from evaluator.masking import mask
from evaluator.model.case_attempt import Attempt
from evaluator.suite.workers.job import Events, Job
from evaluator.suite.workers.node import run_on_node
from evaluator.suite.workers.parcels import pack, unpack_evidence

_MOST_LOSSES = 2
_PATIENCE = 600
"""How many seconds a cluster may be without a processor. An autoscaler takes minutes to bring a node."""


@contextmanager
def connect(address: str) -> Iterator[ModuleType]:
    if address != "auto":
        _knock(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")  # Under `uv run`, Ray would upload the whole folder.
    try:
        import ray
    except ImportError as error:
        raise MachineError('--ray needs Ray. In the evaluator\'s clone, run `pip install ".[ray]"`.') from error
    with _output_to_errors():
        try:
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            raise MachineError(f"Cannot join the Ray cluster at {address}: {error}") from error
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def _output_to_errors() -> Iterator[None]:
    """Ray writes to standard output, also from its native code, and that may be a JSON document."""
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(output, 1)
        os.close(output)


def _knock(address: str) -> None:
    """Ray itself would try a wrong address for minutes."""
    try:
        place = urlsplit(f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"--ray takes `auto`, or the HOST:PORT of the cluster's head, and not `{address}`.")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise MachineError(f"No Ray cluster answers at {address}: {error.strerror or error}.") from error


def run_on_cluster(ray: ModuleType, jobs: Iterable[Job], workers: int | None) -> Events:
    """Without a cap, one job more than the cluster has processors is under way, which lets an autoscaler see need."""
    task = ray.remote(num_cpus=1, max_retries=0, scheduling_strategy="SPREAD")(run_on_node)
    waiting = deque(jobs)
    running: dict[Any, Job] = {}
    losses: Counter[Job] = Counter()
    agents: dict[str, Any] = {}
    last_able = time.monotonic()
    try:
        while waiting or running:
            processors = int(ray.cluster_resources().get("CPU", 0))
            last_able = time.monotonic() if processors else last_able
            if time.monotonic() - last_able > _PATIENCE:
                raise MachineError("The Ray cluster has no node with a processor. Add one, and run the command again.")
            while waiting and len(running) < (workers or processors + 1):
                job = waiting.popleft()
                if job.agent.name not in agents:
                    agents[job.agent.name] = ray.put(pack({str(p): job.agent.folder / p for p in job.agent.files}))
                case_files = pack({job.case.path.name: job.case.path})
                running[task.remote(__version__, job, case_files, agents[job.agent.name])] = job
                yield job, "On the cluster"
            for reference in ray.wait(list(running), timeout=5)[0]:
                job = running.pop(reference)
                if attempt := _collect(ray, reference, job, losses[job]):
                    yield job, attempt
                else:
                    losses[job] += 1
                    waiting.appendleft(job)
    except ray.exceptions.RayError as error:
        raise MachineError(f"The Ray cluster failed: {error}. Run the command again to go on.") from error


def _collect(ray: ModuleType, reference: Any, job: Job, losses: int) -> Attempt | None:
    """None if the job is to be run again."""
    try:
        returned: tuple[Attempt, bytes] = ray.get(reference)
        attempt, evidence = returned
        unpack_evidence(evidence, job.out)
    except ray.exceptions.RayTaskError as error:
        return Attempt(status="error", error=mask(f"On the node: {error.cause}"))
    except ray.exceptions.RayError as error:
        if losses < _MOST_LOSSES:
            return None
        return Attempt(status="error", error=f"It was lost {losses + 1} times on the cluster ({type(error).__name__}).")
    except tarfile.TarError as error:
        return Attempt(status="error", error=f"The node's evidence cannot be unpacked: {error}.")
    if losses:
        attempt.notes.append("It was run again, because its node or worker died.")
    return attempt
