"""Whose configuration counts. The app may say how it is built; how it is judged never comes from the agent's tree."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from evaluator.checks import all_rules
from evaluator.config_file import find_config, load_config
from evaluator.errors import InputError
from evaluator.model.config import Budget, Config, Policy, Recipe
from evaluator.model.scorecard import Scorecard
from evaluator.pipeline.base_commit import BaseCommit
from evaluator.pipeline.request import Request
from evaluator.run_folder import read_record, scorecard_file
from evaluator.sandbox import is_offline


@dataclass(frozen=True)
class PolicySource:
    config: Config
    file: Path | None = None
    """Where it lies, or for the base commit's file, where it would lie in the agent's tree."""
    base: BaseCommit | None = None
    """Set where it is the base commit's."""

    def lies_in(self, folder: Path) -> bool:
        return self.file is not None and os.path.realpath(self.file.parent) == os.path.realpath(folder)

    def locate(self, name: str | None) -> Path | None:
        """A path in the file is relative to the file, and means the same commit."""
        if not name or not self.file:
            return None
        return self.base.original(self.file.parent, name) if self.base else self.file.parent / name


@dataclass(frozen=True, kw_only=True)
class Settings:
    policy: Policy
    recipe: Recipe = field(default_factory=Recipe)
    is_callers_recipe: bool = False
    """Whether the recipe came with `--config`, and so holds for the base's app too."""
    trusted_env: dict[str, str] = field(default_factory=dict)
    """For the tests. The agent's own variables could steer the runner."""
    trusted_recipe: Recipe = field(default_factory=Recipe)
    """For the services of the tests."""
    journeys: Path | None = None
    baselines: Path | None = None
    extra_routes: list[str] = field(default_factory=list)
    """Further starting points for the crawl."""
    notes: list[str] = field(default_factory=list)
    """Which keys had no effect, and why."""


def settle_settings(
    request: Request, folder: Path | None, base: BaseCommit | None = None, *, has_app: bool = True
) -> Settings:
    """`folder` is the app's or the repository's, and None for a URL."""
    source = _find_policy(request, folder, base)
    policy = with_flags(
        source.config.policy,
        routes=_as_routes(list(request.routes) or source.config.routes),
        offline=request.offline or is_offline() or None,
        fail_on=request.fail_on,
        fail_under=request.fail_under,
        test_command=request.test_command,
        budget=request.budget_from and _budget_from(request.budget_from),
    )
    speaks_for_target = request.config or source.lies_in(folder or Path())
    trusted = source.config.recipe if speaks_for_target else Recipe()
    settings = Settings(policy=policy, trusted_env=trusted.env, trusted_recipe=trusted)
    if not has_app:
        return settings  # Grading reads nothing of the agent's own file, so a broken one cannot stop it.
    settings = replace(
        settings,
        journeys=request.journeys or source.locate(policy.journeys),
        baselines=request.baselines or source.locate(policy.baselines),
    )
    if not folder or not os.path.isdir(folder):  # noqa: PTH112 (pathlib's raises for a folder that cannot be read)
        return settings
    return _with_recipe(settings, source, folder, is_given=request.config is not None)


def _with_recipe(settings: Settings, source: PolicySource, folder: Path, *, is_given: bool) -> Settings:
    caller = source.config
    recipe_keys = caller.model_fields_set & Recipe.model_fields.keys()
    settings = replace(settings, is_callers_recipe=bool(recipe_keys) and is_given)
    app_file = find_config(folder)
    if app_file and source.file and not source.base and app_file.samefile(source.file):
        return replace(settings, recipe=caller.recipe)

    own = read_config(app_file)
    notes = _unheeded_policy(own, source)
    if recipe_keys and not is_given and not source.lies_in(folder):
        notes.append(
            "The working directory's configuration does not say how another folder is run, so "
            f"{_listed(recipe_keys)} in it had no effect. To use that file in full, pass it with `--config`."
        )
    recipe = caller.recipe if settings.is_callers_recipe else own.recipe
    return replace(settings, recipe=recipe, extra_routes=_as_routes(own.routes), notes=notes)


def read_config(path: Path | None) -> Config:
    return load_config(path, all_rules()) if path else Config()


def with_flags(policy: Policy, **flags: object) -> Policy:
    return policy.model_copy(update={name: value for name, value in flags.items() if value is not None})


def _find_policy(request: Request, folder: Path | None, base: BaseCommit | None) -> PolicySource:
    if request.config:
        return PolicySource(read_config(request.config), request.config)
    if base:
        for place in filter(base.covers, filter(None, [folder, Path()])):
            if copy := base.config_in(place):
                return PolicySource(read_config(copy), place / copy.name, base)
        if base.covers(Path()):
            return PolicySource(Config())
    file = find_config(Path())
    return PolicySource(read_config(file), file)


def _unheeded_policy(own: Config, source: PolicySource) -> list[str]:
    keys = own.model_fields_set & Policy.model_fields.keys() - {"routes"}
    if source.base:
        keys = {key for key in keys if getattr(own, key) != getattr(source.config, key)}
    if not keys:
        return []
    return [
        f"An app does not set how it is judged, so {_listed(keys)} in its own configuration had no effect. "
        "To use that file in full, pass it with `--config`."
    ]


def _budget_from(path: Path) -> Budget:
    file = scorecard_file(path)
    effort = read_record(file, Scorecard).effort
    if not effort or not (effort.steps or effort.tokens or effort.seconds):
        raise InputError(f"{file} records no steps, tokens or time. Give the scorecard of a run that had --trace.")
    return Budget(steps=effort.steps or None, tokens=effort.tokens or None, seconds=effort.seconds or None)


def _listed(keys: set[str]) -> str:
    return ", ".join(f"`{key}`" for key in sorted(keys))


def _as_routes(routes: list[str]) -> list[str]:
    for route in routes:
        if "://" in route.partition("?")[0]:
            raise InputError(f"The route {route} is a whole address. Give its path, such as /orders.")
    return list(dict.fromkeys(route if route.startswith("/") else f"/{route}" for route in routes))
