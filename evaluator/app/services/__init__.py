"""The servers that an app relies on: which it needs, and how they are run beside it.

The stacks import this package, so it offers only `known`, which imports nothing of theirs.
"""

from evaluator.app.services.known import SERVICES, Service, services_of

__all__ = ["SERVICES", "Service", "services_of"]
