"""Which branch and commit a run belongs to. CI checks out a bare commit, so there its variables tell."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from evaluator.change.repository import Repository
from evaluator.errors import EvaluatorError
from evaluator.model.suite_delta import Origin


def find_origin(
    folder: Path, *, branch: str | None = None, main: str | None = None, env: Mapping[str, str] = os.environ
) -> Origin:
    """`branch` and `main` are the caller's word, which beats what is found."""
    local = _of_checkout(folder)
    if env.get("GITHUB_ACTIONS") == "true":
        found = _of_github(env, local)
    elif env.get("GITLAB_CI"):
        found = _of_gitlab(env, local)
    else:
        found = local
    found.main = main or found.main
    if branch:
        found.branch, found.on_main = branch, True
    # So far `on_main` says only that nothing speaks against it.
    found.on_main &= found.branch in (found.main, None)
    return found


def _of_checkout(folder: Path) -> Origin:
    try:
        repository = Repository.around(folder)
        commit, branch, main = repository.head, repository.branch, repository.default_branch
    except EvaluatorError:
        return Origin()
    return Origin(branch=branch, commit=commit, main=main, on_main=branch is not None)


def _of_github(env: Mapping[str, str], local: Origin) -> Origin:
    main = local.main
    with suppress(OSError, ValueError, LookupError, TypeError):
        main = str(json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())["repository"]["default_branch"])
    ref, commit = env.get("GITHUB_REF", ""), local.commit or env.get("GITHUB_SHA")
    proposed = env.get("GITHUB_HEAD_REF")
    # A job that a comment started is said to be on the default branch, whatever it then checks out.
    is_branch = ref.startswith("refs/heads/") and commit == env.get("GITHUB_SHA")
    page = [env.get("GITHUB_SERVER_URL"), env.get("GITHUB_REPOSITORY"), "actions/runs", env.get("GITHUB_RUN_ID")]
    return Origin(
        branch=proposed or (ref.removeprefix("refs/heads/") if is_branch else local.branch),
        commit=commit,
        main=main,
        on_main=is_branch and not proposed,
        url="/".join(map(str, page)) if all(page) else None,
    )


def _of_gitlab(env: Mapping[str, str], local: Origin) -> Origin:
    proposed = env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME") or env.get("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME")
    branch = env.get("CI_COMMIT_BRANCH")
    return Origin(
        branch=proposed or branch or None,
        commit=local.commit or env.get("CI_COMMIT_SHA"),
        main=env.get("CI_DEFAULT_BRANCH") or local.main,
        on_main=bool(branch) and not proposed,
        url=env.get("CI_PIPELINE_URL"),
    )
