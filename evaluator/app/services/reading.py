"""What one part's files say about its database."""

import re
from dataclasses import dataclass
from functools import cached_property

from evaluator.app import workspaces
from evaluator.app.env_files import all_values
from evaluator.app.package import Package
from evaluator.app.plan import Part
from evaluator.app.source import COMPONENTS, SCRIPTS, Source, is_test, without_comments

POSTGRES_URL = re.compile(
    r"""\b(?P<scheme>postgres(?:ql)?(?:\+\w+)?)://(?:(?P<user>[^:@/\s"'`]*)(?::[^\s"'`]*)?@)?
    (?P<host>[^:/?\s"'`]+)(?::(?P<port>[^/?\s"'`]*))?(?:/(?P<database>[^?\s"'`]*))?""",
    re.X,
)
_TOOLING = re.compile(r"(^|/)(?:supabase/functions|scripts|migrations|alembic|seed(?:s|er|ers)?)/|drizzle\.config")
_CONFIGS = ("config/config.json", "config/default.json", "database.json", "ormconfig.json", "alembic.ini")
_COMPOSE = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml", "docker-compose.dev.yml")


@dataclass(frozen=True)
class Reading:
    source: Source
    part: Part
    others: tuple[str, ...]
    """The folders of the other parts."""
    test_command: str | None = None
    """Set where the part is to be tested and not served. Its tests then count among its code."""

    def stand_in_for(self, variable: str) -> str:
        """In a test run, TEST_DATABASE_URL is set as DATABASE_URL is."""
        return re.sub(r"^TEST_|_TEST(?=_|$)", "", variable) if self.test_command else variable

    @cached_property
    def tests(self) -> dict[str, str]:
        names = self.source.files if self.test_command else []
        return {name: self.source.read(name) for name in names if is_test(name) and name.endswith((*SCRIPTS, ".py"))}

    @cached_property
    def folders(self) -> list[Source]:
        """Its own, and those of the workspace's libraries that it uses."""
        return [self.source, *(library.source for library in workspaces.libraries(Package.of(self.source)))]

    @cached_property
    def files(self) -> dict[str, str]:
        """Its code and settings without comments, by their paths in the app."""
        inner = tuple(f"{other}/" for other in self.others if not f"{self.source.folder}/".startswith(f"{other}/"))
        found: dict[str, str] = {}
        for folder in self.folders:
            texts = folder.code(*SCRIPTS, *COMPONENTS, ".py", ".prisma") | {
                name: folder.read(name) for name in _CONFIGS
            }
            texts |= self.tests if folder == self.source else {}
            found |= {folder.at(name).folder: _bare(name, text) for name, text in texts.items() if text}
        return {name: text for name, text in found.items() if not name.startswith(inner)}

    @cached_property
    def app_files(self) -> dict[str, str]:
        """Those that the running app may load."""
        return {name: text for name, text in self.files.items() if not _TOOLING.search(name)}

    @cached_property
    def code(self) -> str:
        return "\n".join(self.app_files.values())

    @cached_property
    def values(self) -> dict[str, str]:
        """The variables of the recipe, its .env files and their examples, the weightiest first."""
        given = dict(self.part.env)
        return given | {name: value for name, value in all_values(self.source).items() if name not in given}

    @cached_property
    def compose(self) -> str:
        return "\n".join(folder.read(folder.first(*_COMPOSE)) for folder in self.source.lineage)

    @cached_property
    def imports(self) -> set[str]:
        """The packages that the running app loads. Of Python's, the top module."""
        pattern = (
            r"""^[ \t]*(?:import|export)\s(?!type\s)[^;'"]*?\bfrom\s*["']([^"']+)|\b(?:require|import)\(["']([^"']+)"""
        )
        found = set()
        for name, text in self.app_files.items():
            if name.endswith(".py"):
                found.update(re.findall(r"^[ \t]*(?:import|from) +(\w+)", text, re.M))
            else:
                found.update(map("".join, re.findall(pattern, text, re.M)))
        return found

    @cached_property
    def prisma_provider(self) -> str:
        named = re.search(r"""datasource\s+\w+\s*\{[^}]*provider\s*=\s*"(\w+)""", self.code)
        return named[1] if named else ""


def _bare(name: str, text: str) -> str:
    return re.sub(r"^[ \t]*#.*", "", text, flags=re.M) if name.endswith((".py", ".ini")) else without_comments(text)
