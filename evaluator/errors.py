"""The two ways in which a run ends without a verdict. A fault of the app is a finding, never an exception."""

from typing import ClassVar


class EvaluatorError(Exception):
    """Its message is shown to the user as it stands, so it names the cause and, where there is one, the remedy."""

    exit_status: ClassVar[int] = 3


class InputError(EvaluatorError):
    """The call or an input file is wrong."""

    exit_status = 2


class MachineError(EvaluatorError):
    """The environment failed: no browser, no sandbox, no registry."""

    exit_status = 3


class CriteriaError(InputError):
    """What the app is held against is wrong, and not the app: a journey's selector, a mask or a baseline."""
