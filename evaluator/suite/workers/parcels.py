"""Files as bytes, for machines that share no folder."""

import io
import tarfile
from collections.abc import Mapping
from pathlib import Path


def pack(paths: Mapping[str, Path]) -> bytes:
    """Each file or folder under its name. Links inside a folder stay links."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as parcel:
        for name, path in paths.items():
            parcel.add(path.resolve(), name, filter=_without_owner)
    return buffer.getvalue()


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def unpack_input(parcel: bytes, folder: Path) -> None:
    """As it was packed, so that a case keeps its fingerprint. Nothing is written outside the folder."""
    with tarfile.open(fileobj=io.BytesIO(parcel)) as opened:
        opened.extractall(folder, filter="tar")


def unpack_evidence(parcel: bytes, folder: Path) -> None:
    """Only plain files: an agent has run on the machine that sent them."""
    with tarfile.open(fileobj=io.BytesIO(parcel)) as opened:
        opened.extractall(folder, filter(tarfile.TarInfo.isfile, opened), filter="data")
