"""What the back ends that run on the host's own kernel, with the host's own tools, have in common."""

from collections.abc import Sequence

from evaluator.sandbox.base import BaseSandbox
from evaluator.sandbox.supervisor import Supervisor
from evaluator.sandbox.toolchain import Toolchain, find_toolchain


class LocalSandbox(BaseSandbox):
    def _find_toolchain(self) -> Toolchain:
        return find_toolchain()

    def _supervisor(self, launcher: Sequence[str] = ()) -> Supervisor:
        return Supervisor(launcher, self._inner(""), self._options.resources.memory_megabytes << 20)
