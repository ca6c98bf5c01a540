"""The users, databases and port that an app has written into its files. Its passwords are never read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evaluator.app.services.reading import POSTGRES_URL, Reading
from evaluator.app.services.variables import piece_of

_NAME = re.compile(r"(?!pg_|template[01]$|public$|none$)\w[\w.-]{0,62}", re.A)
_LOCAL = ("localhost", "127.0.0.1")
_KEYS = {
    **dict.fromkeys(("user", "username", "USER"), "{user}"),
    **dict.fromkeys(("database", "dbname", "NAME"), "{database}"),
}
_SETTING = re.compile(
    rf"""\b({"|".join(_KEYS)})["']?\s*[:=](?:[^,\n]*?(?:\|\||\?\?|\(["']\w+["'],))?\s*["']([^"']+)["']"""
)
_CONNECTION = re.compile(r"""(?:\bhost|HOST|dialect|dbname)["']?\s*[:=]""")
_MOST = 8


@dataclass(frozen=True)
class Accounts:
    users: list[str]
    databases: list[str]
    port: int | None


def find_accounts(readings: list[Reading]) -> Accounts:
    """In the order of their weight. Code comes before .env files, since no variable can change what it names."""
    found = [
        *(pair for reading in readings for pair in _in_values(dict(reading.part.env))),
        *(pair for reading in readings for text in reading.files.values() for pair in _in_code(text)),
        *(pair for reading in readings for pair in _in_values(reading.values)),
        *(pair for reading in readings for pair in _in_values(_compose_values(reading.compose))),
    ]

    def named(piece: str) -> list[str]:
        return list(dict.fromkeys(value for kind, value in found if kind == piece and _NAME.fullmatch(value)))[:_MOST]

    ports = [int(port) for port in named("{port}") if port.isdigit() and 5400 <= int(port) <= 65535]
    return Accounts(named("{user}"), named("{database}"), ports[0] if ports else None)


def _in_values(values: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        yield from _in_addresses(value) if "TEST" not in name and "SHADOW" not in name else ()
        if piece := piece_of(name):
            yield piece, value


def _in_code(text: str) -> Iterator[tuple[str, str]]:
    yield from _in_addresses(text)
    for database, user in re.findall(r"""new Sequelize\(\s*["']([^"']+)["'],\s*["']([^"']+)["']""", text):
        yield from (("{database}", database), ("{user}", user))
    for connection in _CONNECTION.finditer(text):
        near = text[max(connection.start() - 250, 0) : connection.end() + 250]
        if re.search(r"database|dbname|NAME", near):
            yield from ((_KEYS[key], value) for key, value in _SETTING.findall(near))
            for key, value in re.findall(r"\b(user|dbname)=([\w.-]+)(?=[ \"'])", near):
                yield _KEYS[key], value
            yield from (
                ("{port}", port) for port in re.findall(r"""\bport["']?\s*[:=]\s*["']?(54\d\d)\b""", near, re.I)
            )


def _in_addresses(text: str) -> Iterator[tuple[str, str]]:
    for url in POSTGRES_URL.finditer(text):
        yield from (("{user}", url["user"] or ""), ("{database}", url["database"] or ""))
        if url["host"] in _LOCAL:
            yield "{port}", url["port"] or "5432"


def _compose_values(text: str) -> dict[str, str]:
    return dict(re.findall(r"""\b(POSTGRES_(?:USER|DB))\s*[:=]\s*["']?(?:\$\{\w+:-)?([\w.-]+)""", text))
