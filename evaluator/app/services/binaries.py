"""Finds the programs of services on this machine, and the files that they need in a sandbox."""

import glob
import os
import re
import shutil
from pathlib import Path

from evaluator.app.plan import Plan

_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
    "/usr/local/pgsql/bin",
)
"""Debian, Red Hat and Homebrew keep the server off PATH."""


def find_postgres() -> Path | None:
    """The folder with `initdb` and `postgres`: the one on PATH, the active conda environment's, or the newest."""
    on_path = [Path(found).resolve().parent for found in [shutil.which("initdb")] if found]
    conda = [Path(prefix, "bin") for prefix in [os.environ.get("CONDA_PREFIX")] if prefix]
    usual = [folder for place in _PLACES for folder in glob.glob(place)]  # noqa: PTH207 (the patterns are absolute)
    usual.sort(key=lambda folder: [int(number) for number in re.findall(r"\d+", folder)], reverse=True)
    for folder in (*on_path, *conda, *map(Path, usual)):
        if all(os.access(folder / name, os.X_OK) for name in ("initdb", "postgres")):
            return folder.resolve()
    return None


def host_files(plan: Plan) -> list[Path]:
    """What a sandbox must show for the plan's services. Never a whole prefix, whose `etc` and `var` are private.

    An app's own file chooses the commands of other services, so those get no more than any command sees.
    """
    folder = find_postgres() if plan.postgres else None
    if folder is None:
        return []
    parts = (
        "bin",
        "lib",
        "ssl/openssl.cnf",
        "share/postgresql",
        "share/zoneinfo",
        "share/extension",
        "share/timezonesets",
        "share/tsearch_data",
    )
    prefix = folder.parent
    # conda puts PostgreSQL's own files straight into `share`, beside those of every other package.
    loose = [path for pattern in ("*.sql", "*.sample", "*.bki", "*.txt") for path in prefix.glob(f"share/{pattern}")]
    return [*(prefix / part for part in parts), *loose, *prefix.glob("share/postgresql@*")]
