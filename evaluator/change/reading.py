"""Puts a `Change` together, for a working tree or for two commits."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluator.change.comparing import compare, decode, patch
from evaluator.change.context import choose_context
from evaluator.change.git import shown
from evaluator.change.repository import Repository
from evaluator.change.secrets import note_and_mask
from evaluator.change.snapshot import snapshot
from evaluator.change.store import EXECUTABLE, FILE, LARGEST_TEXT, Store, Tree, open_store
from evaluator.change.working_tree import list_working_tree
from evaluator.errors import InputError
from evaluator.masking import key_lines, mask
from evaluator.model.base import Gap
from evaluator.model.change import Change, Commit
from evaluator.syntax.roles import Role, role_of

MOST_COMMITS = 200
_MOST_NAMED = 5


@dataclass(frozen=True)
class Reading:
    change: Change
    patch: str
    """The text of `git-diff.patch`. Secrets are masked in both."""


def read_change(repo: Path, base_ref: str, *, exclude: Sequence[Path] = ()) -> Reading:
    """From `base_ref` to the working tree. If `repo` is a subfolder, only it is read, and paths start from it.

    `exclude` names the caller's own untracked files and folders, such as the evidence folder or the agent's log.
    """
    repository = Repository.around(repo)
    if repository.top is None:
        raise InputError(f"{repo} is a bare repository. Give a checkout of it, with the agent's work.")
    base = repository.commit(base_ref)
    head = repository.head or base
    with open_store(repository, base) as store:
        tree = store.tree(base)
        known = store.staged() | (set(store.tree(head, repository.prefix)) if head != base else set())
        listing = list_working_tree(store, repository.top, tree, known, exclude)
        new = snapshot(store, repository.top, base, tree, listing.files)
        change = _read(store, base, head, new, tree, list(listing.files))
        change.generated = {_relative(store, folder): count for folder, count in listing.generated.items()}
        change.gaps += _divergence(store, base_ref, base, head)
        # A hunk may show lines of a key with neither of its ends.
        keys = [line for file in change.files for text in (file.before, file.after) for line in key_lines(text or "")]
        note_and_mask(change)
        return Reading(change, mask(patch(store, base, new), keys))


def read_commits(repo: Path, base_ref: str, head_ref: str) -> Change:
    """From one commit to another. The repository may be bare."""
    repository = Repository.around(repo)
    base, head = repository.commit(base_ref), repository.commit(head_ref)
    with open_store(repository, base) as store:
        tree = store.tree(head, repository.prefix)
        change = _read(store, base, head, head, tree, list(tree))
    note_and_mask(change)
    return change


def _read(store: Store, base: str, head: str, new: str, tree: Tree, paths: list[str]) -> Change:
    """`head` is the agent's last commit, and `new` the one with its final files. `tree` holds the unchanged ones."""
    history = _history(store, base, head)
    steps = [(commit, parents[0]) for commit, parents in history[-MOST_COMMITS:] if len(parents) == 1]
    files, *files_of_steps = compare(store, [(base, new), *((parent, commit.sha) for commit, parent in steps)])
    for (commit, _), own in zip(steps, files_of_steps, strict=True):
        commit.files = own
    change = Change(base=base, files=files, commits=[commit for commit, _ in history[-MOST_COMMITS:]])

    relative = {_relative(store, path): path for path in paths}
    change.paths = sorted(relative)
    changed = {file.path for file in files}
    unchanged = {name: tree[path] for name, path in relative.items() if name not in changed and path in tree}

    def read(names: Sequence[str]) -> dict[str, str]:
        blobs = store.blobs(unchanged[name].oid for name in names)
        return {name: text for name in names if (text := decode(blobs[unchanged[name].oid], name)) is not None}

    sizes = {name: entry.size for name, entry in unchanged.items() if entry.mode in (FILE, EXECUTABLE)}
    change.context = choose_context(files, sizes, read)
    change.gaps = _gaps(change, len(history))
    return change


def _history(store: Store, base: str, head: str) -> list[tuple[Commit, list[str]]]:
    """The commits since the base, oldest first, each with its parents."""
    if head == base:
        return []
    within = [store.repository.prefix] if store.repository.prefix else []
    options = ("--reverse", "--topo-order", "--full-history", "--format=%x00%P%x00%s%x00")
    parts = store.git("rev-list", *options, f"{base}..{head}", "--", *within).decode(errors="replace").split("\0")
    return [
        (Commit(sha=header.split()[-1], subject=subject), parents.split())
        for header, parents, subject in zip(parts[0::3], parts[1::3], parts[2::3], strict=False)
    ]


def _relative(store: Store, path: str) -> str:
    return shown(path.removeprefix(store.repository.prefix))


def _gaps(change: Change, commits: int) -> list[Gap]:
    unread = {
        "large": f"They are over {LARGEST_TEXT >> 20} MiB, or the change as a whole is too large",
        "submodule": "They are submodules, whose files are not compared",
    }
    gaps = []
    for kind, reason in unread.items():
        paths = [file.path for file in change.files if file.kind == kind and role_of(file.path) is not Role.GENERATED]
        if paths:
            more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
            gaps.append(
                Gap(
                    what="The content of some changed paths",
                    reason=f"{reason}: {', '.join(paths[:_MOST_NAMED])}{more}.",
                )
            )
    if commits > MOST_COMMITS:
        reason = f"There are {commits} since the base, of which the last {MOST_COMMITS} were read."
        gaps.append(Gap(what="The agent's earlier commits", reason=reason))
    return gaps


def _divergence(store: Store, base_ref: str, base: str, head: str) -> list[Gap]:
    behind = int(store.git("rev-list", "--count", f"{head}..{base}")) if head != base else 0
    if not behind:
        return []
    reason = (
        f"`{base_ref}` has {behind} commit{'s' * (behind > 1)} that HEAD lacks, whose work counts as undone by the "
        f"agent. To compare with the commit at which the two parted, give `--base {base_ref}...`."
    )
    return [Gap(what="Which differences are the agent's", reason=reason)]
