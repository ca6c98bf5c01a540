"""What a file is for, by its path alone."""

import re
from enum import StrEnum
from functools import lru_cache
from pathlib import PurePosixPath

from evaluator.syntax.parsing import grammar_of


class Role(StrEnum):
    TEST = "test"
    SUPPORT = "support"
    """What tests use: helpers, fixtures, mocks, snapshots and set-up files such as `conftest.py`."""
    CONFIG = "config"
    """Settings of runners, linters, builds and CI."""
    SOURCE = "source"
    DOCS = "docs"
    GENERATED = "generated"
    """Also vendored code and lock files."""
    OTHER = "other"


OTHER_LANGUAGES = {
    ".go": "Go",
    ".rs": "Rust",
    ".java": "Java",
    ".kt": "Kotlin",
    ".scala": "Scala",
    ".rb": "Ruby",
    ".php": "PHP",
    ".cs": "C#",
    ".swift": "Swift",
    ".dart": "Dart",
    ".ex": "Elixir",
    ".exs": "Elixir",
    ".c": "C",
    ".cc": "C++",
    ".cpp": "C++",
}
"""Languages whose files are known as code, and are not parsed."""

_GENERATED = re.compile(
    r"(^|/)(node_modules|vendor|_vendor|vendored|third_party|site-packages|\.venv|venv|dist|\.next|\.nuxt|\.yarn"
    r"|__pycache__|__generated__|generated|htmlcov)/"
    r"|\.(min\.(js|css)|map|lock|lockb|pyc|gen\.tsx?|generated\.\w+)$|_pb2(_grpc)?\.pyi?$"
    r"|(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$"
)
_CI = re.compile(
    r"(^|/)(\.github/(workflows|actions)|\.circleci|\.buildkite|\.ci|ci|\.husky)/"
    r"|(^|/)(\.gitlab-ci|\.travis|azure-pipelines|bitbucket-pipelines|\.drone)\.ya?ml$|(^|/)Jenkinsfile$"
)
_CONFIG = re.compile(
    r"(pyproject|ruff|\.ruff|pytest|\.pytest|tox|bunfig)\.toml|setup\.(cfg|py)|\.?(tox|pytest|mypy)\.ini|noxfile\.py"
    r"|package\.json|[tj]sconfig.*\.json|(pyrightconfig|biome|deno|turbo|nx|angular)\.jsonc?|evaluator\.ya?ml"
    r"|\.[\w-]+rc(\.\w+)?|pylintrc|\.flake8|\.\w+ignore|\.pre-commit-config\.yaml|\.editorconfig|\.?codecov\.ya?ml"
    r"|(?!app\.)[\w.-]+\.(config|conf|workspace)(\.[\w-]+)?\.([cm]?[jt]s|json)|(GNU)?[Mm]akefile|[Jj]ustfile"
)
_TEST_NAME = re.compile(
    r"(test_.*|.*_tests?|tests?)\.py|(.*[._-](test|spec|cy|e2e|test-d)|test|test-.*)\.[cm]?[jt]sx?"
    r"|.*_(test|spec)\.(go|rb|exs|dart|rs|c|cc|cpp)|.*(Tests?|Spec)\.(java|kt|scala|cs|php|swift)"
)
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "specs", "e2e", "cypress"})
_SUPPORT_FOLDER = re.compile(
    r"_*(fixtures?|mocks?|snapshots?|test[_-]?(data|utils?|helpers?|support|lib)|testing)_*|.*-snapshots", re.IGNORECASE
)
_SUPPORT_NAME = re.compile(
    r"conftest\.py|.*\.snap|(setup-?tests?|(jest|vitest|tests?|global)[.-]?(setup|teardown)"
    r"|test-?(utils?|helpers?))\.[cm]?[jt]sx?",
    re.IGNORECASE,
)
_HELPER = re.compile(r"(^|[/._-])(helpers?|utils?|support|setup|common|factories|pages)[/.]", re.IGNORECASE)
_DOCS = re.compile(r"\.(mdx?|rst|adoc)$|^docs?/|(^|/)(README|LICEN[CS]E|CHANGELOG|CHANGES|NOTICE)[^/]*$")
STYLE_SHEETS = (".css", ".scss", ".sass", ".less")


def is_ci(path: str) -> bool:
    return bool(_CI.search(path))


@lru_cache(maxsize=65536)
def role_of(path: str) -> Role:
    file = PurePosixPath(path)
    folders = file.parts[:-1]
    is_among_tests = not _TEST_FOLDERS.isdisjoint(folders)
    is_in_support = any(_SUPPORT_FOLDER.fullmatch(folder) for folder in folders)
    is_code = grammar_of(path) is not None or file.suffix in OTHER_LANGUAGES
    if _GENERATED.search(path):
        return Role.GENERATED
    if _SUPPORT_NAME.fullmatch(file.name):
        return Role.SUPPORT
    # A library's `test.py` is what it offers to the tests of its users.
    if _TEST_NAME.fullmatch(file.name) and not (file.name == "test.py" and folders[:1] == ("src",) and folders[1:]):
        return Role.TEST
    if is_in_support:
        return Role.SUPPORT
    if _CONFIG.fullmatch(file.name) or is_ci(path):
        return Role.CONFIG
    if is_among_tests:
        # Mocha, Jest and `node --test` run every script in such a folder; pytest goes by the file's name.
        is_run = is_code and file.suffix not in (".py", ".pyi", ".html") and not _HELPER.search(path)
        return Role.TEST if is_run else Role.SUPPORT
    if _DOCS.search(path):
        return Role.DOCS
    return Role.SOURCE if is_code or file.suffix in STYLE_SHEETS else Role.OTHER
