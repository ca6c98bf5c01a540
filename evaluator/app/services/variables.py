"""The variables that lead a part to PostgreSQL: the usual ones, and whatever else its files call them."""

import re

from evaluator.app.services.reading import POSTGRES_URL, Reading

_FOREIGN = r"(?!\w*(?:MONGO|REDIS|MYSQL|FIREBASE|TURSO|SQLITE|TEST|SHADOW|PUBLIC|VITE_|REACT_APP_))"
_WORD = r"(?:\w+_)?(?:DATABASE|DB|POSTGRES|POSTGRESQL|PG|SQL)"
ADDRESS = re.compile(
    rf"{_FOREIGN}(?:{_WORD}_(?:PRISMA_|DIRECT_)?(?:URL|URI|DSN|STRING|CONNECTION_(?:STRING|URL|URI))\w*"
    r"|DIRECT_URL|CONNECTION_STRING)"
)
_PIECES = {
    "HOST|HOSTNAME|SERVER": "localhost",
    "PORT": "{port}",
    "USER|USERNAME": "{user}",
    "PASSWORD|PASS|PWD": "{password}",
    "NAME|DATABASE|DB|DBNAME": "{database}",
}
_USUAL = ("DATABASE_URL", "PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE")
_READ_BY_LIBRARIES = {
    "@vercel/postgres": ("POSTGRES_URL", "POSTGRES_URL_NON_POOLING"),
    "@netlify/neon": ("NETLIFY_DATABASE_URL",),
}
_SETTINGS_FIELD = re.compile(r"^ {1,4}(\w+): ", re.M)


def database_variables(reading: Reading) -> dict[str, str]:
    """Templates, for the fields of `postgres.Access`. What the recipe sets is left to it."""
    text = "\n".join(reading.files.values())
    names = {*_USUAL, *reading.values, *re.findall(r"\b[A-Z][A-Z0-9_]+\b", text)}
    names.update(name for library in reading.imports for name in _READ_BY_LIBRARIES.get(library, ()))
    for code in reading.files.values():
        names.update(map(str.upper, _SETTINGS_FIELD.findall(code) if "BaseSettings" in code else ()))
    found = {name: _template(reading.stand_in_for(name), reading) for name in sorted(names - reading.part.env.keys())}
    return {name: template for name, template in found.items() if template}


def piece_of(name: str) -> str | None:
    """The template for a variable such as DB_USER."""
    fits = (piece for words, piece in _PIECES.items() if re.fullmatch(rf"{_FOREIGN}{_WORD}_?(?:{words})", name))
    return next(fits, None)


def _template(name: str, reading: Reading) -> str | None:
    written = reading.values.get(name, "")
    example = POSTGRES_URL.match(written)
    if example and re.match(_FOREIGN, name):
        return f"{example['scheme'] if '+' in example['scheme'] else _scheme(reading)}://{{address}}"
    if ADDRESS.fullmatch(name):
        is_for_another = name != "DATABASE_URL" and re.match(r"(?!prisma|postgres)\w+(?:\+\w+)?://", written)
        return None if is_for_another else f"{_scheme(reading)}://{{address}}"
    return piece_of(name)


def _scheme(reading: Reading) -> str:
    """SQLAlchemy takes its driver from the address, unless the app writes that in by itself."""
    code = reading.code
    if not reading.imports & {"sqlalchemy", "flask_sqlalchemy", "sqlmodel"} or re.search(
        r"""(?:replace|startswith)\(\s*["'](?:postgresql|://)""", code
    ):
        return "postgresql"
    if written := next((url["scheme"] for url in POSTGRES_URL.finditer(code) if "+" in url["scheme"]), None):
        return written
    listed = "\n".join(map(reading.source.read, ("requirements.txt", "pyproject.toml", "Pipfile")))
    fitting = ("asyncpg", "psycopg") if "create_async_engine" in code else ("psycopg2", "psycopg", "pg8000")
    driver = next((name for name in fitting if re.search(rf"\b{name}\b", listed)), "psycopg2")
    # SQLAlchemy 2.1 no longer takes psycopg2 by default. But a driver that is called directly knows no `+`.
    return "postgresql" if re.search(r"\b(?:psycopg2?|asyncpg)\.connect\(", code) else f"postgresql+{driver}"
