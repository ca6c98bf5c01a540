"""Runs an untrusted app's commands on a private copy of it."""

from evaluator.sandbox.choosing import resolve_backend
from evaluator.sandbox.opening import check_bubblewrap, check_sandbox, open_sandbox
from evaluator.sandbox.protocol import Backend, Command, ImageService, NotAvailableError, Running, Sandbox
from evaluator.sandbox.registries import is_offline

__all__ = [
    "Backend",
    "Command",
    "ImageService",
    "NotAvailableError",
    "Running",
    "Sandbox",
    "check_bubblewrap",
    "check_sandbox",
    "is_offline",
    "open_sandbox",
    "resolve_backend",
]
