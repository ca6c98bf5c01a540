"""Knows the commands that run tests, builds, linters and type checkers."""

import re
from itertools import pairwise

from evaluator.model.trace import Purpose
from evaluator.traces.shell.wrappers import program_name, unwrap

_COMMANDS: dict[Purpose, str] = {
    "test": r"py\.?test|unittest|nose2|nosetests|tox|nox|doctest|vitest|jest|mocha|ava|tap|jasmine|rspec|phpunit|pest"
    r"|ctest|gotestsum|bats|cypress run|(?:node|tsx)(?: \S+)* --test|cargo nextest"
    r"|(?:go|cargo|dotnet|deno|swift|mix|flutter|dart|zig|bazel|ng|rails|playwright|react-scripts|django|django-admin"
    r"|python \S*manage\.py|manage\.py|php artisan) test(?! -c\b)"
    r"|(?:mvnw?|gradlew?)(?: \S+)* \S*(?:test|verify|check|package|build)",
    "build": r"(?:go|cargo|dotnet|swift|zig|bazel|vite|next|nuxt|nuxi|astro|ng|remix|react-scripts|gatsby|docker) build"
    r"|cargo check|go (?:vet|install|test -c)|webpack|rollup|esbuild|tsup|tsc|javac|gcc|g\+\+|clang|cmake --build"
    r"|compileall|py_compile|build|xcodebuild|(?:mvnw?|gradlew?)(?: \S+)* \S*(?:build|compile|package|install)",
    "lint": r"ruff(?! format)|flake8|pylint|eslint|biome (?:check|lint|ci)|oxlint|stylelint|golangci-lint|rubocop"
    r"|shellcheck|staticcheck|cargo clippy|go vet|(?:next|ng|deno) lint|pre-commit run",
    "types": r"mypy|(?:based)?pyright|ty check|(?:vue-)?tsc|tsgo|svelte-check|(?:astro|deno|cargo) check|next build",
}
_PATTERNS = {purpose: re.compile(rf"(?:{commands})(?: |$)") for purpose, commands in _COMMANDS.items()}
_TASK_NAMES: dict[Purpose, re.Pattern[str]] = {
    "test": re.compile(r"(?:^|[\W_])(?:(?:run|unit)?tests?|t|e2e|spec|unit|coverage|pytest|jest|vitest)(?:$|[\W_])"),
    "build": re.compile(r"(?:^|[\W_])(?:build|compile)(?:$|[\W_])"),
    "lint": re.compile(r"(?:^|[\W_])(?:es)?lint(?:$|[\W_])"),
    "types": re.compile(r"type[-_:]?check|check[-_:]types|^types$|^tsc$|^mypy$"),
}
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}
_TASK_RUNNERS = {"make", "just", "task", "mise", "turbo", "nx", "rake", "poe", "hatch", "invoke", "composer", "lerna"}
_NO_TASKS = {
    *("install", "i", "add", "remove", "uninstall", "update", "init", "create", "ls", "list", "view", "info"),
    *(
        "audit",
        "outdated",
        "why",
        "config",
        "pkg",
        "trust",
        "use",
        "tasks",
        "dev",
        "start",
        "serve",
        "preview",
        "clean",
    ),
    *("fmt", "format"),
}
_SELECTS_PACKAGE = {"--prefix", "--filter", "-F", "-C", "--dir", "--cwd", "-w", "--workspace", "workspace", "-f", "-j"}
_RUNS_NOTHING = {
    "--version",
    "-V",
    "--help",
    "-h",
    "--collect-only",
    "--co",
    "--listTests",
    "--init",
    "--no-run",
    "-list",
}
INTERPRETERS = {"python", "node", "tsx", "ts-node", "deno", "ruby", "php", "bash", "sh", "zsh"}
_NAMES_A_SETTING = {"-c", "--config", "--require", "--import", "--loader"}
"""The file after one of these is no test."""
_SELECTS_TESTS = re.compile(
    r"-k|-m|-t|-g|-run(?:=.*)?|--(?:grep|filter|lf|last-failed|deselect|ignore|testNamePattern|test-name-pattern)(?:=.*)?"
    r"|[^-].*(?:::.*|\.(?:py|[cm]?[jt]sx?|rb|php)|\.test_\w+.*)"
)


def purposes(words: list[str]) -> list[Purpose] | None:
    """What the command checks. None for a task or a script whose name does not tell."""
    name = program_name(words[0])
    if _RUNS_NOTHING.intersection(words):
        return []
    line = " ".join([name, *words[1:12]])
    if known := [purpose for purpose, pattern in _PATTERNS.items() if pattern.match(line)]:
        return known
    if name in _PACKAGE_MANAGERS or name in _TASK_RUNNERS:
        return _of_tasks(name, words[1:])
    script = next((word for word in words[1:] if not word.startswith("-")), "") if name in INTERPRETERS else words[0]
    is_script = name in INTERPRETERS or "/" in script or script.endswith((".sh", ".ps1"))
    if is_script and not re.search(r"\s", script) and (named := _named([program_name(script)])):
        return named
    return None if is_script and (name in ("bash", "sh", "zsh") or script.endswith((".sh", ".ps1"))) else []


def selects_tests(words: list[str]) -> bool:
    return any(
        _SELECTS_TESTS.fullmatch(word) and "*" not in word and "manage.py" not in word
        for before, word in pairwise(words)
        if before not in _NAMES_A_SETTING
    )


def _of_tasks(runner: str, arguments: list[str]) -> list[Purpose] | None:
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    tasks = [
        word
        for before, word in zip(["", *own], own, strict=False)
        if not word.startswith("-")
        and before not in _SELECTS_PACKAGE
        and word not in ("run", "run-script", "workspace")
    ]
    if not tasks:
        return None if runner == "make" else []
    if tasks[0] in _NO_TASKS or (runner == "npm" and own[0] == "ci"):
        return _named(tasks[1:]) if runner == "make" else []
    if runner in _PACKAGE_MANAGERS:
        # These also start a package's own program, as in `pnpm vitest`.
        program = unwrap(arguments[arguments.index(tasks[0]) :])
        is_program = program and program[0] not in _PACKAGE_MANAGERS
        return _named(tasks[:1]) or (purposes(program) if is_program else None) or None
    return _named(tasks) or None


def _named(names: list[str]) -> list[Purpose]:
    return [purpose for purpose, pattern in _TASK_NAMES.items() if any(map(pattern.search, names))]
