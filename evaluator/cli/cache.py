"""`evaluator cache`: what is kept between runs."""

import os
import re
from pathlib import Path

from typer import Context, Typer

cache = Typer(rich_markup_mode=None, help="Show or clear the installs, builds and outside files that runs have kept.")

_OUTSIDE_FILE = re.compile(r"[0-9a-f]{64}")


@cache.callback(invoke_without_command=True)
def _by_default(context: Context) -> None:
    if context.invoked_subcommand is None:
        show()


@cache.command()
def show() -> None:
    """Say where the cache is, and how much it holds."""
    from evaluator.app.caches.store import capacity
    from evaluator.cache_folder import cache_folder
    from evaluator.cli.output import Output

    builds, outside = _contents()
    Output().print_plain(
        f"Folder: {cache_folder('')}\n"
        f"Installs and builds: {_amount(builds)} of at most {capacity() / 2**20:,.0f} MB\n"
        f"Files from public hosts: {_amount(outside)}"
    )


@cache.command()
def clear() -> None:
    """Delete all that it holds. A run that is under way comes to no harm."""
    from evaluator.cli.output import Output

    files = [file for kind in _contents() for file in kind]
    for _, path in files:
        path.unlink(missing_ok=True)
    Output().print_plain(f"Deleted {_amount(files)}.")


def _contents() -> list[list[tuple[os.stat_result, Path]]]:
    from evaluator.app.caches.store import stored_files
    from evaluator.cache_folder import cached_files

    return [stored_files(), cached_files("outside", _OUTSIDE_FILE)]


def _amount(files: list[tuple[os.stat_result, Path]]) -> str:
    megabytes = sum(status.st_size for status, _ in files) / 2**20
    return f"{len(files)} {'entry' if len(files) == 1 else 'entries'}, {megabytes:,.1f} MB"
