"""Judges a run's stored evidence again. Nothing is built or run, and none of the run's own files is changed."""

from pathlib import Path

from evaluator import __version__
from evaluator.errors import MachineError
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.run import RunRecord
from evaluator.pipeline.publishing import Run, publish
from evaluator.pipeline.rubric import policy_hash, rubric_hash, rules_hash
from evaluator.pipeline.settings import read_config, with_flags
from evaluator.run_folder import EVIDENCE, REGRADED, RUN, find_run, make_folder, note_run, read_record

GATHERING_KEYS = frozenset(
    {"routes", "viewports", "limits", "test_command", "journeys", "baselines", "screenshots"}
    | {"allowed_hosts", "offline", "image"}
)
"""They decided what was gathered, which no other policy can change afterwards."""


def regrade(
    run: Path,
    *,
    config: Path | None = None,
    fail_on: Severity | None = None,
    fail_under: int | None = None,
    out: Path | None = None,
) -> tuple[Run, str | None]:
    """The result, and where its rubric is not the run's own, a sentence that says how."""
    folder = find_run(run)
    evidence = read_record(folder / EVIDENCE, Evidence)
    stored = read_record(folder / RUN, RunRecord)
    policy = _policy_of(config, stored.policy) if config else stored.policy
    policy = with_flags(policy, fail_on=fail_on, fail_under=fail_under)
    difference = _difference(stored, policy)
    record = stored.model_copy(update={"policy": policy, "notes": [*stored.notes, *filter(None, [difference])]})
    # Several runs may be regraded into one `out`, so there the name holds the run's too.
    name = f"{REGRADED}{rubric_hash(policy)}"
    target = make_folder(out, f"{folder.resolve().name}-{name}") if out else make_folder(folder, name)
    try:
        if out:
            note_run(target, folder)
        return publish(evidence, record, folder, target), difference
    except OSError as error:
        raise MachineError(f"Cannot write the new scorecard: {error}.") from error


def _policy_of(file: Path, stored: Policy) -> Policy:
    config = read_config(file)
    # The run's budget may have come from an earlier scorecard, of which the file knows nothing.
    kept = {*GATHERING_KEYS, "budget"} - (config.model_fields_set & {"budget"})
    return config.policy.model_copy(update={key: getattr(stored, key) for key in kept})


def _difference(stored: RunRecord, policy: Policy) -> str | None:
    causes = []
    if stored.rules != rules_hash():
        versions = f" from version {stored.version} to {__version__}" * (stored.version != __version__)
        causes.append(f"the evaluator's rules have changed{versions}")
    if policy_hash(policy) != policy_hash(stored.policy):
        keys = (f"`{key}`" for key in Policy.model_fields if getattr(policy, key) != getattr(stored.policy, key))
        causes.append(f"the policy differs in {', '.join(keys)}")
    return f"Regraded by another rubric than the run's own: {', and '.join(causes)}." if causes else None
