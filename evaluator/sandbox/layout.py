"""The files that a confined command sees of the sandbox's folder, whichever back end mounts them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from evaluator.sandbox.protecting import protection

HOSTNAME = "sandbox"
_ETC = ("passwd", "group", "hosts", "nsswitch.conf")


class Bind(NamedTuple):
    source: Path
    target: str
    is_writable: bool = False


def write_etc(folder: Path, user: int, group: int) -> None:
    contents = (
        f"app:x:{user}:{group}::/sandbox/home:/bin/sh\n",
        f"app:x:{group}:\n",
        f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n",
        "passwd: files\ngroup: files\nhosts: files\n",
    )
    for name, content in zip(_ETC, contents, strict=True):
        (folder / name).write_bytes(content.encode())


def binds(folder: Path, read_only: Sequence[Path]) -> list[Bind]:
    """In the order of mounting."""
    return [
        *(Bind(folder / name, f"/etc/{name}") for name in _ETC),
        *(Bind(folder / name, f"/sandbox/{name}") for name in ("bin", "npmrc", "inside")),
        *(Bind(folder / name, f"/sandbox/{name}", True) for name in ("app", "home")),
        *(
            Bind(folder / "app" / path, f"/sandbox/app/{path}", is_writable)
            for path, is_writable in protection(folder / "app", read_only)
        ),
    ]


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Those that lie in no other. A setting such as `find-links = ~` must not open the whole home folder."""
    home = Path.home().resolve()
    wanted = set(paths) - {home, *home.parents}
    return sorted(path for path in wanted if wanted.isdisjoint(path.parents))
