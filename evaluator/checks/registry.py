"""Finds the rules."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from evaluator.checks.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    modules = pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}.")
    members = (member for module in modules for member in vars(importlib.import_module(module.name)).values())
    return {member.name: member for member in members if isinstance(member, Rule)}
