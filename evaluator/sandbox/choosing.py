"""Chooses a back end. `auto` never means `none`."""

import sys
from contextlib import closing

from evaluator.errors import MachineError
from evaluator.sandbox import bubblewrap
from evaluator.sandbox.base import BaseSandbox
from evaluator.sandbox.protocol import Backend
from evaluator.sandbox.unconfined import Unconfined


def resolve_backend(backend: Backend) -> Backend:
    """For `auto`, bubblewrap where it works, and otherwise Docker. Raises MachineError if there is neither."""
    if backend != Backend.AUTO:
        return backend
    if (obstacle := bubblewrap.obstacle()) is None:
        return Backend.BUBBLEWRAP
    from evaluator.sandbox.docker.engine import Engine

    try:
        with closing(Engine()):
            return Backend.DOCKER
    except MachineError as error:
        first = f"{obstacle}\nDocker would do too." if sys.platform == "linux" else "Building an app needs Docker here."
        raise MachineError(f"{first} {error}\n{bubblewrap.UNSAFE_WAY_OUT}") from error


def sandbox_class(backend: Backend) -> type[BaseSandbox]:
    backend = resolve_backend(backend)
    if backend == Backend.DOCKER:
        from evaluator.sandbox.docker.sandbox import Docker  # The SDK is slow to import.

        return Docker
    if sys.platform == "win32":
        raise MachineError("On Windows an app is built only with `--sandbox docker`, or inside WSL 2.")
    return Unconfined if backend == Backend.NONE else bubblewrap.Bubblewrap
