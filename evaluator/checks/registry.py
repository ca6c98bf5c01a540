"""Finds the rules: those in this package's folders, and those of plugins."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from evaluator.checks.plugins import installed_plugins
from evaluator.checks.rule import Rule, rules_in


@cache
def all_rules() -> dict[str, Rule]:
    modules = pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}.")
    rules = {rule.name: rule for module in modules for rule in rules_in(importlib.import_module(module.name))}
    for plugin in installed_plugins():
        for rule in plugin.rules:
            if rules.setdefault(rule.name, rule) is not rule:
                raise plugin.fault(f"has a rule named `{rule.name}`, and that name is taken")
    return rules
