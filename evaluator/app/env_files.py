"""The values in an app's .env files."""

import re

from evaluator.app.source import Source

_OWN = (".env", ".env.production", ".env.local", ".env.production.local")
_EXAMPLES = (".env.development", "env.example", ".env.template", ".env.sample", ".env.local.example", ".env.example")
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export +)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*?)(?:(?<!\S)#.*)?$)""", re.M
)


def own_values(source: Source) -> dict[str, str]:
    """What a production build or server in this folder would load."""
    return _values([source], _OWN)


def example_values(source: Source) -> dict[str, str]:
    """What the examples here suggest, and any .env file in the folders above."""
    return _values(source.lineage, _EXAMPLES) | _values(source.lineage[1:], _OWN)


def all_values(source: Source) -> dict[str, str]:
    """Both, the app's own first."""
    own = own_values(source)
    return own | {name: value for name, value in example_values(source).items() if name not in own}


def _values(folders: list[Source], names: tuple[str, ...]) -> dict[str, str]:
    found = (
        entry for folder in reversed(folders) for name in names for entry in _ASSIGNMENT.findall(folder.read(name))
    )
    return {name: value for name, *forms in found if (value := "".join(forms).strip())}
