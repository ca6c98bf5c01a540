"""These names have moved to `inside.keeper`."""

from evaluator.sandbox.inside.keeper import PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, prctl

__all__ = ["PR_SET_CHILD_SUBREAPER", "PR_SET_DUMPABLE", "prctl"]
