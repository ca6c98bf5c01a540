"""Recognises an app's stack, then installs, builds and serves it in a sandbox."""

from evaluator.app.plan import Plan
from evaluator.app.planning import plan_app
from evaluator.app.services.binaries import host_files
from evaluator.app.serving import ServedApp, serve_app

__all__ = ["Plan", "ServedApp", "host_files", "plan_app", "serve_app"]
