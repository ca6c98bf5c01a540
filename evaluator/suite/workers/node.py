"""What a node of a cluster does with one job. All that it needs comes as bytes, and all that it made goes back so."""

from contextlib import closing
from dataclasses import replace

from evaluator import __version__
from evaluator.errors import MachineError
from evaluator.model.case_attempt import Attempt
from evaluator.sandbox.folder import private_folder
from evaluator.suite.cases import load_case
from evaluator.suite.workers.job import Job
from evaluator.suite.workers.local import run_locally
from evaluator.suite.workers.parcels import pack, unpack_input


def run_on_node(version: str, job: Job, case_files: bytes, agent_files: bytes) -> tuple[Attempt, bytes]:
    """The attempt and its evidence. The job's paths are those of the machine that sent it."""
    if version != __version__:
        raise MachineError(f"A node has version {__version__} of the evaluator, and the caller has {version}.")
    with private_folder() as folder:
        unpack_input(case_files, folder / "case")
        unpack_input(agent_files, folder / "agent")
        case = load_case(folder / "case" / job.case.path.name)
        if case.fingerprint != job.case.fingerprint:
            raise MachineError("The case has changed since the run began.")
        here = replace(job, case=case, agent=replace(job.agent, folder=folder / "agent"), out=folder / "out")
        with closing(run_locally([here], 1)) as events:
            (attempt,) = (event for _, event in events if isinstance(event, Attempt))
        return attempt, pack({".": here.out} if here.out.is_dir() else {})
